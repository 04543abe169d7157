"""Photos on paper: two to a row in a letter, and in full as an exhibit."""

from collections.abc import Iterator, Mapping, Sequence

from erosiondesk import formatting
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import photos
from erosiondesk.office.documents.photos import Photo
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.enforcement import site_of
from erosiondesk.reports.inspections.images import page_image, svg
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.printout import (
    Heading,
    PagePart,
    Picture,
    Printout,
    SideBySide,
    Signature,
    Text,
    Together,
    facts,
)

_METHOD = (
    "Each picture is reduced from the file that the village keeps, which is not altered. Its time "
    "and place are as the camera recorded them. The SHA-256 hash identifies that file: any change "
    "to it would change the hash."
)


def in_a_letter(desk: Desk, shown: Sequence[Photo]) -> Iterator[PagePart]:
    pictures = [_picture(desk, each, 900, 2.3, _caption(each)) for each in shown]
    unprinted = [
        photo for photo, part in zip(shown, pictures, strict=True) if isinstance(part, Text)
    ]
    pictures = [each for each in pictures if isinstance(each, Picture)]
    yield Heading("Photos")
    if names := "; ".join(photo.document.title for photo in unprinted):
        yield Text(
            worded("On file with the village, but cannot be printed: ") + f"{names}.", is_note=True
        )
    for start in range(0, len(pictures), 2):
        yield SideBySide([*pictures[start : start + 2], Text("")][:2])


def exhibit(
    desk: Desk,
    shown: Sequence[Photo],
    file_names: Mapping[int, str] = {},
    heading_level: int = 2,
    progress: Progress = no_progress,
) -> Iterator[PagePart]:
    """`file_names` says what the originals are called, by document id, if they go along."""
    yield Text(worded(_METHOD), is_note=True)
    for done, photo in enumerate(shown):
        progress(done, len(shown))
        document = photo.document
        file = {"File": file_names.get(document.id, document.name)}
        picture = _picture(desk, photo, 1400, 4.2)
        yield Together(
            [
                Heading(document.title, heading_level),
                picture,
                facts(photo.facts() | file),
                Text(f"SHA-256: {document.sha256}", is_note=True),
            ]
        )


def exhibit_pdf(desk: Desk, case: Case, progress: Progress = no_progress) -> bytes:
    parts = [
        Heading("Photographs", 1),
        Text(site_of(case)),
        *exhibit(desk, photos.of_case(desk, case), progress=progress),
        Signature("Identified by:", "Name and date"),
    ]
    footer = formatting.dotted(case.details.number, "Photographs")
    return printout.pdf(desk.settings, Printout(footer, parts, footer))


def _caption(photo: Photo) -> str:
    known = photo.facts()
    taken = f"Taken {known['Taken']}" if photo.taken else f"From the visit of {known['Visit']}"
    finding = known["Finding"]
    return "\n".join(filter(None, [photo.document.title, finding, taken]))


def _picture(desk: Desk, photo: Photo, pixels: int, inches: float, caption: str = "") -> PagePart:
    try:
        image, width, height = page_image(desk, photo.document, 0, pixels)
    except Refused as refusal:
        return Text(f"{caption}\n{refusal}".strip(), is_note=True)
    return Picture(svg(width, height, image), photo.document.title, caption, inches)
