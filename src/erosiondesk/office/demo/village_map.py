"""The demo's map: a made-up village, which its coordinates put in the middle of Lake Michigan."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np
import shapely

from erosiondesk.geo.place import Place
from erosiondesk.geo.shapes import Geometry, Shapes
from erosiondesk.office.cases import cases, parcels
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.mapping import layers

_CORNER = Place(43.5, -87.2)
_LOT, _DEPTH, _ROAD = 300, 360, 66
_ACROSS, _BLOCK = 14, 2 * _DEPTH + _ROAD
_STREETS = ("Sample St", "Whimsy Way", "Example Ave", "Pretend Rd", "Fiction Ln", "Fable Dr")


def load_map(desk: Desk) -> None:
    every = (cases.get(desk, case_id) for case_id in cases.all_numbers(desk))
    sites = list(dict.fromkeys(case.details.parcels for case in every))
    Random(1).shuffle(sites)
    listed = [str(cells[0]) for _, cells in parcels.listing(desk).rows()]
    numbers = list(dict.fromkeys([*sorted(listed), *(number for site in sites for number in site)]))
    blocks = -(-len(numbers) // (2 * _ACROSS))
    numbers += [f"000-07-22-{n:03}-000" for n in range(len(numbers), blocks * 2 * _ACROSS)]
    width, height = _ACROSS * _LOT, blocks * _BLOCK
    lots = []
    for n in range(len(numbers)):
        row, column = divmod(n, _ACROSS)
        x, y = column * _LOT, row // 2 * _BLOCK + _ROAD / 2 + row % 2 * _DEPTH
        lots.append(shapely.box(x, y, x + _LOT, y + _DEPTH))
    roads = [shapely.LineString([(0, n * _BLOCK), (width, n * _BLOCK)]) for n in range(blocks + 1)]
    bends = [(2600 + 260 * math.sin(y / 330) + y / 4, y) for y in range(-600, height + 600, 60)]
    for layer, names, drawn in (
        ("parcels", numbers, lots),
        ("roads", [_STREETS[n % len(_STREETS)] for n in range(len(roads))], roads),
        ("water", ["Sample Creek"], [shapely.LineString(bends)]),
        ("wetlands", ["Example Marsh"], [shapely.LineString(bends[14:22]).buffer(170)]),
        ("limits", [""], [shapely.box(-200, -200, width + 200, height + 200)]),
    ):
        shapes = Shapes(_on_the_earth(drawn), names, [""] * len(names))
        layers.save(desk, layer, f"Made-up {layer}.gpkg", shapes.to_bytes(), len(shapes))


def _on_the_earth(drawn: Sequence[Geometry]) -> Geometry:
    corner = _CORNER.longitude, _CORNER.latitude
    return shapely.transform(np.array(drawn), lambda feet: feet / _CORNER.feet_per_degree + corner)
