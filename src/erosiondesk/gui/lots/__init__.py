"""A development's lots: their grid, and the forms that add them and act on them."""
