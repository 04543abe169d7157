"""The inspector's screens: deciding whether a permit is needed, and plan review."""
