"""Fees, payments and sureties. All of them are entries in one append-only ledger."""
