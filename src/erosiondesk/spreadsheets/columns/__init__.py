"""Telling which of a sheet's columns holds which field, and accounting for the rest."""
