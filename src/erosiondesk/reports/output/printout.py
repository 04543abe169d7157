"""The parts of a printed document, and rendering them as a tagged PDF with `paper.typ`."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from threading import Lock
from typing import Any

import msgspec
from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.bundled import RESOURCES
from erosiondesk.fields import FieldType
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters.merge import BULLET, INDENT, paragraphs
from erosiondesk.reports.output.table import Table, shown

#: A compiler does one job at a time, and a preview can be drawn while a letter is being sent.
_COMPILING = Lock()
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufeff]")
#: Word's bullets are private characters of its Symbol and Wingdings fonts.
_WORD_BULLET = re.compile("[\uf0b7\uf0a7\uf0d8\uf076\uf0fc]\\s*")
_LIST_ITEM = re.compile(rf"(?:{BULLET}|(\d{{1,3}})\. )(.*)", re.DOTALL)


class PagePart(Struct, frozen=True, tag=True):
    """The base class of the parts of a printout. `paper.typ` lays each out by its class name."""


class Heading(PagePart, frozen=True):
    """A heading. Level 1 is the document's title."""

    text: str
    level: int = 2


class Text(PagePart, frozen=True):
    """A paragraph. A note is set in small gray type."""

    text: str
    is_note: bool = False


class Verbatim(PagePart, frozen=True):
    """Text to be typed in again, in a font in which no two characters look alike or merge."""

    text: str


class Bullets(PagePart, frozen=True):
    """A list. Its items are numbered from `first`, or have bullets if that is None."""

    items: Sequence[str]
    first: int | None = None


class Facts(PagePart, frozen=True):
    """A two-column list of labels and values."""

    pairs: Sequence[tuple[str, str]]


class Grid(PagePart, frozen=True):
    """A table of text."""

    headers: Sequence[str]
    #: Relative widths. A column with 0 is only as wide as its text.
    widths: Sequence[int]
    #: Whether each column holds numbers, which are aligned right.
    figures: Sequence[bool]
    rows: Sequence[Sequence[str]]
    total: Sequence[str] = ()
    #: In points. With a height, the cells are ruled boxes, as on a form or a calendar.
    row_height: int = 0


class Picture(PagePart, frozen=True):
    """An SVG image with its alternative text."""

    svg: str
    alt: str
    caption: str = ""
    #: The most inches that it may be tall. With 0, it is as wide as the page.
    height: float = 0


class Signature(PagePart, frozen=True):
    """A closing, a line to sign on, and the signer's name."""

    closing: str
    signer: str


class SideBySide(PagePart, frozen=True):
    """Parts in columns of equal width."""

    parts: Sequence[PagePart]


class Together(PagePart, frozen=True):
    """Parts that are kept on one page."""

    parts: Sequence[PagePart]


class WidePage(PagePart, frozen=True):
    """Parts on a page of their own, turned sideways."""

    parts: Sequence[PagePart]


class Blank(Struct, frozen=True):
    """A place to type or write an answer, or a check box."""

    name: str
    label: str
    is_check_box: bool = False
    #: In points. A tall one takes several lines of text.
    height: int = 17


class Blanks(PagePart, frozen=True):
    """A table of fields that can be filled in. A cell has text, or else some blanks."""

    widths: Sequence[int]
    rows: Sequence[Sequence[str | Sequence[Blank]]]
    #: With headers, a blank for text does not show its own label.
    headers: Sequence[str] = ()


class AddressBlock(PagePart, frozen=True):
    """A line of notes, over an address that shows through the window of a no. 10 envelope."""

    notes: str
    address: str


class PlacardHeading(PagePart, frozen=True):
    """A large banner for a placard. An alarm is red and larger."""

    text: str
    is_alarm: bool = False


class Contents(PagePart, frozen=True):
    """A table of contents, built from the level 2 headings."""


class NewPage(PagePart, frozen=True):
    """A page break."""


class Printout(Struct, frozen=True):
    """A printed document: its parts and page settings."""

    title: str
    parts: Sequence[PagePart]
    footer: str = ""
    has_letterhead: bool = True
    is_wide: bool = False
    size: float = 10
    #: A placard is set larger than `size`, as far as it still fits on one page.
    is_placard: bool = False
    is_draft: bool = False
    #: For a form that is read back: the values of its hidden fields, by name.
    hidden: dict[str, str] = field(default_factory=dict)


def pdf(settings: Settings, *printouts: Printout, is_fillable: bool = True) -> bytes:
    """Render the printouts as one PDF, each starting on a new page. Any blanks become fields."""
    data = _laid_out(settings, printouts)
    tables = (part for each in printouts for part in each.parts if isinstance(part, Blanks))
    cells = (cell for table in tables for row in table.rows for cell in row)
    labels = {x.name: x.label for cell in cells if not isinstance(cell, str) for x in cell}
    if not (labels and is_fillable):
        return data
    from erosiondesk.pages.fields import with_fields

    return with_fields(data, labels, {k: v for each in printouts for k, v in each.hidden.items()})


def _laid_out(settings: Settings, printouts: Sequence[Printout]) -> bytes:
    import typst

    head = settings.letterhead
    lines = (head.department, formatting.dotted(head.address, head.phone, head.email))
    top = {
        "name": settings.village.name,
        "lines": [*filter(None, lines)] or [""],
        "seal": _as_svg(head.seal),
    }
    file = {
        "title": printouts[0].title,
        "head": top | {"preprinted": head.preprinted},
        "papers": printouts,
    }
    file = map_text(file, _printable)
    # PDF/UA forbids a character that no font has. The PC's fonts may have it, but load slowly.
    for system_fonts in (False, True):
        with suppress(typst.TypstError):
            return _compiled(file, system_fonts=system_fonts)
    return _compiled(
        map_text(file, lambda text: "".join(map(_or_its_code, text))), system_fonts=True
    )


def page_count(data: bytes) -> int:
    """The number of pages of a PDF that `pdf` made."""
    return len(re.findall(rb"/Type\s*/Page\b", data))


def _printable(text: str) -> str:
    return _WORD_BULLET.sub(BULLET, formatting.without_controls(_UNPRINTABLE.sub(" ", text)))


def _compiled(file: object, *, system_fonts: bool) -> bytes:
    inputs = {"file": msgspec.json.encode(file, enc_hook=str).decode()}
    with _COMPILING:
        compiler = _compiler(system_fonts)
        result = compiler.compile(format="pdf", sys_inputs=inputs, pdf_standards="ua-1")
    assert isinstance(result, bytes)
    return result


@cache
def _or_its_code(character: str) -> str:
    """The character or, if no font on this PC has it, its Unicode number in brackets."""
    import typst

    if character.isascii():
        return character
    alone = Printout("x", [Text(f"x{character}")], has_letterhead=False)
    try:
        _compiled({"title": "x", "head": {"name": ""}, "papers": [alone]}, system_fonts=True)
    except typst.TypstError:
        return f"[U+{ord(character):04X}]"
    return character


def map_text(value: object, change: Callable[[str], str]) -> Any:
    """A copy of `value` with `change` applied to all its text, except dictionary keys."""
    match value:
        case str():
            return change(value)
        case Picture():  # Its data is not text, though a name can turn up in it by chance.
            return msgspec.structs.replace(
                value, alt=change(value.alt), caption=change(value.caption)
            )
        case Struct():
            return type(value)(*(map_text(each, change) for each in msgspec.structs.astuple(value)))
        case dict():
            return {key: map_text(each, change) for key, each in value.items()}
        case list() | tuple():
            return [map_text(each, change) for each in value]
    return value


def prose(text: str) -> Iterator[PagePart]:
    """Split text into parts: a blank line starts a paragraph, and marked lines make a list."""
    for paragraph in paragraphs(_WORD_BULLET.sub(BULLET, text)):
        lines = [
            line.replace(f"\n{INDENT}", "\n") for line in re.split(f"\n(?!{INDENT})", paragraph)
        ]
        for offset, group in groupby(enumerate(lines), key=lambda pair: _list_key(*pair)):
            places, members = zip(*group, strict=True)
            if offset is None:
                yield Text("\n".join(members))
            else:
                items = [_LIST_ITEM.sub(r"\2", line) for line in members]
                yield Bullets(items, None if offset == BULLET else int(offset) + places[0])


def _list_key(place: int, line: str) -> int | str | None:
    """What the lines of one list share. Numbers that do not run on start another list."""
    if item := _LIST_ITEM.match(line):
        return int(item[1]) - place if item[1] else BULLET
    return None


def facts(pairs: dict[str, str]) -> Facts:
    return Facts([(name, value) for name, value in pairs.items() if value])


def table_parts(table: Table) -> Iterator[PagePart]:
    """The parts that print a table with its totals and notes, but not its heading."""
    columns = table.columns
    totals = table.totals
    total = [
        shown(totals.get(n), column) or ("Total" if n == 0 else "")
        for n, column in enumerate(columns)
    ]
    rows = [
        [shown(cell, column) for cell, column in zip(row, columns, strict=True)]
        for row in table.rows
    ]
    if rows:
        yield Grid(
            headers=[c.header for c in columns],
            widths=[
                0 if c.is_figure or c.field_type is FieldType.DATE else c.width for c in columns
            ],
            figures=[c.is_figure for c in columns],
            rows=rows,
            total=total if totals else (),
        )
    else:
        yield Text("There is nothing to list.")
    yield from (Text(note, is_note=True) for note in table.notes)


@cache
def _compiler(system_fonts: bool) -> Any:
    import typst

    fonts = typst.Fonts(system_fonts, True, [str(RESOURCES / "fonts")])
    return typst.Compiler(str(RESOURCES / "paper.typ"), font_paths=fonts)


def _as_svg(png: bytes) -> str:
    """Wrap a PNG in an SVG, since the JSON passed to Typst can hold text but not bytes."""
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
    return f'{opening}<image width="100" height="100" href="{source}"/></svg>' if png else ""
