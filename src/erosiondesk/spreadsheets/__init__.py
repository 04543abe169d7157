"""What comes in: spreadsheets, and values as people type them."""
