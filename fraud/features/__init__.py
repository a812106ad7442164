"""What a model knows of an attempt, and the running profiles that it comes from."""
