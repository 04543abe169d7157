"""People and firms: their details, merging them, and everything on record about one."""
