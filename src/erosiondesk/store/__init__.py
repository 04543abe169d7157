"""The database: tables, connections, migrations and backup archives."""
