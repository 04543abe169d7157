"""A page as square tiles, which are drawn when they are first needed and kept for a while."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage

from erosiondesk.gui.widgets import side_work
from erosiondesk.gui.widgets.images import to_qimage
from erosiondesk.pages.base import Pages, PixelRect
from erosiondesk.problems import Refused

#: A tile's scale in pixels to the point, and its pixels on the page at that scale.
Tile = tuple[float, PixelRect]
_SIDE = 512
#: Each is a mebibyte.
_KEPT = 40


class Tiles(QObject):
    """The tiles of one page, over a picture of all of it that shows until they are drawn."""

    arrived = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, pages: Pages, number: int) -> None:
        super().__init__(parent)
        self._pages = pages
        self._number = number
        self.page = pages.pages[number]
        self.outline = QRectF(0, 0, self.page.width, self.page.height)
        self._whole: tuple[float, QImage] | None = None
        self._drawn: dict[Tile, QImage] = {}
        self._is_waiting = False
        self._most = _KEPT

    def images(self, area: QRectF, scale: float, fitted: float) -> list[tuple[QRectF, QImage]]:
        """What there is to paint in that area, in order. What is missing is asked for.

        `fitted` is the scale at which the whole page is in view.
        """
        if self._whole is None:
            self._ask([(fitted, (0, 0, *self.page.pixels(fitted)))])
            return []
        whole_scale, whole = self._whole
        if scale <= whole_scale * 1.01:
            return [(self.outline, whole)]
        wanted = self._covering(area & self.outline, scale)
        self._most = max(_KEPT, len(wanted) * 3 // 2)
        ready = {tile: self._drawn.pop(tile) for tile in wanted if tile in self._drawn}
        self._drawn |= ready  # The most recently used go last.
        sharp = [(_place_of(tile), image) for tile, image in ready.items()]
        if len(ready) == len(wanted):
            return sharp
        self._ask([tile for tile in wanted if tile not in ready])
        coarser = sorted(tile for tile in self._drawn if tile[0] < scale)
        stand_ins = [(_place_of(tile), self._drawn[tile]) for tile in coarser]
        return [(self.outline, whole), *(x for x in stand_ins if x[0].intersects(area)), *sharp]

    def _covering(self, area: QRectF, scale: float) -> list[Tile]:
        """Scales go in steps, so that zooming a little reuses the same tiles."""
        scale = 2 ** (math.ceil(2 * math.log2(scale)) / 2)
        width, height = self.page.pixels(scale)

        def starts(low: float, high: float, most: int) -> range:
            return range(int(low * scale) // _SIDE * _SIDE, min(int(high * scale) + 1, most), _SIDE)

        return [
            (scale, (x, y, min(x + _SIDE, width), min(y + _SIDE, height)))
            for y in starts(area.top(), area.bottom(), height)
            for x in starts(area.left(), area.right(), width)
        ]

    def _ask(self, tiles: Sequence[Tile]) -> None:
        """One request is out at a time, so that tiles which were panned past are never drawn."""
        if not self._is_waiting:
            self._is_waiting = True
            work = partial(_draw, self._pages, self._number, tiles)
            side_work.submit(self, work, self._keep, self._refuse)

    def _keep(self, drawn: dict[Tile, QImage]) -> None:
        self._is_waiting = False
        if self._whole is None:
            (scale, _), image = drawn.popitem()
            self._whole = scale, image
        self._drawn = dict([*self._drawn.items(), *drawn.items()][-self._most :])
        self.arrived.emit()

    def _refuse(self, refusal: Refused) -> None:
        self.failed.emit(str(refusal))


def _place_of(tile: Tile) -> QRectF:
    scale, (left, top, right, bottom) = tile
    return QRectF(left / scale, top / scale, (right - left) / scale, (bottom - top) / scale)


def _draw(pages: Pages, number: int, tiles: Sequence[Tile]) -> dict[Tile, QImage]:
    """Draw them in one pass, since a scan is decoded from its top each time."""
    lefts, tops, rights, bottoms = zip(*(pixels for _, pixels in tiles), strict=True)
    x, y = min(lefts), min(tops)
    image = pages.draw(number, tiles[0][0], (x, y, max(rights), max(bottoms)))
    return {
        (scale, (left, top, right, bottom)): to_qimage(
            image.crop((left - x, top - y, right - x, bottom - y))
        )
        for scale, (left, top, right, bottom) in tiles
    }
