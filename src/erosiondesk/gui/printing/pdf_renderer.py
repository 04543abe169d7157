"""Drawing the pages of a PDF. This is the only module that calls PDFium.

PDFium crashes the process if two threads are inside it at once, even for different files. So every
call holds one lock, and every PDFium object is closed before that lock is released or by a
finalizer that takes it.
"""

import threading
import weakref
from contextlib import closing
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage

_pdfium_lock = threading.RLock()


class PdfRenderer:
    """An open PDF, usable from any thread. A damaged or password-protected file has no pages."""

    def __init__(self, source: bytes | Path) -> None:
        import pypdfium2

        with _pdfium_lock:
            try:
                self._document = pypdfium2.PdfDocument(source)
                self.page_count: int = len(self._document)
            except pypdfium2.PdfiumError:
                self._document = None
                self.page_count = 0
        self.close = weakref.finalize(self, _close, self._document)

    def draw(self, number: int, width: int, longest_side: int) -> QImage:
        """That page, `width` pixels wide. The image is null if the page is damaged."""
        import pypdfium2

        with _pdfium_lock:
            try:
                with closing(self._document[number]) as page:
                    scale = min(width / page.get_width(), longest_side / max(page.get_size()))
                    return _render(page, scale)
            except (pypdfium2.PdfiumError, ValueError, ZeroDivisionError):
                return QImage()


def _render(page: Any, scale: float) -> QImage:
    with closing(page.render(scale=scale, rev_byteorder=True, prefer_bgrx=True)) as bitmap:
        pixels = bytes(bitmap.buffer)
        size = bitmap.width, bitmap.height, bitmap.stride
    return QImage(pixels, *size, QImage.Format.Format_RGBX8888).copy()


def _close(document: Any) -> None:
    if document is not None:
        with _pdfium_lock:
            document.close()
