"""Reading and running case files: TOML timelines with their expected results."""
