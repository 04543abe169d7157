"""Recording, correcting and voiding events: the forms, and the button that opens them."""
