"""The viewer for plans and photos. It draws them in tiles, off the window's thread."""
