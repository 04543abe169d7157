"""The table model shared by every export format, and the formatting of its cells."""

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
    """A table to export or print."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Cells]
    #: A report has these lines above its header, and totals beneath. A plain list has neither.
    heading: Sequence[str] = ()
    notes: Sequence[str] = ()
    has_header: bool = True
    #: As a CSV file it is for another program to import, and not for Excel.
    is_for_a_program: bool = False

    @property
    def totals(self) -> dict[int, Decimal | str]:
        """The totals by column index. Text in a column, such as "not set", becomes its total."""
        summed = (n for n, column in enumerate(self.columns) if column.summed and self.heading)
        cells = {
            n: [row[n] for row in self.rows if row[n] is not None] for n in summed if self.rows
        }
        return {
            n: next((c for c in each if isinstance(c, str)), None) or Decimal(sum(each))
            for n, each in cells.items()
        }


def table_of(listing: AnyListing, shown: Sequence[int] | None = None) -> Table:
    """A listing as a table. `shown` gives the indexes of the columns to include, in order."""
    if shown is None:
        return Table(listing.title, listing.columns, [cells for _, cells in listing.rows()])
    rows = [[cells[index] for index in shown] for _, cells in listing.rows()]
    return Table(listing.title, [listing.columns[index] for index in shown], rows)


def report_of(
    listing: AnyListing,
    heading: Sequence[str],
    *,
    also: Collection[str] = (),
    notes: Sequence[str] = (),
) -> Table:
    """A listing as a report, with its default columns plus those named in `also`."""
    indexes = [n for n, c in enumerate(listing.columns) if c.shown or c.header in also]
    return replace(table_of(listing, indexes), heading=heading, notes=notes)


def as_text(cell: object) -> str:
    return cell.label if isinstance(cell, Status) else str(cell)


def shown(cell: object, column: Column) -> str:
    """A cell's display text."""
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


def escape_formula(cell: object, text: str) -> str:
    """Escape text so that a spreadsheet will not run it as a formula when opened or pasted."""
    is_formula = isinstance(cell, str) and text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text
