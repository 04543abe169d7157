"""The queries behind the board's reports and charts, and the packets that were kept."""
