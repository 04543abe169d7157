"""A case's account balances, and fees from the board's schedules."""
