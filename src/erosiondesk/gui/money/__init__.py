"""Fees, payments, the ledger and sureties."""
