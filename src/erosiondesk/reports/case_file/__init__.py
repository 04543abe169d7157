"""A case's whole record on paper: for the attorney, or for a public records request."""
