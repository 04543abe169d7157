"""Turning a spreadsheet file into rows of text."""
