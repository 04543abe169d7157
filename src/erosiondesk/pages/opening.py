"""Opening a file as pages, by its kind."""

from contextlib import closing
from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from erosiondesk.pages.base import Pages, Source

HEIC = (".heic", ".heif")
PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", *HEIC)
_VIDEOS = (".mp4", ".mov")
THUMBNAIL_PIXELS = 160


def has_pages(suffix: str) -> bool:
    return suffix == ".pdf" or suffix in PICTURES


def open_pages(source: "Source", suffix: str) -> "Pages":
    """Open a PDF or a picture. Raises `Unreadable` with the reason if it cannot be shown."""
    if suffix == ".pdf":
        from erosiondesk.pages.pdf import PdfPages

        return PdfPages(source)
    from erosiondesk.pages.base import Unreadable
    from erosiondesk.pages.pictures import PicturePages, as_tiff

    if suffix not in PICTURES:
        raise Unreadable("is a video" if suffix in _VIDEOS else "is not a picture")
    if suffix in HEIC:
        _load_heic_reader()
    return PicturePages(as_tiff(source) if suffix in (".bmp", *HEIC) else source)


def thumbnail(source: "Source", suffix: str, pixels: int = THUMBNAIL_PIXELS) -> bytes:
    """The first page as a small PNG. Raises `Unreadable`."""
    with closing(open_pages(source, suffix)) as pages:
        png = BytesIO()
        pages.draw_to_fit(0, pixels, pixels).save(png, "PNG")
        return png.getvalue()


def _load_heic_reader() -> None:
    """The reader is an optional extra, because its license is the GPL."""
    from erosiondesk.pages.base import Unreadable

    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise Unreadable("is a HEIC photo, which needs another program") from None
    register_heif_opener()
