"""The map's layers as the office stores them. This module loads no geometry."""

import re
from collections.abc import Iterable
from datetime import date

from msgspec import Struct
from sqlalchemy import delete, insert, select

from erosiondesk import formatting
from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t
from erosiondesk.store.chunks import hash_of

PARCELS, WATER, WETLANDS, LIMITS = "parcels", "water", "wetlands", "limits"
TITLES = {
    PARCELS: "Parcels",
    WATER: "Waters",
    WETLANDS: "Wetlands",
    "roads": "Roads",
    LIMITS: "Municipal limits",
}
#: A new file replaces one of these. The others add up, since streams and lakes come apart.
_OF_ONE_FILE = (PARCELS, LIMITS)
#: The words that suggest each layer, in the name of a file or of a layer in one.
_LAYER_WORDS = {
    PARCELS: "parcel",
    WATER: "water|stream|creek|river|lake|flowline|hydro",
    WETLANDS: "wetland",
    "roads": "road|street|centerline",
    LIMITS: "limit|bound|munic",
}
_LAYERS = t.map_layers.c


class Source(Struct, frozen=True):
    """A file that was loaded into a layer."""

    layer: str
    source: str
    loaded_on: date
    shape_count: int
    sha256: str

    def __str__(self) -> str:
        return f"{self.source}, loaded {formatting.short_date(self.loaded_on)}"


def sources(desk: Desk) -> list[Source]:
    query = select(*_LAYERS[Source.__struct_fields__]).order_by(_LAYERS.layer, _LAYERS.source)
    with desk.read() as db:
        return [Source(*row) for row in db.execute(query)]


def suggested_by(name: str) -> list[str]:
    return [layer for layer, words in _LAYER_WORDS.items() if re.search(words, name.lower())]


def replaced(known: Iterable[Source], layer: str, source: str) -> list[Source]:
    """What a new file would take the place of."""
    return [x for x in known if x.layer == layer and (layer in _OF_ONE_FILE or x.source == source)]


def contents(desk: Desk, layer: str) -> list[bytes]:
    query = select(_LAYERS.shapes).filter_by(layer=layer).order_by(_LAYERS.source)
    with desk.read() as db:
        return list(db.scalars(query))


def save(desk: Desk, layer: str, source: str, shapes: bytes, count: int) -> bool:
    """Returns False if the layer already has exactly those shapes."""
    sha256 = hash_of([shapes])
    with desk.change("Load a map layer") as change:
        change.require_clerk("load a map layer")
        known = [each for each in sources(desk) if each.layer == layer]
        if any(each.sha256 == sha256 for each in known):
            return False
        for each in replaced(known, layer, source):
            remove(desk, each)
        row = {"layer": layer, "source": source, "loaded_on": change.today, "shape_count": count}
        change.db.execute(insert(t.map_layers), row | {"sha256": sha256, "shapes": shapes})
        change.audit(
            None, {}, {TITLES[layer]: f"{formatting.counted(count, 'shape')} from {source}"}
        )
    return True


def remove(desk: Desk, source: Source) -> None:
    with desk.change("Remove a map layer") as change:
        change.require_clerk("remove a map layer")
        change.db.execute(delete(t.map_layers).filter_by(layer=source.layer, source=source.source))
        change.audit(None, {TITLES[source.layer]: str(source)}, {})
