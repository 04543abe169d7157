"""Deadlines, and the clocks that start and end them."""
