"""What the map says about a site. It is only offered: nothing on the case is changed."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.geo import shapes
from erosiondesk.geo.place import MILE
from erosiondesk.office.cases import parcels
from erosiondesk.office.cases.parcels import Parcel
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.mapping.atlas import Atlas, MappedSite, load
from erosiondesk.office.mapping.layers import PARCELS, TITLES, WATER, WETLANDS
from erosiondesk.problems import Refused


class MapFact(Struct, frozen=True):
    label: str
    text: str
    source: str = ""
    is_warning: bool = False


def feet_to(atlas: Atlas, site: MappedSite, layer: str) -> float | None:
    """From the edge of its land to that layer's nearest shape, if one is within a mile."""
    found = atlas.layers[layer].near(site.shape, MILE) if layer in atlas.layers else []
    return found[0][0] if found else None


def measured(desk: Desk, numbers: Sequence[str], layer: str) -> tuple[Decimal, str]:
    """The feet from those parcels to that layer's nearest shape, and how that was found."""
    atlas = load(desk)
    if layer not in atlas.layers:
        raise Refused(
            f"The map has no {TITLES[layer].lower()}. Load them under Sites and rain, Map."
        )
    if (land := atlas.land_of(numbers)) is None:
        raise Refused("Enter a parcel number that is on the map first.")
    if not (found := atlas.layers[layer].near(land, MILE)):
        raise Refused(f"The map shows no {TITLES[layer].lower()} within a mile.")
    feet, nearest = found[0]
    return Decimal(round(feet)), (
        f"{atlas.layers[layer].names[nearest] or 'The nearest'} is {distance(feet)}, by "
        f"{atlas.source_of(layer)}. That is from the edge of the parcel, not of the work, and it "
        "is not a survey."
    )


def facts(atlas: Atlas, site: MappedSite, case: Case) -> Iterator[MapFact]:
    for layer, label in ((WATER, "Nearest water"), (WETLANDS, "Nearest wetland")):
        if layer not in atlas.layers:
            yield MapFact(label, f"Not known: no {TITLES[layer].lower()} are loaded.")
            continue
        names, found = atlas.layers[layer].names, atlas.layers[layer].near(site.shape, MILE)
        nearest = {names[n] or "Unnamed": feet for feet, n in reversed(found)}
        each = [
            f"{name}, {distance(nearest[name])}"
            for name in sorted(nearest, key=nearest.__getitem__)
        ]
        source = atlas.source_of(layer)
        yield MapFact(label, each[0] if each else "None is mapped within a mile.", source)
        if each[1:]:
            yield MapFact(f"{TITLES[layer]} within a mile", "; ".join(each), source)
    if site.shape.area:
        area = Decimal(round(shapes.square_feet(site.shape), -2))
        applied = case.site.disturbed_sq_ft
        text = f"About {formatting.number(area)} sq ft"
        if applied:
            text += f". The application gives {formatting.number(applied)} sq ft disturbed"
        is_over = bool(applied and applied > area * Decimal("1.02"))
        text += ", which is more." if is_over else "."
        yield MapFact("Area of its parcels", text, atlas.source_of(PARCELS), is_over)
    if absent := [number for number in case.details.parcels if not atlas.pieces_of([number])]:
        yield MapFact("Not on the map", formatting.listed(absent), is_warning=True)


def neighbors(desk: Desk, atlas: Atlas, site: MappedSite, case: Case, feet: int) -> list[Parcel]:
    """The other parcels within that distance of its land, the nearest first."""
    if PARCELS not in atlas.layers:
        return []
    layer, own = atlas.layers[PARCELS], atlas.pieces_of(case.details.parcels)
    numbers = (layer.names[n] for _, n in layer.near(site.shape, feet) if n not in own)
    return [
        parcels.by_number(desk, number) or Parcel(number, "", "", "")
        for number in dict.fromkeys(filter(None, numbers))
    ]


def distance(feet: float) -> str:
    return f"about {max(10, round(feet, -1)):,.0f} ft away" if feet else "on the site"
