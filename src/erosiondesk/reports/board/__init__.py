"""The board packet. Its figures come from the same lists and charts as the screens'."""
