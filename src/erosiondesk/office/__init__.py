"""The operations and queries that staff use. This layer owns the database transactions."""
