"""Offering, editing and sending letters."""
