"""Two revisions of a sheet, one over the other."""

from PIL import Image, ImageChops

from erosiondesk.pages.base import Pages, PixelRect

LEGEND = "Red is only on {other}, and blue only on this sheet. What has not changed is gray."
#: How dark the lines that both sheets share are drawn, out of 255.
_SHARED_INK = 130


class Overlay(Pages):
    """The pages of one file, each drawn over one page of another that is scaled to its width."""

    def __init__(self, own: Pages, other: Pages, other_number: int) -> None:
        self.pages = own.pages
        self._own = own
        self._other = other
        self._other_number = other_number

    def draw(self, number: int, scale: float, part: PixelRect | None = None) -> Image.Image:
        own = self._own.draw(number, scale, part).convert("L")
        left, top, right, bottom = part or (0, 0, *own.size)
        other_page = self._other.pages[self._other_number]
        other_scale = scale * self.pages[number].width / other_page.width
        width, height = other_page.pixels(other_scale)
        other = Image.new("L", own.size, "white")
        if left < width and top < height:
            shared_part = left, top, min(right, width), min(bottom, height)
            other.paste(self._other.draw(self._other_number, other_scale, shared_part))
        fading = ImageChops.lighter(own, other).point(
            [(255 - level) * (255 - _SHARED_INK) // 255 for level in range(256)]
        )
        bands = own, ImageChops.darker(own, other), other
        return Image.merge("RGB", [ImageChops.add(band, fading) for band in bands])

    def close(self) -> None:
        """Whoever opened the two files closes them."""
