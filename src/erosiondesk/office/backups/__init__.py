"""Backing up, restoring and verifying an office, its audit trail, and sharing it between PCs."""
