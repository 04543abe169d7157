"""The screens and forms for fees, payments, the ledger and sureties."""
