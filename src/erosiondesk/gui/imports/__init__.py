"""Importing old records, and undoing an import."""
