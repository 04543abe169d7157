"""A table on its way out of the office, whatever file it becomes."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law.status import Status
from erosiondesk.office.core.listing import AnyListing, Cells, Column


class Table(Struct, frozen=True):
    title: str
    columns: Sequence[Column]
    rows: Sequence[Cells]
    #: A report has these lines above its header, and totals beneath. A plain list has neither.
    heading: Sequence[str] = ()
    notes: Sequence[str] = ()

    @property
    def totals(self) -> dict[int, Decimal | str]:
        """By column. A word in a column of figures, such as "not set", is its total too."""
        summed = (n for n, column in enumerate(self.columns) if column.summed and self.heading)
        cells = {
            n: [row[n] for row in self.rows if row[n] is not None] for n in summed if self.rows
        }
        return {
            n: next((c for c in each if isinstance(c, str)), None) or Decimal(sum(each))
            for n, each in cells.items()
        }


def table_of(listing: AnyListing, shown: Sequence[int] | None = None) -> Table:
    """`shown` picks the columns, and their order."""
    if shown is None:
        return Table(listing.title, listing.columns, [cells for _, cells in listing.rows()])
    rows = [[cells[place] for place in shown] for _, cells in listing.rows()]
    return Table(listing.title, [listing.columns[place] for place in shown], rows)


def report_of(
    listing: AnyListing,
    heading: Sequence[str],
    *,
    also: Collection[str] = (),
    notes: Sequence[str] = (),
) -> Table:
    """With the columns that its screen starts with, and also those named."""
    places = [n for n, c in enumerate(listing.columns) if c.shown or c.header in also]
    return replace(table_of(listing, places), heading=heading, notes=notes)


def as_text(cell: object) -> str:
    return cell.label if isinstance(cell, Status) else str(cell)


def shown(cell: object, column: Column) -> str:
    """As people read it."""
    if isinstance(cell, datetime) and column.field_type is FieldType.TIME:
        return f"{formatting.short_date(cell)}, {formatting.clock_time(cell.time())}"
    if isinstance(cell, date):
        return formatting.short_date(cell)
    if isinstance(cell, Decimal | int):
        return (
            formatting.dollars(Decimal(cell))
            if column.field_type is FieldType.MONEY
            else formatting.number(cell)
        )
    return "" if cell is None else as_text(cell)


def inert(cell: object, text: str) -> str:
    """Text that a spreadsheet will not take for a formula when it is opened or pasted."""
    is_formula = isinstance(cell, str) and text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text
