"""Enforcement screens: violations, steps, forfeitures, village work, appeals and the tax roll."""
