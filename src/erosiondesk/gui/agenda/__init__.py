"""What is due and why: Today, the calendar, and the working of a deadline."""
