"""A small village, laid out in feet from its corner, as map files and phone photos."""

import json

import pyproj

from erosiondesk.spreadsheets import map_importing
from erosiondesk.spreadsheets.map_importing import MapJob
from tests.drawings import photo

#: Feet from the corner to degrees, by a projection that the program does not use.
_TO_DEGREES = pyproj.Transformer.from_crs(
    "+proj=aeqd +lat_0=42.76 +lon_0=-88.21 +units=ft +datum=WGS84", 4326, always_xy=True
)


def degrees(x, y):
    return list(_TO_DEGREES.transform(x, y))


def lot(x, y=0, size=200):
    corners = [(x, y), (x + size, y), (x + size, y + size), (x, y + size), (x, y)]
    return {"type": "Polygon", "coordinates": [[degrees(*each) for each in corners]]}


def line(*points):
    return {"type": "LineString", "coordinates": [degrees(*each) for each in points]}


def geojson(path, *features, **more):
    each = [{"type": "Feature", "geometry": shape, "properties": row} for shape, row in features]
    path.write_text(json.dumps({"type": "FeatureCollection", **more, "features": each}))
    return path


def parcels(folder):
    """Ten 200 ft lots in a row, 101-0 to 101-9, and a street. The last two are in the town."""
    lots = [
        (
            lot(200 * n),
            {
                "PARCELID": f"101-{n}",
                "OWNERNME1": f"Owner {'ABCDEFGHIJ'[n]}",
                "PSTLADRESS": f"PO Box {n + 1}, Testing, WI 00000",
                "SITEADRESS": f"{n + 1} Elm St",
                "PLACENAME": "VILLAGE OF TESTING" if n < 8 else "TOWN OF TESTING",
            },
        )
        for n in range(10)
    ]
    street = lot(0, -200), lots[0][1] | {"PARCELID": "ROW"}
    return geojson(folder / "parcels.geojson", *lots, street)


def waters(folder):
    """A creek 250 ft west of the first lot, a river 3,000 ft north, and a lake far away."""
    return geojson(
        folder / "waters.geojson",
        (line((-250, -90_000), (-250, 0), (-250, 900)), {"GNIS_NAME": "Mud <Creek>"}),
        (line((-500, 3200), (2500, 3200)), {"GNIS_NAME": "Fox River"}),
        (lot(60_000), {"GNIS_NAME": "Far Lake"}),
    )


def load_village(desk, folder):
    for layer, path in (("parcels", parcels(folder)), ("water", waters(folder))):
        map_importing.load(desk, MapJob(path, layer))


def phone_photo(path, when, at=None, year=2027):
    """`when` is a time on June 9."""
    longitude, latitude = degrees(*at) if at else (0, 0)
    gps = at and ("N", (latitude, 0, 0), "W", (-longitude, 0, 0))
    return photo(path, f"{year}:06:09 {when}:00", gps)
