"""Explaining a replayed case: its next steps, its dates, and what a change would do."""
