"""The inspector's paper: reviews, marked-up sheets, visits and photos."""
