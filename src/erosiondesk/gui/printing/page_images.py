"""A PDF or a picture as page images."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QImage, QImageReader

from erosiondesk.gui.printing.pdf_renderer import PdfRenderer
from erosiondesk.office.cases.documents import PICTURES

THUMBNAIL = 160
#: The longest side of a drawn page at any zoom, in pixels. It bounds the memory used.
_LONGEST_SIDE = 6000


def can_show(suffix: str) -> bool:
    return suffix == ".pdf" or suffix in PICTURES


class PageImages:
    """The pages of a PDF, or a picture as one page. A damaged file has no pages."""

    def __init__(self, source: bytes | Path, suffix: str) -> None:
        self._pdf = PdfRenderer(source) if suffix == ".pdf" else None
        self._picture = _read_picture(source) if suffix in PICTURES else QImage()

    def __len__(self) -> int:
        return self._pdf.page_count if self._pdf else int(not self._picture.isNull())

    def draw(self, number: int, width: int) -> QImage:
        """That page, `width` pixels wide. The image is null if the page is damaged."""
        if self._pdf is None:
            return self._picture.scaled(
                min(width, _LONGEST_SIDE),
                _LONGEST_SIDE,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
        return self._pdf.draw(number, width, _LONGEST_SIDE)

    def close(self) -> None:
        if self._pdf is not None:
            self._pdf.close()


def thumbnail(source: bytes | Path, suffix: str = "", width: int = THUMBNAIL) -> bytes | None:
    """The first page as a small PNG, or None if it cannot be drawn. Safe on any thread."""
    pages = PageImages(source, source.suffix.lower() if isinstance(source, Path) else suffix)
    image = pages.draw(0, width) if len(pages) else QImage()
    pages.close()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return bytes(buffer.data().data()) if image.save(buffer, "PNG") else None  # type: ignore[call-overload]


def _read_picture(source: bytes | Path) -> QImage:
    buffer = QBuffer()
    if isinstance(source, bytes):
        buffer.setData(source)
    reader = QImageReader(buffer) if isinstance(source, bytes) else QImageReader(str(source))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)  # Phones store photos sideways, with an EXIF rotation.
    image = reader.read()
    reader.setDevice(None)  # type: ignore[arg-type]
    return image
