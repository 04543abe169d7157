"""The loaded map, and where each case is on it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import shapely
from msgspec import Struct
from sqlalchemy import delete, insert, select

from erosiondesk.geo import shapes
from erosiondesk.geo.drawing import Marker, Symbol
from erosiondesk.geo.place import MILE, Place
from erosiondesk.geo.shapes import Geometry, Shapes
from erosiondesk.law.status import ENDED, IN_FORCE, OPEN_APPLICATION, Status
from erosiondesk.office.core import keys, records
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import STOPPED, STOPPED_WITH_LOTS
from erosiondesk.office.mapping import layers
from erosiondesk.office.mapping.layers import LIMITS, PARCELS, Source
from erosiondesk.store import tables as t

_SYMBOLS = {
    **dict.fromkeys(OPEN_APPLICATION, Symbol.APPLIED),
    **dict.fromkeys((*IN_FORCE, Status.UNDER_DEVELOPER), Symbol.IN_FORCE),
    **dict.fromkeys((*ENDED, Status.STABILIZED), Symbol.FINISHED),
}


class Atlas(Struct, frozen=True, dict=True):
    """All the layers that are loaded, by name."""

    sources: Sequence[Source]
    layers: Mapping[str, Shapes]

    @cached_property
    def _parcels_by_key(self) -> dict[str, list[tuple[str, int]]]:
        found = defaultdict(list)
        if parcels := self.layers.get(PARCELS):
            for numbers in (parcels.names, parcels.aliases):
                for index, number in enumerate(numbers):
                    if number:
                        found[keys.key(number)].append((number, index))
        return found

    def pieces_of(self, numbers: Sequence[str]) -> set[int]:
        """The indexes of those parcels' shapes."""
        return {
            index
            for wanted in numbers
            for number, index in self._parcels_by_key.get(keys.key(wanted), ())
            if keys.is_same_parcel(wanted, number)
        }

    def land_of(self, numbers: Sequence[str]) -> Geometry:
        """None if none of those parcels is on the map."""
        pieces = sorted(self.pieces_of(numbers))
        return shapely.union_all(self.layers[PARCELS].geometries[pieces]) if pieces else None

    def parcel_at(self, place: Place) -> str:
        parcels = self.layers.get(PARCELS)
        found = parcels.tree.query(shapes.point(place), "intersects") if parcels else ()
        return next((parcels.names[n] for n in found if parcels and parcels.names[n]), "")

    def surroundings(self, *, by_parcels: bool) -> Geometry:
        """The village and a mile around it, or None if nothing shows where the village is."""
        village = self.layers.get(LIMITS) or (self.layers.get(PARCELS) if by_parcels else None)
        if not village:
            return None
        outline = shapely.multipoints(shapely.get_coordinates(shapely.envelope(village.geometries)))
        area = shapely.union_all(village.geometries) if LIMITS in self.layers else outline
        return shapes.widened(area.convex_hull, MILE)

    def source_of(self, layer: str) -> str:
        return "; ".join(str(each) for each in self.sources if each.layer == layer)


class MappedSite(Struct, frozen=True):
    """A case that has a place."""

    case_id: int
    number: str
    title: str
    status: Status
    is_stopped: bool
    place: Place
    #: Its parcels together, or else its pin.
    shape: Geometry
    is_pinned: bool

    @property
    def marker(self) -> Marker:
        symbol = Symbol.STOP_WORK if self.is_stopped else _SYMBOLS.get(self.status)
        return Marker(self.place, symbol or Symbol.NO_PERMIT, self.number)


_last_loaded = [Atlas([], {})]


def load(desk: Desk) -> Atlas:
    """The layers are read again only when they have changed."""
    if (found := layers.sources(desk)) != (atlas := _last_loaded[0]).sources:
        names = dict.fromkeys(each.layer for each in found)
        atlas = Atlas(found, {x: shapes.from_bytes(*layers.contents(desk, x)) for x in names})
        _last_loaded[0] = atlas
    return atlas


def sites(
    desk: Desk, case_ids: Collection[int] | None = None, *, with_finished: bool = True
) -> list[MappedSite]:
    """Those of the cases that have a place, the newest first. A pin comes before a parcel."""
    atlas, rows = load(desk), t.case_rows.c
    is_stopped = rows.case_id.in_(STOPPED_WITH_LOTS)
    query = (
        select(*rows["case_id", "number", "name", "address", "parcels", "status"])
        .add_columns(is_stopped.label("stop_work"), *t.map_pins.c["latitude", "longitude"])
        .outerjoin(t.map_pins, t.map_pins.c.case_id == rows.case_id)
        .where(t.case_row_on(desk.today))
        .order_by(rows.case_id.desc())
    )
    if case_ids is not None:
        query = query.where(rows.case_id.in_(case_ids))
    if not with_finished:
        finished = [each.value for each, symbol in _SYMBOLS.items() if symbol is Symbol.FINISHED]
        query = query.where(rows.status.not_in(finished) | rows.case_id.in_(STOPPED))
    with desk.read() as db:
        every = db.execute(query).all()
    found = []
    for row in every:
        land = atlas.land_of(row.parcels.split(", "))
        pin = None if row.latitude is None else Place(row.latitude, row.longitude)
        if pin or land is not None:
            place = pin or shapes.middle_of(land)
            title = records.title(row.number, row.name, row.address, row.parcels)
            shape = shapes.point(place) if land is None else land
            status = Status(row.status), bool(row.stop_work)
            found.append(
                MappedSite(row.case_id, row.number, title, *status, place, shape, bool(pin))
            )
    return found


def pin(desk: Desk, case_id: int, place: Place | None) -> None:
    """Pin a site by hand, or with None take its pin off."""

    def in_words(place: Place | None) -> dict[str, str]:
        return {"Pin": f"{place.latitude:.5f}, {place.longitude:.5f}"} if place else {}

    with desk.change("Pin a site on the map") as change:
        query = select(*t.map_pins.c["latitude", "longitude"]).filter_by(case_id=case_id)
        before = change.db.execute(query).first()
        change.db.execute(delete(t.map_pins).filter_by(case_id=case_id))
        if place:
            degrees = {"latitude": round(place.latitude, 6), "longitude": round(place.longitude, 6)}
            change.db.execute(insert(t.map_pins), {"case_id": case_id, **degrees})
        change.audit(case_id, in_words(Place(*before) if before else None), in_words(place))
