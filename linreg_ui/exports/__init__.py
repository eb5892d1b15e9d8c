"""Files that reproduce the screen."""
