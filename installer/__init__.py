"""Ways to get ErosionDesk onto a PC. None of this is part of the wheel."""
