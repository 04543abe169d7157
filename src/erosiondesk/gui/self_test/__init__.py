"""Opening every screen and form, to check an install or an office."""
