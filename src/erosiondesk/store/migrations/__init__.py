"""Alembic's folder. `schema.upgrade` runs it."""
