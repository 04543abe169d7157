"""Input: importing spreadsheets, and parsing values as people type them."""
