"""Setting an office up, and changing its settings."""
