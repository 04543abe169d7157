"""A page of a stored document, as a picture that a printout can hold."""

from base64 import b64encode
from io import BytesIO

from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import documents
from erosiondesk.office.documents.documents import Document

_KEPT = 40
#: A letter's preview is laid out again after each edit. The keys hold the files' hashes.
_recent: dict[tuple[str, int, int], tuple[str, float, float]] = {}


def page_image(
    desk: Desk, document: Document, number: int, pixels: int
) -> tuple[str, float, float]:
    """An SVG element with the page, and its width and height in points. Raises `Unreadable`.

    It is a new JPEG with no EXIF data, at most `pixels` on a side.
    """
    key = document.sha256, number, pixels
    if key not in _recent:
        with documents.opened(desk, document) as pages:
            page, jpeg = pages.pages[number], BytesIO()
            pages.draw_to_fit(number, pixels, pixels).save(jpeg, "JPEG", quality=80)
        source = f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"
        size = f'width="{page.width}" height="{page.height}" preserveAspectRatio="none"'
        if len(_recent) >= _KEPT:
            _recent.clear()
        _recent[key] = f'<image {size} href="{source}"/>', page.width, page.height
    return _recent[key]


def svg(width: float, height: float, *elements: str) -> str:
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
    return f"{opening}{''.join(elements)}</svg>"
