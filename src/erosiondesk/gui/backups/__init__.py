"""Backups, sharing an office, and the audit trail."""
