"""Measuring a workbook, so that one that is too large is refused before it is loaded.

The reader builds a full grid for each sheet, so one stray cell far from the data can use gigabytes.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO
from xml.parsers import expat

from erosiondesk.problems import Refused

MAX_ROWS = 500_000
MAX_COLUMNS = 16_384
MAX_CELLS = 10_000_000  # from A1 to the last row and column, empty ones included
MAX_UNPACKED_BYTES = 1_000_000_000
#: A zip that unpacks to more than _SMALL_BYTES may expand by at most _MAX_COMPRESSION_RATIO.
_SMALL_BYTES = 50_000_000
_MAX_COMPRESSION_RATIO = 100

Extent = tuple[int, int]  # rows, columns
_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
#: A cell past column Z or row 99,999. A sheet with none is within the limits.
_FAR_CELL = re.compile(rb'r="[A-Z](?:[A-Z]|\d{6})')
_XLS_SHEET = re.compile(rb"\x09\x08\x10\x00\x00\x06\x10\x00")
_XLS_END = 0x0A
_XLS_VALUES = {0x06, 0xBD, 0xFD, 0x203, 0x204, 0x205, 0x27E}


def refuse_if_too_large(extent: Extent, name: str) -> None:
    rows, columns = extent
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells"
        limit = f"{MAX_COLUMNS:,} columns" if columns > MAX_COLUMNS else limit
        raise Refused(
            f"{name} extends to row {rows:,} and column {columns:,}, over the limit of {limit}. "
            "If a stray cell is far from the data, copy the real rows to a new workbook."
        )


def of_zip(raw: bytes, name: str) -> Iterator[Extent]:
    """The extents in an .xlsx or .ods file. An .xlsx sheet that is clearly small is skipped."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(_SMALL_BYTES, len(raw) * _MAX_COMPRESSION_RATIO)):
            raise Refused(
                f"{name} unpacks to {unpacked // 1_000_000:,} MB, which is too large to read."
            )
        for part in archive.infolist():
            if part.filename == "content.xml":
                with archive.open(part) as stream:
                    yield _of_ods(stream)
            elif any(map(_FAR_CELL.search, chunks(archive, part))):
                yield _of_xlsx(chunks(archive, part))


def of_xls(raw: bytes) -> Iterator[Extent]:
    """The extent of each sheet in an .xls file."""
    for records in xls_sheets(raw):
        rows = columns = 0
        for kind, row, column, _ in records:
            if kind in _XLS_VALUES and column < 256:
                rows, columns = max(rows, row + 1), max(columns, column + 1)
        yield rows, columns


def xls_sheets(raw: bytes) -> Iterator[Iterator[tuple[int, int, int, bytes]]]:
    """Each sheet's records, as (kind, row, column, data).

    A sheet is read only as far as its records are contiguous, which they nearly always are.
    """

    def records(offset: int) -> Iterator[tuple[int, int, int, bytes]]:
        while offset + 8 <= len(raw):
            kind, size, row, column = struct.unpack_from("<4H", raw, offset)
            if kind in (0, _XLS_END) or kind > 0x1100:
                break
            yield kind, row, column, raw[offset + 4 : offset + 4 + size]
            offset += 4 + size

    return (records(start.start()) for start in _XLS_SHEET.finditer(raw))


def chunks(archive: zipfile.ZipFile, part: zipfile.ZipInfo | str) -> Iterator[bytes]:
    """Read a zip member in chunks that overlap, so every cell's tag is whole in one of them."""
    tail = b""
    with archive.open(part) as stream:
        while chunk := stream.read(1 << 18):
            yield tail + chunk
            tail = chunk[-200:]


def column_number(letters: bytes) -> int:
    """A column's number from its letters: 1 for A, and 27 for AA."""
    return sum((letter - ord("@")) * 26**n for n, letter in enumerate(reversed(letters)))


def _of_xlsx(parts: Iterable[bytes]) -> Extent:
    rows = 0
    letters = {b""}
    for chunk in parts:
        if cells := _CELL.findall(chunk):
            columns, numbers = zip(*cells, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            letters.update(columns)
    return rows, max(map(column_number, letters))


def _of_ods(stream: IO[bytes]) -> Extent:
    row = column = rows = columns = 0

    def on_start_tag(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows, columns
        if tag == "table:table":
            row = 0
        elif tag == "table:table-row":
            row += int(attributes.get("table:number-rows-repeated", 1))
            column = 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                rows, columns = max(rows, row), max(columns, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = on_start_tag
    parser.ParseFile(stream)
    return rows, columns
