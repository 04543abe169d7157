"""Importing an office's older records as history, and undoing an import."""
