"""The queries behind the board's reports and charts, and the saved board packets."""
