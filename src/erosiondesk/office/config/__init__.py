"""Changing the office's settings, and the questions that its rules leave open."""
