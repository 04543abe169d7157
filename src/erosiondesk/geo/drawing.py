"""Drawing a map as SVG. The window and the printed page show the same drawing."""

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from html import escape

import numpy as np
import shapely
from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.geo.place import MILE, Place
from erosiondesk.geo.shapes import Geometry, Shapes, middle_of

#: With more of a layer's shapes than this in view, they would only be a gray blur.
MAX_DRAWN = 12_000
_MAX_LABELS = 150
#: Qt cuts off a path that has more than 32,767 points.
_POINTS_IN_A_PATH = 5000
_PAPER, _INK = "#f7f6f0", "#1c282c"
_LETTER_WIDTH, _LINE_HEIGHT = 6.6, 13
#: From the bottom up: the fill of each layer's areas, and the style of its lines.
_STYLES = {
    "wetlands": ("#cfe5c8", 'stroke="#4d8a55" stroke-dasharray="2 2"'),
    "water": ("#bcdcf2", 'stroke="#3c83b8" stroke-width="2"'),
    "parcels": ("none", 'stroke="#b3b0a3"'),
    "roads": ("#dcd8cb", 'stroke="#8b8678" stroke-width="2"'),
    "limits": ("none", 'stroke="#7a4a8c" stroke-width="2" stroke-dasharray="9 4"'),
}
_CHOSEN = ("#fbe9a8", 'stroke="#7a5000" stroke-width="2"')
_LABELED = {"water": "#24608c", "roads": "#5c584c"}


class Symbol(Enum):
    """Each differs from the others in shape as well as in color."""

    STOP_WORK = ("Stop-work order", "#c22f21", "M-8-4l4-4 4 4 4-4 4 4-4 4 4 4-4 4-4-4-4 4-4-4 4-4z")
    IN_FORCE = ("Permit in force", "#2b7a3b", "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0z")
    APPLIED = ("Applied", "#1f6fb8", "M0-9l8 15h-16z")
    NO_PERMIT = ("No permit in force", "#d17a00", "M0-9l8 9-8 9-8-9z")
    FINISHED = ("Finished", "#7b8a90", "M-5-5h10v10h-10z")

    @property
    def label(self) -> str:
        return self.value[0]


class Marker(Struct, frozen=True):
    place: Place
    symbol: Symbol
    label: str


class View(Struct, frozen=True):
    """The part of the earth that a map shows. North is up."""

    center: Place
    feet_per_pixel: float
    width: int
    height: int

    def pixels(self, points: Geometry) -> Geometry:
        """Where on the map each pair of longitude and latitude is."""
        offsets = np.subtract(points, (self.center.longitude, self.center.latitude))
        scale = np.multiply(self.center.feet_per_degree, (1, -1)) / self.feet_per_pixel
        return offsets * scale + (self.width / 2, self.height / 2)

    def pixel_of(self, place: Place) -> tuple[float, float]:
        x, y = self.pixels((place.longitude, place.latitude))
        return float(x), float(y)

    def place_at(self, x: float, y: float) -> Place:
        scale = self.feet_per_pixel
        return self.center.moved((x - self.width / 2) * scale, (self.height / 2 - y) * scale)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        low, high = self.place_at(-5, self.height + 5), self.place_at(self.width + 5, -5)
        return low.longitude, low.latitude, high.longitude, high.latitude


def view_of(shapes: Geometry, width: int, height: int, margin_feet: float = 400) -> View:
    """The view that shows all of those shapes."""
    west, south, east, north = shapely.total_bounds(shapes).tolist()
    center = Place((south + north) / 2, (west + east) / 2)
    across, up = np.multiply((east - west, north - south), center.feet_per_degree).tolist()
    scale = max((across + 2 * margin_feet) / width, (up + 2 * margin_feet) / height)
    return View(center, scale, width, height)


def svg_of(
    view: View, layers: Mapping[str, Shapes], markers: Sequence[Marker], chosen: Geometry = None
) -> str:
    """`chosen` is a shape to highlight."""
    box = shapely.box(*view.bounds)
    parts = [f'<rect width="{view.width}" height="{view.height}" fill="{_PAPER}"/>']
    if chosen is not None:
        parts += _paths(view, np.array([chosen]), *_CHOSEN)
    placed = _in_view(view, markers)
    labels = [(x + 10, y + 4, marker.label, _INK) for x, y, marker in placed]
    notes = []
    for name in filter(layers.__contains__, _STYLES):
        layer, seen = layers[name], layers[name].tree.query(box)
        if len(seen) > MAX_DRAWN:
            notes.append(f"Zoom in to see the {name}.")
            continue
        parts += _paths(view, layer.geometries[seen], *_STYLES[name])
        if name in _LABELED:
            labels += _names(view, layer, seen, _LABELED[name])
    parts += _without_overlaps(view, labels, [(x - 7, x + 7, y + 4) for x, y, _ in placed])
    parts += [_symbol(x, y, marker.symbol) for x, y, marker in reversed(placed)]
    parts += _key(view, [x for x in Symbol if any(each[2].symbol is x for each in placed)], notes)
    size = f'viewBox="0 0 {view.width} {view.height}" font-family="Inter" font-size="11"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>'


def _in_view(view: View, markers: Sequence[Marker]) -> list[tuple[float, float, Marker]]:
    """The most pressing first. Sites at one place share a symbol, and a label of up to three."""
    by_place: dict[Place, list[Marker]] = {}
    for marker in sorted(markers, key=lambda each: [*Symbol].index(each.symbol)):
        by_place.setdefault(marker.place, []).append(marker)
    placed = (
        (*view.pixel_of(place), Marker(place, same[0].symbol, ", ".join(x.label for x in same[:3])))
        for place, same in by_place.items()
    )
    return [each for each in placed if 0 <= each[0] <= view.width and 0 <= each[1] <= view.height]


def _paths(view: View, geometries: Geometry, fill: str, style: str) -> Iterator[str]:
    on_paper = shapely.clip_by_rect(
        shapely.transform(geometries, view.pixels), -5, -5, view.width + 5, view.height + 5
    )
    pieces = shapely.get_parts(shapely.get_parts(on_paper))
    pieces = shapely.simplify(pieces, 0.3, preserve_topology=False)
    dimensions = shapely.get_dimensions(pieces)
    for kind, paint in ((2, fill), (1, "none")):
        own = pieces[dimensions == kind]
        batches = np.cumsum(shapely.get_num_coordinates(own)) // _POINTS_IN_A_PATH
        for batch in np.split(own, np.flatnonzero(np.diff(batches)) + 1):
            lines = shapely.get_rings(batch) if kind == 2 else batch
            points, owners = shapely.get_coordinates(lines, return_index=True)
            verbs = np.where(np.diff(owners, prepend=-1), "M", "L").tolist()
            steps = zip(verbs, points.tolist(), strict=True)
            if path := "".join(f"{verb}{x:.1f} {y:.1f}" for verb, (x, y) in steps):
                yield f'<path d="{path}" fill="{paint}" fill-rule="evenodd" {style}/>'


def _names(
    view: View, layer: Shapes, seen: Sequence[int], color: str
) -> Iterator[tuple[float, float, str, str]]:
    """Each name once, on a piece of its shape that is in view."""
    last = {layer.names[n]: n for n in seen if layer.names[n]}
    for name, n in list(last.items())[:_MAX_LABELS]:
        piece = shapely.clip_by_rect(layer.geometries[n], *view.bounds)
        if not piece.is_empty:
            halfway = (
                piece.interpolate(0.5, normalized=True)
                if piece.geom_type == "LineString"
                else piece
            )
            x, y = view.pixel_of(middle_of(halfway))
            yield x - len(name) * _LETTER_WIDTH / 2, y - 4, name, color


def _without_overlaps(
    view: View,
    labels: Sequence[tuple[float, float, str, str]],
    taken: list[tuple[float, float, float]],
) -> Iterator[str]:
    """A label that would cover a span in `taken` is tried above and below, and then left off."""
    for x, y, text, color in labels[:_MAX_LABELS]:
        width = len(text) * _LETTER_WIDTH
        for start, baseline in ((x, y), (x - width / 2, y - 15), (x - width / 2, y + 15)):
            left = max(2, min(start, view.width - width - 2))
            if text and all(
                abs(baseline - line) > _LINE_HEIGHT or left > high or left + width < low
                for low, high, line in taken
            ):
                taken.append((left, left + width, baseline))
                yield _box(left - 1, baseline - 10, width + 2, _LINE_HEIGHT)
                yield _text(left, baseline, text, color)
                break


def _key(view: View, symbols: Sequence[Symbol], notes: Sequence[str]) -> Iterator[str]:
    """The scale bar and what each symbol means, along the bottom."""
    most = view.feet_per_pixel * 100
    unit, word = (MILE, "mi") if most >= MILE else (1, "ft")
    power = 10 ** math.floor(math.log10(most / unit))
    length = max(step * power for step in (1, 2, 5) if step * power * unit <= most)
    bar, y = length * unit / view.feet_per_pixel, view.height - 8
    yield _box(0, view.height - 24, view.width, 24)
    yield f'<path d="M8 {y - 7}v6h{bar:.1f}v-6" fill="none" stroke="{_INK}" stroke-width="1.5"/>'
    scale = " ".join([f"{length:,g} {word} · North is up", *notes])
    yield _text(bar + 14, y, scale, _INK)
    x = bar + 36 + len(scale) * (_LETTER_WIDTH - 1)
    for symbol in symbols:
        yield _symbol(x, y - 4, symbol) + _text(x + 12, y, symbol.label, _INK)
        x += 28 + len(symbol.label) * (_LETTER_WIDTH - 1)


def _symbol(x: float, y: float, symbol: Symbol) -> str:
    _, color, path = symbol.value
    return f'<path transform="translate({x:.1f} {y:.1f})" d="{path}" fill="{color}" stroke="#fff"/>'


def _box(x: float, y: float, width: float, height: float) -> str:
    size = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {size} fill="{_PAPER}" fill-opacity="0.85"/>'


def _text(x: float, y: float, text: str, color: str) -> str:
    words = escape(" ".join(formatting.without_controls(text).split()))
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{color}">{words}</text>'
