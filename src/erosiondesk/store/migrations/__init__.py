"""The Alembic migrations, which `schema.upgrade` runs."""
