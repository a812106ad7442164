"""A scenario as the text in an editor: where its keys are, how to change one, what it means."""
