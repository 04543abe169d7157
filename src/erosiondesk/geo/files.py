"""Reading a map file with GDAL, which is kept from opening anything that the file points to."""

import shutil
import sys
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pyogrio
import pyproj
import shapely
from msgspec import Struct
from pyogrio import errors

from erosiondesk.geo.shapes import Geometry
from erosiondesk.problems import Problem, Refused
from erosiondesk.scratch import scratch_folder

MAX_SHAPES = 300_000
MAX_BYTES = 2_000_000_000
#: A zip may grow this many times over when it is opened, once it is past `_ALWAYS_ALLOWED`.
MAX_SWELLING = 200
_ALWAYS_ALLOWED = 20_000_000
_MAX_MEMBERS = 2000
_AT_ONCE = 5000
_DRIVERS = ("ESRI Shapefile", "OpenFileGDB", "GPKG", "GeoJSON", "LIBKML")
_SUFFIXES = (".shp", ".gdb", ".gpkg", ".geojson", ".json", ".kml")
_ZIPS = (".zip", ".kmz")
_KINDS = "a shapefile, file geodatabase, GeoPackage, GeoJSON or KML"
_GDAL_ERRORS = (
    errors.DataSourceError,
    errors.DataLayerError,
    shapely.errors.ShapelyError,
    ValueError,
)


class FileLayer(Struct, frozen=True):
    """One of the layers in a file, not yet read."""

    dataset: Path
    name: str


class Features(Struct, frozen=True):
    """A layer in longitude and latitude. A feature that has no shape has None."""

    geometries: Geometry
    #: A row of text for each feature, under a row of headers.
    rows: list[list[str]]


@contextmanager
def opened(path: Path) -> Iterator[list[FileLayer]]:
    """The layers that have shapes. Damage that shows while they are read is refused by name."""
    _restrict_gdal()
    if path.parent.suffix.lower() == ".gdb":  # A file dialog can pick only a file inside one.
        path = path.parent
    if not path.exists():
        raise Refused(f"There is no file at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise Refused(f"{path.name} is over the limit of {MAX_BYTES // 10**9} GB for a map file.")
    try:
        with scratch_folder() as folder, warnings.catch_warnings(action="ignore"):
            if path.suffix.lower() in _ZIPS:
                _unzip(path, folder)
                candidates = sorted(folder.rglob("*"))
            else:
                candidates = [path.resolve()]
            layers = [
                FileLayer(dataset, name)
                for dataset in candidates
                if dataset.suffix.lower() in _SUFFIXES
                for name, shape_type in pyogrio.list_layers(dataset)
                if shape_type
            ]
            if not layers:
                raise Refused(f"{path.name} has no map layer. It must be {_KINDS}.")
            yield layers
    except (*_GDAL_ERRORS, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Refused(
            f"{path.name} is damaged or incomplete, or is not {_KINDS}. "
            "A shapefile needs its .shx and .dbf files beside it."
        ) from error


def read(layer: FileLayer, crs: str = "") -> Features:
    """`crs` is for a layer that does not give its own coordinate system, or gives a wrong one."""
    count = pyogrio.read_info(layer.dataset, layer.name, force_feature_count=True)["features"]
    if count > MAX_SHAPES:
        raise Refused(
            f"{layer.name} has {count:,} shapes, and the limit is {MAX_SHAPES:,}. "
            "Get a file of only your county."
        )
    about, _, wkb, columns = pyogrio.raw.read(
        layer.dataset, layer.name, force_2d=True, datetime_as_string=True
    )
    if len(wkb) < count:
        raise ValueError("It is cut short.")
    geometries, columns = shapely.from_wkb(wkb, on_invalid="fix"), list(columns)
    del wkb
    _move_to_degrees(geometries, crs or about["crs"], layer)
    is_invalid = ~shapely.is_valid(geometries) & ~shapely.is_missing(geometries)
    geometries[is_invalid] = shapely.make_valid(geometries[is_invalid], method="structure")
    geometries[shapely.is_empty(geometries)] = None
    rows: list[list[str]] = [[] for _ in geometries]
    while columns:  # A county's file is large, so each column is let go once it is copied.
        for row, value in zip(rows, columns.pop(0), strict=True):
            row.append(sys.intern(_as_text(value)))
    return Features(geometries, [list(about["fields"]), *rows])


@cache
def _restrict_gdal() -> None:
    """GDAL picks a driver by a file's contents, and some drivers open other files or addresses."""
    others = ",".join(sorted(pyogrio.list_drivers().keys() - set(_DRIVERS)))
    no_proxy = dict.fromkeys(("GDAL_HTTP_PROXY", "GDAL_HTTPS_PROXY"), "none://none")
    pyogrio.set_gdal_config_options({"OGR_SKIP": others, **no_proxy})
    pyogrio.core._register_drivers()  # Registering again is what drops the skipped ones.
    pyproj.network.set_network_enabled(False)  # type: ignore[attr-defined]


def _unzip(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        most = min(MAX_BYTES, max(_ALWAYS_ALLOWED, MAX_SWELLING * path.stat().st_size))
        if len(members) > _MAX_MEMBERS or sum(each.file_size for each in members) > most:
            raise Refused(f"{path.name} grows too large when it is unzipped.")
        if sum(each.file_size for each in members) > shutil.disk_usage(folder).free:
            raise Refused(f"The drive has no room to unzip {path.name}.")
        is_junk = ("__MACOSX", "._")
        archive.extractall(
            folder,
            [
                x
                for x in members
                if not any(p.startswith(is_junk) for p in PurePosixPath(x.filename).parts)
            ],
        )


def _move_to_degrees(geometries: Geometry, crs: str | None, layer: FileLayer) -> None:
    advice = "Enter its EPSG code, which the county can tell you. Wisconsin's own is 3071."
    if not crs:
        raise Refused(Problem(f"{layer.name} does not give its coordinate system. {advice}", "crs"))
    try:
        system = pyproj.CRS.from_user_input(int(crs) if crs.isdigit() else crs)
        transformer = pyproj.Transformer.from_crs(system, 4326, always_xy=True)
    except pyproj.exceptions.ProjError:
        message = f"“{crs[:40]}” is not a known coordinate system. {advice}"
        raise Refused(Problem(message, "crs")) from None
    for start in range(0, len(geometries), _AT_ONCE):
        batch = geometries[start : start + _AT_ONCE]
        batch[:] = shapely.transform(batch, transformer.transform, interleaved=False)
        if not (np.abs(shapely.get_coordinates(batch)) <= (180, 85)).all():
            message = f"The shapes of {layer.name} do not fit its coordinate system. {advice}"
            raise Refused(Problem(message, "crs"))


def _as_text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else np.format_float_positional(value, trim="-")
    return "" if value is None else str(value).strip()
