"""Whether a file writes 3/4 for March 4 or for April 3. It is never guessed silently."""

from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from erosiondesk.spreadsheets.values import day_month_parts


class DateOrder(Struct):
    day_first: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)


def date_order(columns: Mapping[str, Iterable[str]]) -> DateOrder:
    """`columns` holds each date column's cells by its header."""
    tallies = {header: _tally(cells) for header, cells in columns.items()}
    any_us, any_other = (any(tally[side] for tally in tallies.values()) for side in (0, 1))
    order = DateOrder()
    for header, (us, other, either) in tallies.items():
        # A column that could be read either way follows the others, if they agree.
        if other > us or (not us and any_other and not any_us):
            order.day_first.add(header)
        way = "day first" if header in order.day_first else "the US way, month first"
        if us and other:
            order.notices.append(
                f"“{header}” mixes month-first and day-first dates. It is read {way}, and rows "
                "that cannot be are rejected. Check the dates that could be either."
            )
        elif other:
            order.notices.append(f"“{header}” has the day before the month, and is read that way.")
        elif either and not us:
            order.notices.append(
                f"The dates in “{header}” could be month first or day first; they are read {way}."
            )
    return order


def _tally(cells: Iterable[str]) -> tuple[int, int, int]:
    """How many dates can only be month first, can only be day first, and could be either."""
    parts = [pair for cell in cells if (pair := day_month_parts(cell))]
    us = sum(first <= 12 < second for first, second in parts)
    other = sum(second <= 12 < first for first, second in parts)
    return us, other, sum(first != second and max(first, second) <= 12 for first, second in parts)
