"""The checklist for reviewing a plan."""
