"""Maps on paper, and the sites as a file for other map programs."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

import shapely
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.geo import drawing
from erosiondesk.geo.shapes import Shapes
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.mapping import atlas
from erosiondesk.office.mapping.atlas import MappedSite
from erosiondesk.problems import Refused
from erosiondesk.reports.output.printout import Picture

_WIDTH = 760
_NOT_A_SURVEY = "This is not a survey."


def location_map(desk: Desk, case_id: int, width: int = _WIDTH) -> Iterator[Picture]:
    """Nothing, if the case has no place."""
    for site in atlas.sites(desk, [case_id]):
        view = drawing.view_of(site.shape, width, width // 3 + 10, margin_feet=250)
        svg = drawing.svg_of(view, atlas.load(desk).layers, [site.marker], site.shape)
        yield Picture(svg, f"A map of {site.title}", f"Location of the site. {_NOT_A_SURVEY}")


def sites_map(
    desk: Desk, labels: Mapping[int, str], caption: str, height: int
) -> Iterator[Picture]:
    """A map of the cases that have those ids. Nothing, if none of them has a place."""
    if found := atlas.sites(desk, labels):
        view = drawing.view_of([each.shape for each in found], _WIDTH, height)
        markers = [replace(each.marker, label=labels[each.case_id]) for each in found]
        placed = {each.case_id for each in found}
        absent = formatting.listed(text for n, text in labels.items() if n not in placed)
        note = f" Not on the map: {absent}." * bool(absent)
        yield Picture(
            drawing.svg_of(view, atlas.load(desk).layers, markers), caption, caption + note
        )


def export_sites(desk: Desk, path: Path) -> int:
    """Write a point for each case that has a place, and return how many there are."""
    writers = {".geojson": _sites_as_geojson, ".kml": _sites_as_kml}
    if path.suffix.lower() not in writers:
        raise Refused(f"{path.name} must end in .geojson or .kml.")
    found = atlas.sites(desk)[::-1]
    write_atomically(path, writers[path.suffix.lower()](found))
    return len(found)


def layer_as_geojson(layer: Shapes) -> bytes:
    geometries = map(json.loads, shapely.to_geojson(layer.geometries))
    return _collection([({"name": x}, y) for x, y in zip(layer.names, geometries, strict=True)])


def _properties(site: MappedSite) -> dict[str, str]:
    """These names are public: other programs rely on them."""
    stopped = "yes" if site.is_stopped else "no"
    return {"case": site.number, "title": site.title, "status": site.status, "stop_work": stopped}


def _degrees(site: MappedSite) -> list[float]:
    return [round(site.place.longitude, 6), round(site.place.latitude, 6)]


def _sites_as_geojson(sites: Sequence[MappedSite]) -> bytes:
    return _collection(
        [(_properties(x), {"type": "Point", "coordinates": _degrees(x)}) for x in sites]
    )


def _collection(features: Collection[tuple[object, object]]) -> bytes:
    each = [{"type": "Feature", "properties": x, "geometry": y} for x, y in features]
    return json.dumps({"type": "FeatureCollection", "features": each}).encode()


def _sites_as_kml(sites: Sequence[MappedSite]) -> bytes:
    add = ElementTree.SubElement
    root = ElementTree.Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = add(root, "Document")
    for site in sites:
        mark = add(document, "Placemark")
        add(mark, "name").text = formatting.without_controls(site.number)
        data = add(mark, "ExtendedData")
        for name, text in _properties(site).items():
            add(add(data, "Data", name=name), "value").text = formatting.without_controls(text)
        add(add(mark, "Point"), "coordinates").text = ",".join(map(str, _degrees(site)))
    written: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return written
