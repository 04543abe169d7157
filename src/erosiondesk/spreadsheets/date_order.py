"""Detecting whether 3/4 in a file means March 4 or April 3. Any guess comes with a notice."""

from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from erosiondesk.spreadsheets.values import day_month_parts


class DateOrder(Struct):
    """The headers of the columns to read day first, and the notices to show about them."""

    day_first: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)


def date_order(columns: Mapping[str, Iterable[str]]) -> DateOrder:
    """Decide the order of each date column. `columns` holds each one's cells by its header."""
    tallies = {header: _tally(cells) for header, cells in columns.items()}
    any_month_first = any(tally[0] for tally in tallies.values())
    any_day_first = any(tally[1] for tally in tallies.values())
    order = DateOrder()
    for header, (month_first, day_first, either) in tallies.items():
        # A column that could be read either way follows the others, if they agree.
        if day_first > month_first or (not month_first and any_day_first and not any_month_first):
            order.day_first.add(header)
        way = "day first" if header in order.day_first else "the US way, month first"
        if month_first and day_first:
            order.notices.append(
                f"“{header}” mixes month-first and day-first dates. It is read {way}, and rows "
                "that do not fit are rejected. Check the dates that could be either."
            )
        elif day_first:
            order.notices.append(f"“{header}” has the day before the month, and is read that way.")
        elif either and not month_first:
            order.notices.append(
                f"The dates in “{header}” could be month first or day first; they are read {way}."
            )
    return order


def _tally(cells: Iterable[str]) -> tuple[int, int, int]:
    """How many dates can only be month first, can only be day first, and could be either."""
    parts = [pair for cell in cells if (pair := day_month_parts(cell))]
    month_first = sum(first <= 12 < second for first, second in parts)
    day_first = sum(second <= 12 < first for first, second in parts)
    either = sum(first != second and max(first, second) <= 12 for first, second in parts)
    return month_first, day_first, either
