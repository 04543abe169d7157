"""Commands, and the start of the window."""
