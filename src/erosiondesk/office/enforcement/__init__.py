"""Complaints, violations, village work and the tax roll. Their steps go through `timeline`."""
