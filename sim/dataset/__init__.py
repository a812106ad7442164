"""Labelled attempts for other people's models."""
