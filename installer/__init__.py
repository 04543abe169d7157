"""Scripts that install ErosionDesk on a PC. None of this is part of the wheel."""
