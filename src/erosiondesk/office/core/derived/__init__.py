"""What is stored about each case so that lists, search and the calendar need not replay it."""
