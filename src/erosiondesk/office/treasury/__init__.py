"""The treasurer's work across all cases: deposits, the journal, month-end and the reports."""
