"""Bringing in an office's older records as history, and taking an import back."""
