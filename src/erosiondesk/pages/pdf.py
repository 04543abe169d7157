"""The pages of a PDF. This is the only module that calls PDFium.

PDFium crashes the process if two threads are inside it at once, even for different files. So every
call holds one lock, and every PDFium object is closed before that lock is released or by a
finalizer that takes it.
"""

import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ctypes import c_int
from itertools import islice
from typing import Any

import pypdfium2
from PIL.Image import Image
from pypdfium2 import raw

from erosiondesk.pages.base import (
    MAX_PIXELS,
    Page,
    Pages,
    PixelRect,
    Rect,
    Source,
    Unreadable,
    check_page_count,
)

_pdfium_lock = threading.RLock()
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
#: PDFium decodes JPEG 2000 all at once, with about 12 bytes for each pixel.
_MAX_JPX_PIXELS = 20_000_000
#: A scan has a few objects, and they come first. A drawing has too many to go through.
_OBJECTS_CHECKED = 200
_MAX_MATCHES = 500
_FLAGS = raw.FPDF_ANNOT | raw.FPDF_RENDER_LIMITEDIMAGECACHE


class PdfPages(Pages):
    """An open PDF, usable from any thread."""

    def __init__(self, source: Source) -> None:
        #: The last page used stays loaded, since parsing a drawing takes longer than drawing it.
        self._loaded: dict[int, Any] = {}
        with _in_pdfium():
            self._document = document = pypdfium2.PdfDocument(source)
            self._close = weakref.finalize(self, _close, document, self._loaded)
            check_page_count(len(document))
            document.init_forms()  # Without this, what was typed into a form is not drawn.
            if document.formenv:
                raw.FPDF_SetFormFieldHighlightAlpha(document.formenv, 0)
            self.pages = [
                Page(document.get_page_label(n) or str(n + 1), *document.get_page_size(n))
                for n in range(len(document))
            ]

    def draw(self, number: int, scale: float, part: PixelRect | None = None) -> Image:
        whole = self.pages[number].pixels(scale)
        left, top, right, bottom = part or (0, 0, *whole)
        with _in_pdfium():
            page = self._page(number)
            size = right - left, bottom - top
            with closing(pypdfium2.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGRx)) as bitmap:
                bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
                placed = bitmap, page, -left, -top, *whole, 0, _FLAGS
                raw.FPDF_RenderPageBitmap(*placed)
                if self._document.formenv:
                    raw.FPDF_FFLDraw(self._document.formenv, *placed)
                image: Image = bitmap.to_pil().convert("RGB")
                return image

    def find(self, number: int, text: str) -> list[Rect] | None:
        with _in_pdfium(), closing(self._page(number).get_textpage()) as words:
            if not words.count_chars():
                return None
            with closing(words.search(text)) as search:
                matches = list(islice(iter(search.get_next, None), _MAX_MATCHES))
            return [
                self._around(number, [words.get_charbox(start + n) for n in range(length)])
                for start, length in matches
            ]

    def text(self, number: int) -> str:
        with _in_pdfium(), closing(self._page(number).get_textpage()) as words:
            return str(words.get_text_bounded())

    @property
    def has_fields(self) -> bool:
        return bool(self._document.formenv)

    def close(self) -> None:
        self._close()

    def _page(self, number: int) -> Any:
        if number not in self._loaded:
            _unload(self._loaded)
            self._loaded[number] = self._document[number]
        page = self._loaded[number]
        for each in islice(page.get_objects(), _OBJECTS_CHECKED):
            if isinstance(each, pypdfium2.PdfImage):
                width, height = each.get_px_size()
                is_jpx = "JPXDecode" in each.get_filters()
                if width * height > (_MAX_JPX_PIXELS if is_jpx else MAX_PIXELS):
                    raise Unreadable.too_large(width, height)
        return page

    def _around(self, number: int, boxes: list[Rect]) -> Rect:
        """The outline of boxes in the PDF's own coordinates, which may be rotated or cropped."""
        precision = 16
        size = self.pages[number].pixels(precision)
        xs, ys = [], []
        for corner in (corner for box in boxes for corner in (box[:2], box[2:])):
            x, y = c_int(), c_int()
            raw.FPDF_PageToDevice(self._loaded[number], 0, 0, *size, 0, *corner, x, y)
            xs.append(x.value / precision)
            ys.append(y.value / precision)
        return min(xs), min(ys), max(xs), max(ys)


@contextmanager
def _in_pdfium() -> Iterator[None]:
    with _pdfium_lock:
        try:
            yield
        except pypdfium2.PdfiumError as error:
            is_locked = error.err_code in _LOCKED
            raise (Unreadable("is locked with a password") if is_locked else Unreadable()) from None


def _unload(pages: dict[int, Any]) -> None:
    while pages:
        pages.popitem()[1].close()


def _close(document: Any, loaded: dict[int, Any]) -> None:
    with _pdfium_lock:
        _unload(loaded)
        document.close()
