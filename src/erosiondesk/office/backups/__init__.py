"""Backups, restoring, checking, and sharing an office between PCs."""
