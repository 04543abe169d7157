"""Loading map files, and exporting the sites, through the command line."""

import json
import zipfile
from contextlib import nullcontext

import numpy as np
import pyogrio
import pyproj
import pytest
import shapely

from erosiondesk.cli.main import main
from erosiondesk.geo import files
from erosiondesk.geo.place import Place
from erosiondesk.office.cases import parcels
from erosiondesk.office.mapping import atlas, layers
from erosiondesk.reports.handover import write_handover
from tests import maps
from tests.drawings import saved
from tests.offices import apply, dump


@pytest.fixture
def run(desk, capsys, monkeypatch):
    monkeypatch.setattr("erosiondesk.cli.mapping.open_desk", lambda args: nullcontext(desk))

    def command(*words):
        code = main([*map(str, words), "--db", "x"])
        out, err = capsys.readouterr()
        return err if code else out

    return command


@pytest.fixture
def load(run):
    def command(path, layer="parcels", *flags):
        said = run("import", "map", path, "--layer", layer, "--json", *flags)
        return json.loads(said) if said.startswith("{") else said

    return command


def written(path, driver, epsg, *, says_so=True, **options):
    """One lot, 101-0, in that coordinate system."""
    to_system = pyproj.Transformer.from_crs(4326, epsg, always_xy=True)
    lot = shapely.from_geojson(json.dumps(maps.lot(0)))
    wkb = shapely.to_wkb([shapely.transform(lot, to_system.transform, interleaved=False)])
    columns = [np.array([text], dtype=object) for text in ("101-0", "Zoë Núñez")]
    about = {"driver": driver, "geometry_type": "Polygon", "crs": f"EPSG:{epsg}"}
    pyogrio.raw.write(path, wkb, columns, ["PARCELID", "OWNER"], **about, **options)
    if not says_so:
        path.with_suffix(".prj").unlink()
    return path


def zipped(folder):
    path = folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in folder.rglob("*"):
            archive.write(each, each.relative_to(folder.parent))
    return path


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("name", "driver", "epsg"),
    [
        ("a.shp", "ESRI Shapefile", 3071),
        ("a.gdb", "OpenFileGDB", 2289),
        ("a.gpkg", "GPKG", 3857),
        ("a.geojson", "GeoJSON", 4326),
        ("a.kml", "LIBKML", 4326),
    ],
)
def test_every_format_puts_a_site_in_one_place(
    desk, load, run, tmp_path, name, driver, epsg, is_zipped
):
    (folder := tmp_path / "County map").mkdir()
    path = written(folder / name, driver, epsg)
    assert load(zipped(folder) if is_zipped else path)["added"] == 1
    assert parcels.by_number(desk, "101-0").owner == "Zoë Núñez"
    apply(desk, parcels=("101-0",))
    apply(desk, parcels=("999-9",))
    run("export", "sites", "--out", tmp_path / "sites.geojson")
    [site] = json.loads((tmp_path / "sites.geojson").read_text())["features"]
    assert site["properties"]["case"] == "EC-2027-001"
    assert site["geometry"]["coordinates"] == pytest.approx(maps.degrees(100, 100), abs=3e-5)


def test_a_pinned_site_is_exported_as_kml_with_its_text_intact(desk, run, tmp_path):
    atlas.pin(desk, apply(desk, address="<b>1 & 2</b> Elm"), Place(42.5, -88.25))
    run("export", "sites", "--out", tmp_path / "sites.kml")
    with files.opened(tmp_path / "sites.kml") as [layer]:
        found = files.read(layer)
    row = dict(zip(*found.rows, strict=True))
    assert (row["case"], row["title"]) == ("EC-2027-001", "EC-2027-001 · <b>1 & 2</b> Elm")
    assert found.geometries[0].coords[0] == (-88.25, 42.5)
    assert "must end in .geojson or .kml" in run("export", "sites", "--out", tmp_path / "a.csv")


def test_layers_are_kept_to_the_village_and_loaded_once(desk, load, tmp_path):
    path = maps.parcels(tmp_path)
    assert load(path, "parcels", "--dry-run")["added"] == 11
    assert (layers.sources(desk), parcels.is_loaded(desk)) == ([], False)
    assert load(path, "parcels", "--municipality", "Village of Testing")["added"] == 9
    assert [bool(parcels.listed(desk, x)) for x in ("101-7", "101-8", "ROW")] == [
        True,
        False,
        False,
    ]
    report = load(maps.waters(tmp_path), "water")
    assert report["added"] == 2
    assert "Left out, as more than a mile from the parcels: 1 shape." in report["notices"]
    south = atlas.load(desk).layers["water"].geometries[0].bounds[1]
    assert south == pytest.approx(maps.degrees(-250, -200 - 5280)[1], abs=2e-4)
    assert load(maps.waters(tmp_path), "water")["unchanged"] == 2
    assert load(path)["added"] == 11
    assert [each.shape_count for each in layers.sources(desk)] == [11, 2]


def test_the_limits_decide_which_parcels_are_kept(desk, load, tmp_path):
    load(maps.geojson(tmp_path / "limits.geojson", (maps.lot(-5200), {})), "limits")
    assert load(maps.parcels(tmp_path))["added"] == 3  # A mile reaches 280 ft along the row.
    assert [bool(parcels.listed(desk, x)) for x in ("101-1", "101-2")] == [True, False]


def test_what_a_file_leaves_unclear_is_asked_for(load, tmp_path):
    path = written(tmp_path / "a.shp", "ESRI Shapefile", 3071, says_so=False)
    assert "does not give its coordinate system" in load(path)
    assert "do not fit its coordinate system" in load(path, "parcels", "--crs", "4326")
    assert "not a known coordinate system" in load(path, "parcels", "--crs", "1")
    assert load(path, "parcels", "--crs", "3071")["added"] == 1
    for name in ("North", "South"):
        written(tmp_path / "b.gpkg", "GPKG", 3071, layer=name)
    assert "North and South. Use --sheet." in load(tmp_path / "b.gpkg")
    assert load(tmp_path / "b.gpkg", "wetlands", "--sheet", "south")["added"] == 1
    odd = maps.geojson(tmp_path / "c.json", (maps.lot(0), {"XYZ": "one 1"}))
    assert "--map number=COLUMN" in load(odd)
    assert "has an outline" in load(maps.geojson(odd, (maps.line((0, 0), (9, 9)), {})))


def test_a_damaged_or_oversized_file_changes_nothing(desk, load, tmp_path, monkeypatch):
    whole = maps.parcels(tmp_path)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.geojson", bytes(21_000_000))
    shapefile = written(tmp_path / "a.shp", "ESRI Shapefile", 3071)
    saved(shapefile, shapefile.read_bytes()[:130])
    before = dump(desk)
    for path, message in {
        saved(tmp_path / "cut.geojson", whole.read_bytes()[:900]): "cut.geojson is damaged",
        saved(tmp_path / "junk.zip", b"junk"): "junk.zip is damaged",
        saved(tmp_path / "notes.txt", b"junk"): "has no map layer",
        tmp_path / "bomb.zip": "grows too large",
        tmp_path / "gone.shp": "There is no file",
        shapefile: "a.shp",
    }.items():
        assert message in load(path)
    monkeypatch.setattr(files, "MAX_SHAPES", 10)
    assert "has 11 shapes, and the limit is 10" in load(whole)
    assert dump(desk) == before


def test_nothing_that_a_file_points_to_is_opened(load, service, tmp_path):
    source = f"<SrcDataSource>{maps.parcels(tmp_path)}</SrcDataSource>"
    pointer = (
        f'<OGRVRTDataSource><OGRVRTLayer name="parcels">{source}</OGRVRTLayer></OGRVRTDataSource>'
    )
    assert "is damaged" in load(saved(tmp_path / "pointer.geojson", pointer.encode()))
    crs = {"type": "link", "properties": {"href": f"{service.url}/crs", "type": "proj4"}}
    assert load(maps.geojson(tmp_path / "a.json", (maps.lot(0), {}), crs=crs), "water")["added"]
    link = f"<NetworkLink><Link><href>{service.url}/more.kml</href></Link></NetworkLink>"
    kml = f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{link}</Document></kml>'
    assert "link.kml" in load(saved(tmp_path / "link.kml", kml.encode()), "water")
    assert service.asked == []


def test_the_handover_has_the_layers(desk, tmp_path):
    maps.load_village(desk, tmp_path)
    write_handover(desk, tmp_path / "Out")
    features = json.loads((tmp_path / "Out/Map/water.geojson").read_text())["features"]
    assert [each["properties"]["name"] for each in features] == ["Mud <Creek>", "Fox River"]
