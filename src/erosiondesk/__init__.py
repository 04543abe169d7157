"""ErosionDesk: staff record what happened; the ordinance says what follows."""

__version__ = "0.2.0"
