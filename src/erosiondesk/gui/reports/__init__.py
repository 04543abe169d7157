"""The board packet, the other reports, and gathering a case's record."""
