"""What a workbook knows that python-calamine does not pass on.

It reads an error, or a formula with no saved value, as a blank cell. It also ignores hidden rows,
strikethrough, comments, and the number formats that give a parcel number its leading zeros.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse

from msgspec import Struct, field

from erosiondesk.spreadsheets.files import extents

#: Stands for a formula that has never been calculated.
NO_VALUE = "#NO VALUE"
#: The text of a cell that holds an error, in a workbook or in a CSV file that was saved from one.
ERROR = re.compile(
    rf"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!)|{NO_VALUE}|Err:\d+"
)
_SOME_ERROR = "#ERROR!"
_ZERO_PADDED = re.compile(r"0[0 .\-]*00")
_XLS_FORMULA, _XLS_BOOLEAN_OR_ERROR, _XLS_ROW = 0x06, 0x205, 0x208


class Marks(Struct):
    """The marks on one sheet. Rows and columns are counted from 0."""

    #: The text that a cell shows, where that is not the value that was read.
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden_rows: list[int] = field(default_factory=list)
    #: Rows with a cell that is struck through. These and comments are found only in .xlsx files.
    struck_rows: list[int] = field(default_factory=list)
    has_comments: bool = False


def of_zip(raw: bytes) -> dict[str, Marks]:
    """The marks in an .xlsx or .ods file, by the name of the sheet."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as stream:
                return dict(_of_ods(stream))
        return dict(_of_xlsx(archive)) if "xl/workbook.xml" in archive.namelist() else {}


def of_xls(raw: bytes) -> Iterator[Marks]:
    """The marks on each sheet of an .xls file, in order."""
    for records in extents.xls_sheets(raw):
        marks = Marks()
        for kind, row, column, data in records:
            is_failed_formula = kind == _XLS_FORMULA and data[6:7] + data[12:14] == b"\x02\xff\xff"
            if is_failed_formula or (kind == _XLS_BOOLEAN_OR_ERROR and data[7:8] == b"\x01"):
                marks.cells[row, column] = _SOME_ERROR
            elif kind == _XLS_ROW and len(data) > 13 and struct.unpack_from("<H", data, 12)[0] & 32:
                marks.hidden_rows.append(row)
        yield marks


def _of_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, Marks]]:
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): re.sub("^/?(xl/)?", "xl/", link.get("Target", "")) for link in links}
    formats = _zero_padded_formats(archive)
    struck = _struck_styles(archive)
    styles = "".join(f'| s="{style}"' for style in (*formats, *struck))
    is_marked = re.compile(
        rf't="e"|<(\w+:)?f[ >/]|hidden="(1|true)"|legacyDrawing{styles}'.encode()
    ).search
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        path = paths.get(_attribute(sheet, "id"), "")
        # Parsing a sheet again is slow, and most have nothing to find.
        if path in archive.namelist() and any(map(is_marked, extents.chunks(archive, path))):
            with archive.open(path) as stream:
                yield sheet.get("name", ""), _of_xlsx_sheet(stream, formats, struck)


def _zero_padded_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each number format such as 00000 or 000-00-000, by the index of a style that uses it."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {
        each.get("numFmtId"): re.sub(r'[\\"]', "", each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    return {
        str(index): code
        for index, code in enumerate(used)
        if _ZERO_PADDED.fullmatch(code) and code.count(".") != 1  # One point is a decimal point.
    }


def _struck_styles(archive: zipfile.ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = fromstring(archive.read("xl/styles.xml"))
    fonts = {
        str(index)
        for index, font in enumerate(styles.iterfind("{*}fonts/{*}font"))
        if any(each.get("val", "1") in ("1", "true") for each in font.iterfind("{*}strike"))
    }
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index) for index, style in used if style.get("fontId") in fonts}


def _of_xlsx_sheet(stream: IO[bytes], formats: dict[str, str], struck: set[str]) -> Marks:
    marks = Marks()
    row = -1
    for _, element in iterparse(stream):
        marks.has_comments |= _tag(element) == "legacyDrawing"  # It draws the comments' boxes.
        if _tag(element) != "row":
            continue
        row = int(element.get("r", row + 2)) - 1
        if element.get("hidden") in ("1", "true"):
            marks.hidden_rows.append(row)
        if any(len(cell) and cell.get("s") in struck for cell in element):
            marks.struck_rows.append(row)
        column = -1
        for cell in element:
            letters = cell.get("r", "").rstrip("0123456789")
            column = extents.column_number(letters.encode()) - 1 if letters else column + 1
            if text := _shown_in(cell, formats):
                marks.cells[row, column] = text
        element.clear()
    return marks


def _shown_in(cell: Element, formats: dict[str, str]) -> str | None:
    parts = {_tag(part): part.text or "" for part in cell}
    value, kind = parts.get("v", ""), cell.get("t", "n")
    if kind == "e":
        return value if ERROR.fullmatch(value) else _SOME_ERROR
    if "f" in parts and not value and (kind == "n" or parts.keys() == {"f"}):
        return NO_VALUE
    code = formats.get(cell.get("s", ""))
    # Past fifteen digits, a spreadsheet has already lost the end of the number.
    if not (code and kind == "n" and value.isdigit() and len(value) <= min(code.count("0"), 15)):
        return None
    digits = iter(value.zfill(code.count("0")))
    return "".join(next(digits) if each == "0" else each for each in code)


def _of_ods(stream: IO[bytes]) -> Iterator[tuple[str, Marks]]:
    marks = Marks()
    row = 0
    for _, element in iterparse(stream):
        if _tag(element) == "table":
            yield _attribute(element, "name"), marks
            marks, row = Marks(), 0
        elif _tag(element) == "table-row":
            repeats = int(_attribute(element, "number-rows-repeated") or 1)
            rows = range(row, min(row + repeats, extents.MAX_ROWS))
            if _attribute(element, "visibility") in ("collapse", "filter"):
                marks.hidden_rows += rows
            column = 0
            for cell in element:
                if text := _error_in(cell):
                    marks.cells |= {(each, column): text for each in rows}
                column += int(_attribute(cell, "number-columns-repeated") or 1)
            row += repeats
            element.clear()


def _error_in(cell: Element) -> str | None:
    if not _attribute(cell, "formula"):
        return None
    text = "".join(cell.itertext()).strip()
    if ERROR.fullmatch(text):
        return text
    return None if len(cell) or _attribute(cell, "value-type") else NO_VALUE


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    """The value of an attribute with that name, in any namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
