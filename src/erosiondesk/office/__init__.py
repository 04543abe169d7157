"""What staff do and look up. This layer owns the transaction."""
