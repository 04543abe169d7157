"""Plan sheets with the reviewer's pins drawn on a copy. The stored file is never changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from erosiondesk.law.review.checklist import Pin
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import documents
from erosiondesk.problems import Refused
from erosiondesk.reports.inspections.images import page_image, svg
from erosiondesk.reports.output.printout import Heading, PagePart, Picture, Text, WidePage

PIN_COLOR = "#c62828"
_PIXELS = 2800
_HEIGHT_INCHES = 5.9


def marked_sheets(desk: Desk, case_id: int, pins: Sequence[Pin]) -> Iterator[PagePart]:
    """A page for each sheet that has a pin, with its comments beneath."""
    files = {each.id: each for each in documents.of_case(desk, case_id, removed_too=True)}
    by_sheet = defaultdict(list)
    for pin in pins:
        by_sheet[pin.document_id, pin.page].append(pin)
    for (document_id, number), own in sorted(by_sheet.items()):
        document = files[document_id]
        title = f"Sheet {own[0].sheet} of {document.title}, with our marks"
        try:
            image, width, height = page_image(desk, document, number, _PIXELS)
            disks = (_disk(pin, max(width, height) / 75) for pin in own)
            picture: PagePart = Picture(
                svg(width, height, image, *disks), title, "Reduced; not to scale.", _HEIGHT_INCHES
            )
        except Refused as refusal:
            picture = Text(str(refusal), is_note=True)
        yield WidePage([Heading(title), picture, Text("\n".join(map(str, own)))])


def _disk(pin: Pin, radius: float) -> str:
    ring = f'fill="{PIN_COLOR}" stroke="white" stroke-width="{radius / 8}"'
    font = f'font-family="Inter" font-size="{radius * 1.2}" font-weight="600" fill="white"'
    baseline = pin.y + radius * 0.43
    return (
        f'<circle cx="{pin.x}" cy="{pin.y}" r="{radius}" {ring}/>'
        f'<text x="{pin.x}" y="{baseline}" text-anchor="middle" {font}>{pin.number}</text>'
    )
