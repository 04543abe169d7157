"""Violations, the ladder, forfeitures, village work, appeals and the tax roll."""
