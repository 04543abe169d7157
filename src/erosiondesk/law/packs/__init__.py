"""Loading, validating, listing and amending rule packs."""
