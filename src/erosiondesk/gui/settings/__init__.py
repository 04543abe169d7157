"""Setting up an office, and changing its settings."""
