"""Telling what sort of values a column holds."""

import re
from collections.abc import Iterable
from enum import Enum

from erosiondesk.spreadsheets.files.cell_marks import ERROR

#: What people and programs write in a cell that has no value.
FILLERS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "none", "null", "<null>", "-", "--", "–", "—", "?", "tbd"}
    | {"not available", "not applicable", "unavailable", "unknown"}
)
_NOT_A_PHONE = r"(?!\(?\d{3}\W+\d{3}\W\d{4})"
_DATE = _NOT_A_PHONE + r".*(\d[-/. ]\w+[-/., ]+\d|[a-z]{3,}\.? \d+\w*,? \d).*|(19|20)\d{6}(\.0+)?"
_SERIAL_DATE = r"(3[3-9]|4\d|5[0-4])\d{3}(\.\d*[1-9])?"  # 1990 to 2050


class Holds(Enum):
    """A sort of value, with the pattern that its cells fit."""

    TEXT = r".*"
    WORDS = r".*[^\W\d_].*"
    DATES = rf"{_DATE}|{_SERIAL_DATE}"
    #: A date, or else a yes or no for whether there is one.
    DATES_OR_FLAGS = rf"{_DATE}|{_SERIAL_DATE}|y|n|yes|no"
    MONEY = r"(usd)?[-−($ ]*[\d,. ]*\d[-)$ ]*(usd)?|waived|n/?c|no (charge|fee)|exempt"
    QUANTITIES = r"-?[\d,.]*\d.{0,12}|t|tr|trace|m"
    #: A permit or parcel number. Zeros alone are a placeholder.
    NUMBERS = r".*[1-9].*"

    def share_of(self, cells: Iterable[str]) -> float | None:
        """The share of the cells with a value that fit, or None if none has one."""
        filled = values_in(cells)
        fits = re.compile(self.value, re.IGNORECASE | re.DOTALL).fullmatch
        return sum(bool(fits(cell[:100])) for cell in filled) / len(filled) if filled else None


def values_in(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.lower() not in FILLERS and not ERROR.fullmatch(cell)]
