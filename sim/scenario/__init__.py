"""What a scenario can say, and the files that say it."""
