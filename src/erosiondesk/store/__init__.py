"""The database: its tables, its file and its migrations."""
