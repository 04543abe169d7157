"""The treasurer's screen: deposits, refunds, month-end, the ledger and fee schedules."""
