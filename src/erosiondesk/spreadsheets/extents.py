"""Refusing a workbook that is too large, before any of it is held in memory.

A reader lays a sheet out as a full grid, so one stray cell far from the rest can take gigabytes.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO
from xml.parsers import expat

from erosiondesk.problems import Refused

MOST_ROWS = 500_000
MOST_CELLS = 10_000_000  # from A1 to the last row and column, empty ones included
MOST_UNPACKED_BYTES = 1_000_000_000
#: A zip that unpacks to more than this many bytes may swell only so many times.
_SMALL, _MOST_SWELLING = 50_000_000, 100

Extent = tuple[int, int]  # rows, columns
_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
#: With none past column Z or row 99,999, a sheet is within the limits and need not be measured.
_FAR_CELL = re.compile(rb'r="[A-Z](?:[A-Z]|\d{6})')
_XLS_SHEET = re.compile(rb"\x09\x08\x10\x00\x00\x06\x10\x00")
_XLS_END, _XLS_VALUES = 0x0A, {0x06, 0xBD, 0xFD, 0x203, 0x204, 0x205, 0x27E}


def refuse_if_vast(extent: Extent, name: str) -> None:
    rows, columns = extent
    if rows > MOST_ROWS or rows * columns > MOST_CELLS:
        limit = f"{MOST_ROWS:,} rows" if rows > MOST_ROWS else f"{MOST_CELLS:,} cells"
        raise Refused(
            f"{name} reaches to row {rows:,} and column {columns:,}, over the limit of {limit}. "
            "If a stray cell is far from the data, copy the real rows to a new workbook."
        )


def of_zip(raw: bytes, name: str) -> Iterator[Extent]:
    with zipfile.ZipFile(io.BytesIO(raw)) as book:
        unpacked = sum(part.file_size for part in book.infolist())
        if unpacked > min(MOST_UNPACKED_BYTES, max(_SMALL, len(raw) * _MOST_SWELLING)):
            raise Refused(
                f"{name} unpacks to {unpacked // 1_000_000:,} MB, which is too large to read."
            )
        for part in book.infolist():
            if part.filename == "content.xml":
                with book.open(part) as stream:
                    yield _of_ods(stream)
            elif any(map(_FAR_CELL.search, _pieces(book, part))):
                yield _of_xlsx(_pieces(book, part))


def of_xls(raw: bytes) -> Iterator[Extent]:
    """As far as each sheet's records lie end to end in the file, which they nearly always do."""
    for start in _XLS_SHEET.finditer(raw):
        at, rows, columns = start.start(), 0, 0
        while at + 8 <= len(raw):
            kind, size, row, column = struct.unpack_from("<4H", raw, at)
            if kind in (0, _XLS_END) or kind > 0x1100:
                break
            if kind in _XLS_VALUES and column < 256:
                rows, columns = max(rows, row + 1), max(columns, column + 1)
            at += 4 + size
        yield rows, columns


def _pieces(book: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """They overlap, so that every cell's tag is whole in one of them."""
    tail = b""
    with book.open(part) as stream:
        while chunk := stream.read(1 << 18):
            yield tail + chunk
            tail = chunk[-200:]


def _of_xlsx(pieces: Iterable[bytes]) -> Extent:
    rows, letters = 0, {b""}
    for piece in pieces:
        if cells := _CELL.findall(piece):
            columns, numbers = zip(*cells, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            letters.update(columns)
    last = max(letters, key=lambda each: (len(each), each))
    return rows, sum((letter - ord("@")) * 26**n for n, letter in enumerate(reversed(last)))


def _of_ods(stream: IO[bytes]) -> Extent:
    row = column = rows = columns = 0

    def note(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows, columns
        if tag == "table:table":
            row = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                rows, columns = max(rows, row), max(columns, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    parser.ParseFile(stream)
    return rows, columns
