"""Who needs a permit, and the checklist for reviewing a plan."""
