"""The pages of a photo or a scan. libvips decodes a strip at a time, to spare memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import pyvips
from PIL import ExifTags, Image, ImageOps

from erosiondesk.pages.base import (
    MAX_PIXELS,
    Page,
    Pages,
    PixelRect,
    Source,
    Unreadable,
    check_page_count,
)

pyvips.cache_set_max(0)  # Its cache would keep files open.
pyvips.block_untrusted_set(True)

#: For a picture that must be decoded whole. This is 50 million pixels in color.
_MAX_WHOLE_SAMPLES = 150_000_000
_STREAMED = ("jpegload", "pngload", "tiffload")
#: Cameras and screens record 72 or 96 dpi, which says nothing about any paper.
_LOWEST_SCAN_DPI = 97
_MM_PER_INCH = 25.4


class PicturePages(Pages):
    """A picture. Only a TIFF can have more than one page."""

    def __init__(self, source: Source) -> None:
        self._source = source
        #: As EXIF numbers them. Those above 4 are stored on their side.
        self._orientations: dict[int, int] = {}
        with _in_vips():
            first = pyvips.Image.new_from_source(self._open(), "")
            self._is_tiff = first.get("vips-loader").startswith("tiffload")
            count = first.get_n_pages() if self._is_tiff else 1
            check_page_count(count)
            self.pages = [self._describe(number) for number in range(count)]

    def draw(self, number: int, scale: float, part: PixelRect | None = None) -> Image.Image:
        """The part is cut from the picture as it is stored, and only then turned upright."""
        width, height = self.pages[number].pixels(scale)
        left, top, right, bottom = part or (0, 0, width, height)
        orientation = self._orientations[number]
        if orientation in (2, 3, 6, 7):
            left, right = width - right, width - left
        if orientation in (3, 4, 7, 8):
            top, bottom = height - bottom, height - top
        if orientation > 4:
            width, height, left, top, right, bottom = height, width, top, left, bottom, right
        options = {"size": "force", "no_rotate": True, "option_string": self._options(number)}
        with _in_vips():
            scaled = pyvips.Image.thumbnail_source(self._open(), width, height=height, **options)
            image = scaled.crop(left, top, right - left, bottom - top).colourspace("srgb")
            if image.hasalpha():
                image = image.flatten(background=255)
            pixels = image.cast("uchar").write_to_memory()
        drawn = Image.frombytes("RGB", (image.width, image.height), pixels)
        drawn.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(drawn, in_place=True)
        return drawn

    def close(self) -> None:
        """Nothing is kept open."""

    def _open(self) -> Any:
        if isinstance(self._source, bytes):
            return pyvips.Source.new_from_memory(self._source)
        return pyvips.Source.new_from_file(str(self._source))

    def _options(self, number: int) -> str:
        return f"fail_on=truncated,page={number}" if self._is_tiff else "fail_on=truncated"

    def _describe(self, number: int) -> Page:
        image = pyvips.Image.new_from_source(self._open(), self._options(number))
        orientation = image.get("orientation") if image.get_typeof("orientation") else 1
        self._orientations[number] = orientation
        is_streamed = image.get("vips-loader").startswith(_STREAMED) and not image.get_typeof(
            "interlaced"
        )
        if image.width * image.height > (
            MAX_PIXELS if is_streamed else _MAX_WHOLE_SAMPLES // image.bands
        ):
            raise Unreadable.too_large(image.width, image.height)
        dpi = [round(each * _MM_PER_INCH) for each in (image.xres, image.yres)]
        is_scan = min(dpi) >= _LOWEST_SCAN_DPI
        across, down = dpi if is_scan else (_LOWEST_SCAN_DPI,) * 2
        size = image.width * 72 / across, image.height * 72 / down
        width, height = size[::-1] if orientation > 4 else size
        return Page(str(number + 1), width, height, is_scan)


def as_tiff(source: Source) -> bytes:
    """Convert a picture of a kind that Pillow reads and libvips does not."""
    try:
        with Image.open(BytesIO(source) if isinstance(source, bytes) else source) as image:
            if image.width * image.height * 4 > _MAX_WHOLE_SAMPLES:
                raise Unreadable.too_large(*image.size)
            ImageOps.exif_transpose(image, in_place=True)
            converted = BytesIO()
            image.save(
                converted, "TIFF", compression="tiff_lzw", dpi=image.info.get("dpi", (72, 72))
            )
            return converted.getvalue()
    except Image.DecompressionBombError:
        raise Unreadable("is too large") from None
    except (OSError, ValueError, EOFError, SyntaxError):
        raise Unreadable() from None


@contextmanager
def _in_vips() -> Iterator[None]:
    try:
        yield
    except pyvips.Error:
        raise Unreadable() from None
