"""The journal and the tax roll as files for other programs, in a choice of layouts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.fields import FieldType
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.core.settings import Layout, LayoutColumn
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.treasury import journal
from erosiondesk.office.treasury.journal import JournalLine
from erosiondesk.problems import Refused
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import Table, escape_formula, table_of

JOURNAL = "journal"
TAX_ROLL = "tax-roll"
PLAIN = "plain"
IIF = "quickbooks-desktop"
OWN = "own"


class Offer(Struct, frozen=True):
    """A layout that can be chosen. With no `layout`, its file is written some other way."""

    title: str
    layout: Layout | None = None


def _layout(sources: Mapping[str, str]) -> Layout:
    return Layout(tuple(LayoutColumn(header, source) for header, source in sources.items()))


_JOURNAL_COLUMNS = (
    Column("Date", FieldType.DATE),
    Column("Account"),
    Column("Debit", FieldType.MONEY),
    Column("Credit", FieldType.MONEY),
    Column("Reference", width=20),
    Column("Description", width=50),
    Column("Account name", width=18),
    Column("Journal number"),
    Column("Signed amount", FieldType.MONEY),
)
_MAPPED = _layout(
    {name: name for name in ("Account", "Date", "Reference", "Description")}
    | {"Amount": "Signed amount"}
)
_ONLINE = _layout(
    {
        "Journal No.": "Journal number",
        "Journal Date": "Date",
        "Account Name": "Account",
        "Description": "Description",
        "Debits": "Debit",
        "Credits": "Credit",
    }
)
_STANDARD = {
    JOURNAL: {
        "caselle": Offer("Caselle", _MAPPED),
        "civic-systems": Offer("Civic Systems", _MAPPED),
        "quickbooks-online": Offer("QuickBooks Online", _ONLINE),
        IIF: Offer("QuickBooks Desktop"),
    },
    TAX_ROLL: {},
}
_IIF_FIELDS = ("TRNSTYPE", "DATE", "ACCNT", "CLASS", "AMOUNT", "DOCNUM", "MEMO")


def offers(desk: Desk, export: str) -> dict[str, Offer]:
    """The export's layouts, by the name that `--layout` takes."""
    own = desk.settings.layouts.get(export)
    mine = {OWN: Offer("Our own columns", own)} if own else {}
    return {PLAIN: Offer("Plain"), **_STANDARD[export], **mine}


def sources(desk: Desk, export: str) -> list[str]:
    """The headers of the columns that a layout can take."""
    return [column.header for column in _table(desk, export, date.min, date.min).columns]


def write(desk: Desk, export: str, first: date, last: date, name: str | None, path: Path) -> int:
    """Write the export for a period, and return its number of rows.

    With no layout named, it is plain, unless the file is an .iif.
    """
    is_iif = path.suffix.lower() == ".iif"
    name = name or (IIF if is_iif and export == JOURNAL else PLAIN)
    choices = offers(desk, export)
    if name == OWN and name not in choices:
        raise Refused("This office has not set its own columns. Set them in the window first.")
    if name not in choices:
        raise Refused(f"There is no layout `{name}`. Choose {formatting.listed(choices, 'or')}.")
    if name == IIF:
        if not is_iif:
            raise Refused(f"{path.name} must end in .iif for QuickBooks Desktop.")
        lines = journal.lines(desk, first, last)
        write_atomically(path, "".join(_iif(lines)).encode("cp1252", "replace"))
        return len(lines)
    table = _table(desk, export, first, last)
    if layout := choices[name].layout:
        if path.suffix.lower() != ".csv":
            raise Refused(f"{path.name} must end in .csv for that layout.")
        table = _laid_out(table, layout)
    write_tables(table, path)
    return len(table.rows)


def _table(desk: Desk, export: str, first: date, last: date) -> Table:
    if export == TAX_ROLL:
        return table_of(tax_roll.batch(desk, first, last))
    rows = [
        (
            *(line.day, line.account),
            *(side if side > 0 else None for side in (line.amount, -line.amount)),
            *(line.reference, line.description, line.account_name, line.number, line.amount),
        )
        for line in journal.lines(desk, first, last)
    ]
    return Table("Journal", _JOURNAL_COLUMNS, rows)


def _laid_out(table: Table, layout: Layout) -> Table:
    places = {column.header: index for index, column in enumerate(table.columns)}

    def cell(row: Sequence[object], column: LayoutColumn) -> object:
        value = row[places[column.source]] if column.source else column.text
        return value.strftime(layout.dates) if isinstance(value, date) else value

    return Table(
        table.title,
        [Column(column.header) for column in layout.columns],
        [[cell(row, column) for column in layout.columns] for row in table.rows],
        has_header=layout.has_header,
        is_for_a_program=True,
    )


def _iif(lines: Iterable[JournalLine]) -> Iterator[str]:
    """The first line of each transaction is its TRNS, and the others are its splits."""

    def row(*cells: str) -> str:
        return "\t".join(cells) + "\r\n"

    def text(value: str) -> str:
        plain = " ".join(formatting.without_controls(value).replace('"', "'").split())
        return escape_formula(plain, plain)

    yield row("!TRNS", "TRNSID", *_IIF_FIELDS)
    yield row("!SPL", "SPLID", *_IIF_FIELDS)
    yield row("!ENDTRNS")
    for _, transaction in groupby(lines, key=lambda line: line.number):
        for index, line in enumerate(transaction):
            start = ("SPL" if index else "TRNS", "", "GENERAL JOURNAL", f"{line.day:%m/%d/%Y}")
            memo = text(f"{line.reference}: {line.description}")
            yield row(*start, text(line.account), "", f"{line.amount:.2f}", line.number, memo)
        yield row("ENDTRNS")
