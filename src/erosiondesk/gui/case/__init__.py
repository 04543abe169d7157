"""One case: its screen and its forms."""
