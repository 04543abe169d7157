"""Anything that is printed, as plain parts, and its tagged PDF. `paper.typ` lays it out."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.bundled import RESOURCES
from erosiondesk.fields import FieldType
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters.merge import BULLET, paragraphs
from erosiondesk.reports.output.table import Table, shown

_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufeff]")


class PagePart(Struct, frozen=True, tag=True):
    pass


class Heading(PagePart, frozen=True):
    text: str
    level: int = 2


class Text(PagePart, frozen=True):
    text: str
    is_note: bool = False


class Bullets(PagePart, frozen=True):
    items: Sequence[str]


class Facts(PagePart, frozen=True):
    pairs: Sequence[tuple[str, str]]


class Grid(PagePart, frozen=True):
    headers: Sequence[str]
    #: Shares of the room. A column with 0 is just as wide as its text.
    widths: Sequence[int]
    figures: Sequence[bool]
    rows: Sequence[Sequence[str]]
    total: Sequence[str] = ()
    #: In points. With a height, the cells are ruled boxes, as on a form or a calendar.
    row_height: int = 0


class Picture(PagePart, frozen=True):
    svg: str
    alt: str


class Signature(PagePart, frozen=True):
    closing: str
    signer: str


class PlacardHeading(PagePart, frozen=True):
    text: str
    is_alarm: bool = False


class Contents(PagePart, frozen=True):
    pass


class NewPage(PagePart, frozen=True):
    pass


class Printout(Struct, frozen=True):
    title: str
    parts: Sequence[PagePart]
    footer: str = ""
    has_letterhead: bool = True
    is_wide: bool = False
    size: float = 10


def pdf(settings: Settings, *papers: Printout) -> bytes:
    """Several papers make one file, each from a new page."""
    import typst

    head = settings.letterhead
    lines = (head.department, formatting.dotted(head.address, head.phone, head.email))
    top = {
        "name": settings.village.name,
        "lines": [*filter(None, lines)] or [""],
        "seal": _as_svg(head.seal),
    }
    file = {
        "title": papers[0].title,
        "head": top | {"preprinted": head.preprinted},
        "papers": papers,
    }
    inputs = {
        "file": msgspec.json.encode(
            reworded(file, lambda text: _UNPRINTABLE.sub(" ", text))
        ).decode()
    }

    def compiled(*, system_fonts: bool, standards: Any) -> bytes:
        made = _compiler(system_fonts).compile(
            format="pdf", sys_inputs=inputs, pdf_standards=standards
        )
        assert isinstance(made, bytes)
        return made

    # PDF/UA forbids a letter that no font has. The PC's fonts are slow to load, but may have it.
    for system_fonts in (False, True):
        with suppress(typst.TypstError):
            return compiled(system_fonts=system_fonts, standards="ua-1")
    return compiled(system_fonts=True, standards=None)


def reworded(value: object, change: Callable[[str], str]) -> Any:
    """The same, with every piece of its text changed."""
    match value:
        case str():
            return change(value)
        case Struct():
            return type(value)(*(reworded(each, change) for each in msgspec.structs.astuple(value)))
        case dict():
            return {key: reworded(each, change) for key, each in value.items()}
        case list() | tuple():
            return [reworded(each, change) for each in value]
    return value


def prose(text: str) -> Iterator[PagePart]:
    """A blank line starts a paragraph, and lines that start with a bullet make a list."""
    for paragraph in paragraphs(text):
        for is_list, group in groupby(
            paragraph.splitlines(), key=lambda line: line.startswith(BULLET)
        ):
            lines = list(group)
            yield (
                Bullets([line.removeprefix(BULLET) for line in lines])
                if is_list
                else Text("\n".join(lines))
            )


def facts(pairs: dict[str, str]) -> Facts:
    return Facts([(name, value) for name, value in pairs.items() if value])


def tabled(table: Table) -> Iterator[PagePart]:
    """With its totals and notes, but not its heading."""
    columns, totals = table.columns, table.totals
    total = [
        shown(totals.get(n), column) or ("Total" if n == 0 else "")
        for n, column in enumerate(columns)
    ]
    rows = [
        [shown(cell, column) for cell, column in zip(row, columns, strict=True)]
        for row in table.rows
    ]
    looks = (
        [c.header for c in columns],
        [0 if c.is_figure or c.field_type is FieldType.DATE else c.width for c in columns],
        [c.is_figure for c in columns],
    )
    yield Grid(*looks, rows, total if totals else ()) if rows else Text("None.")
    yield from (Text(note, is_note=True) for note in table.notes)


@cache
def _compiler(system_fonts: bool) -> Any:
    import typst

    fonts = typst.Fonts(system_fonts, True, [str(RESOURCES / "fonts")])
    return typst.Compiler(str(RESOURCES / "paper.typ"), font_paths=fonts)


def _as_svg(png: bytes) -> str:
    """JSON carries no bytes, but it carries an SVG, which can hold them."""
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
    return f'{opening}<image width="100" height="100" href="{source}"/></svg>' if png else ""
