"""Violations, orders, appeals and forfeitures, and village work with its interest."""
