"""Named shapes, and measuring among them in feet. Importing this module loads shapely."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
import shapely
from msgspec import Struct

from erosiondesk.geo.place import Place

#: One of shapely's geometries, or an array of them.
Geometry = Any


class Shapes(Struct, frozen=True, dict=True):
    """A layer's shapes, each with its name, which may be blank."""

    geometries: Geometry
    names: Sequence[str]
    #: A parcel's other number, if its county has two.
    aliases: Sequence[str]

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def tree(self) -> Any:
        return shapely.STRtree(self.geometries)

    def to_bytes(self) -> bytes:
        """MessagePack of three lists: the shapes as WKB, their names, and their aliases."""
        wkb = shapely.to_wkb(self.geometries, byte_order=1).tolist()
        return msgspec.msgpack.encode((wkb, self.names, self.aliases))

    def only(self, indexes: Sequence[int]) -> "Shapes":
        texts = ([each[n] for n in indexes] for each in (self.names, self.aliases))
        return Shapes(self.geometries[list(indexes)], *texts)

    def clipped_to(self, area: Geometry) -> "Shapes":
        inside = self.only(sorted(self.tree.query(area, "intersects")))
        return Shapes(shapely.intersection(inside.geometries, area), inside.names, inside.aliases)

    def near(self, shape: Geometry, feet: float) -> list[tuple[float, int]]:
        """The distance and index of each shape within that many feet, the nearest first."""
        origin = middle_of(shape)
        found = self.tree.query(widened(shape.envelope, feet + 1))
        distances = shapely.distance(
            in_feet(shape, origin), in_feet(self.geometries[found], origin)
        )
        pairs = zip(distances.tolist(), found.tolist(), strict=True)
        return sorted(pair for pair in pairs if pair[0] <= feet)


def from_bytes(*parts: bytes) -> Shapes:
    """The shapes of all the parts together."""
    lists = [msgspec.msgpack.decode(each) for each in parts]
    wkb, names, aliases = ([item for each in lists for item in each[n]] for n in range(3))
    return Shapes(shapely.from_wkb(np.array(wkb, dtype=object)), names, aliases)


def point(place: Place) -> Geometry:
    return shapely.Point(place.longitude, place.latitude)


def middle_of(shape: Geometry) -> Place:
    """A place that is inside the shape, even if that is L-shaped or in several pieces."""
    inside = shape.representative_point()
    return Place(inside.y, inside.x)


def in_feet(shape: Geometry, origin: Place) -> Geometry:
    start = origin.longitude, origin.latitude
    return shapely.transform(shape, lambda points: (points - start) * origin.feet_per_degree)


def widened(shape: Geometry, feet: float) -> Geometry:
    origin = middle_of(shape)
    start = origin.longitude, origin.latitude
    wider = in_feet(shape, origin).buffer(feet)
    return shapely.transform(wider, lambda points: points / origin.feet_per_degree + start)


def square_feet(shape: Geometry) -> float:
    return float(in_feet(shape, middle_of(shape)).area)
