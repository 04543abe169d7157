"""Reading and running case files: TOML stories with their expected results."""
