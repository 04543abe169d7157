"""Letters on paper: their page layouts, their tables, and printing them to be sent."""
