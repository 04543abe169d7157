"""Reading a CSV, .xlsx, .xls or .ods file into rows of text."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from msgspec import Struct

from erosiondesk import formatting, text_files
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets.files import cell_marks, extents
from erosiondesk.spreadsheets.files.cell_marks import Marks

MAX_BYTES = 100_000_000
#: The header of the first column in a file of rejected rows. Importing skips that column.
WHY_REJECTED = "Why it was rejected"

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_DAMAGE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    ParseError,
    KeyError,
    EOFError,
    ValueError,
    RuntimeError,
)
_SEPARATORS = ",;\t|"
_BINARY_OR_MARKUP = re.compile(r"[\x01-\x08]|\0.?\0|\A\s*(<[!?a-z]|[{\[]\s*[{\"])")


class Sheet(Struct, frozen=True):
    """One sheet of a file, with every cell as text."""

    name: str
    #: Row 1 first, blank rows included, so that row numbers are the ones a spreadsheet shows.
    rows: list[list[str]]
    is_hidden: bool = False
    #: The numbers of the hidden rows that have something in them.
    hidden_rows: Sequence[int] = ()
    #: Whether it is from a text file, where nothing tells a number from text.
    is_text: bool = False
    #: Notices of what a reader of the sheet would see, but the import does not act on.
    cautions: Sequence[str] = ()


class RowNote(Struct, frozen=True, order=True):
    """The reason that a row was rejected or set aside."""

    row: int
    reason: str
    #: The row of the latest heading above it that began or ended a status, if there is one.
    heading_row: int = 0


def read_sheets(path: Path) -> list[Sheet]:
    """Read the sheets that are not empty. The file type is detected from the content."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refused(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB.")
        raw = path.read_bytes()
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}.") from error
    is_workbook = raw.startswith((_ZIP, _OLE))
    sheets = _workbook(raw, path.name) if is_workbook else [_text_table(raw, path.name)]
    for sheet in sheets:
        if sheet.rows and sheet.rows[0][:1] == [WHY_REJECTED]:
            sheet.rows[:] = [row[1:] for row in sheet.rows]
    if filled := [sheet for sheet in sheets if any(any(row) for row in sheet.rows)]:
        return filled
    raise Refused(f"{path.name} is empty.")


def _workbook(raw: bytes, name: str) -> list[Sheet]:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        PasswordError,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    protected = Refused(f"{name} has a password. Save a copy without one, and import the copy.")
    if raw.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in raw:
        raise protected
    try:
        for extent in extents.of_zip(raw, name) if raw.startswith(_ZIP) else extents.of_xls(raw):
            extents.refuse_if_too_large(extent, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if raw.startswith(_ZIP):
            marks = cell_marks.of_zip(raw)
        else:
            marks = dict(zip((each.name for each in listed), cell_marks.of_xls(raw), strict=False))
        sheets = []
        for each in listed:
            sheet = book.get_sheet_by_name(each.name)
            last_row, last_column = sheet.end or (0, 0)
            extents.refuse_if_too_large((last_row + 1, last_column + 1), name)
            margin: list[Any] = [""] * (sheet.start or (0, 0))[1]  # the blank columns at the left
            rows = _rows(margin + row for row in sheet.iter_rows())
            own_marks = marks.get(each.name, Marks())
            hidden_rows = _apply(own_marks, rows, name)
            is_hidden = each.visible != SheetVisibleEnum.Visible
            sheets.append(
                Sheet(each.name, rows, is_hidden, hidden_rows, cautions=[*_cautions(own_marks)])
            )
    except PasswordError:
        raise protected from None
    except (CalamineError, *_DAMAGE_ERRORS) as error:
        if b"manifest:encryption-data" in _manifest(raw):
            raise protected from None
        raise Refused(f"{name} is damaged, or is not a spreadsheet.") from error
    return sheets


def _apply(marks: Marks, rows: list[list[str]], name: str) -> list[int]:
    """Put what the marked cells show into the rows. Return the numbers of the hidden rows."""
    if marks.cells:
        height, width = (max(each) + 1 for each in zip(*marks.cells, strict=True))
        extents.refuse_if_too_large((height, width), name)
        rows += ([] for _ in range(height - len(rows)))
    for (row, column), text in marks.cells.items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = text
    return [row + 1 for row in marks.hidden_rows if row < len(rows) and any(rows[row])]


def _cautions(marks: Marks) -> Iterator[str]:
    if struck := [str(row + 1) for row in marks.struck_rows]:
        rows = formatting.listed(struck if len(struck) <= 10 else [*struck[:10], "others"])
        yield f"Text that is struck through is read like any other. Check these rows: {rows}."
    if marks.has_comments:
        yield "Some cells have comments, which are not read."


def _manifest(raw: bytes) -> bytes:
    """The manifest of an .ods file, which shows whether it is encrypted. Empty if it has none."""
    try:
        return zipfile.ZipFile(io.BytesIO(raw)).open("META-INF/manifest.xml").read(100_000)
    except _DAMAGE_ERRORS:
        return b""


def _text_table(raw: bytes, name: str) -> Sheet:
    not_a_table = Refused(f"{name} is not a spreadsheet. Choose a CSV, .xlsx, .xls or .ods file.")
    if raw.startswith(b"%PDF"):
        raise not_a_table
    text = text_files.decode(raw, name).rstrip("\0")  # Some exports are padded with NULs.
    if _BINARY_OR_MARKUP.search(text[:4000]):
        raise not_a_table
    csv.field_size_limit(MAX_BYTES)
    if named := re.match(r'"?sep=(.)"?[\r\n]', text, re.IGNORECASE):
        separator = named[1]
        text = text[named.end() :].removeprefix("\n")
    else:
        separator = max(_SEPARATORS, key=lambda each: _evenness(text[:100_000], each))
    widest = 0
    for rows, record in enumerate(
        csv.reader(io.StringIO(text, newline=""), delimiter=separator), 1
    ):
        widest = max(widest, len(record))
        extents.refuse_if_too_large((rows, widest), name)
    return Sheet(name, _rows(_records(text, separator, name)), is_text=True)


def _records(text: str, separator: str, name: str) -> Iterator[list[str]]:
    """Parse CSV text into rows.

    A stray quotation mark inside a cell is allowed. An unclosed one is refused, because it would
    swallow the rows after it.
    """
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for number, record in enumerate(reader, 1):
        if reader.line_num > start + 1:
            try:
                list(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            except csv.Error:
                raise Refused(
                    f"Row {number} of {name} opens a quotation mark that is not closed."
                ) from None
        start = reader.line_num
        yield record


def _evenness(sample: str, separator: str) -> int:
    """A score for how well a separator splits the sample into rows of equal width."""
    records = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
    widths = Counter(len(row) for row in islice(records, 200) if len(row) > 1)
    return max((rows * width for width, rows in widths.items()), default=0)


def _rows(source: Iterable[Sequence[object]]) -> list[list[str]]:
    return [
        [] if all(cell == "" for cell in row) else [_text(cell) for cell in row] for row in source
    ]


def _text(cell: object) -> str:
    if isinstance(cell, str):
        text = formatting.without_controls(cell).replace("_x000D_", "").strip()
        # ="007" and '=1+1 are the two ways that a CSV file tells Excel to keep text as text.
        if text.startswith('="') and text.endswith('"'):
            return text[2:-1]
        return text[1:] if text.startswith(("'-", "'=", "'+", "'@")) else text
    if isinstance(cell, date):
        return formatting.iso(cell)
    if isinstance(cell, float):
        return f"{cell:.15G}"  # the fifteen digits that a spreadsheet keeps
    return str(cell)
