"""An ordinance as data, with the interpretations and figures that the office sets."""
