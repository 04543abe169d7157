"""The treasurer's paper and files: slips, vouchers, reconciliations and the journal."""
