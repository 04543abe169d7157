"""Counting days and hours on the village's calendar."""
