"""What is due and why: Today, the calendar, and how each deadline was calculated."""
