"""The board packet. Its figures come from the same lists and charts that the screens use."""
