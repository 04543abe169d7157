"""What is due across all cases: Today, the calendar and reminders."""
