"""What travels between the actors, and how ISO 8583 would spell it."""
