"""The inspector's desk: who needs a permit, and plan review."""
