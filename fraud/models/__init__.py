"""Training models, and scoring with them quickly."""
