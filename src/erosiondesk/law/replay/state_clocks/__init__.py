"""Clocks that run for as long as a case is in some state, whatever put it there."""
