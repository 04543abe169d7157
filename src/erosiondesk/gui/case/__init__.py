"""The screen for one case, and the text that it shows."""
