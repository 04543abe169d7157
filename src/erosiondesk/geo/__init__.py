"""Places and shapes on the earth: reading map files, measuring, and drawing a map."""
