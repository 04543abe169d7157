"""Loading a map layer. A layer of parcels brings in the parcel list too, as any sheet would."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import shapely
from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.geo import files
from erosiondesk.geo.files import Features, FileLayer
from erosiondesk.geo.shapes import Shapes
from erosiondesk.municipality import worded
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.mapping import atlas, layers
from erosiondesk.office.mapping.atlas import Atlas
from erosiondesk.office.mapping.layers import LIMITS, PARCELS, TITLES
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.spreadsheets import importing, parcel_list
from erosiondesk.spreadsheets.columns.layout import remapped
from erosiondesk.spreadsheets.files.sheets import RowNote, Sheet
from erosiondesk.spreadsheets.kinds import KINDS
from erosiondesk.spreadsheets.rows import ReadingChoices

#: The columns that name a water or a road, the likeliest first.
_NAMES = ("gnisname", "fullname", "name", "street", "roadname", "stname", "officialname", "label")
_OF_AREAS = (PARCELS, LIMITS)


class MapJob(Struct, frozen=True):
    """One file, to be loaded into one layer. Anything else is asked for only if it is needed."""

    path: Path
    layer: str
    #: Which of the file's layers.
    sheet: str = ""
    crs: str = ""
    municipality: str = ""
    #: For the parcel list: a header by field, and whether changed owners replace those on file.
    columns: Mapping[str, str] = {}
    updates_existing: bool = False
    #: If not, a load that may be a mistake is refused, with the reasons.
    is_confirmed: bool = True


class Loaded(Struct):
    layer: str
    added: int = 0
    unchanged: int = 0
    notices: list[str] = field(default_factory=list)
    #: The rows of the parcel list that were not taken.
    rejected: list[RowNote] = field(default_factory=list)

    def __str__(self) -> str:
        if self.unchanged:
            return f"{TITLES[self.layer]}: the map already has these {self.unchanged:,} shapes."
        return f"{TITLES[self.layer]}: {formatting.counted(self.added, 'shape')} added to the map."


def load(desk: Desk, job: MapJob, progress: Progress = no_progress) -> Loaded:
    with files.opened(job.path) as found:
        chosen = _choose(found, job)
        features = files.read(chosen, job.crs)
    source = job.path.name if len(found) == 1 else f"{job.path.name}, {chosen.name}"
    result = Loaded(job.layer)
    if others := [each.name for each in found if each is not chosen]:
        result.notices.append(f"{chosen.name} was read, but not {formatting.listed(others, 'or')}.")
    least = 2 if job.layer in _OF_AREAS else 1
    usable = (shapely.get_dimensions(features.geometries) >= least).nonzero()[0].tolist()
    what = "an outline" if least == 2 else "a line or an outline"
    if not usable:
        raise Refused(f"Nothing in {source} has {what}, as {TITLES[job.layer].lower()} must.")
    if count := len(features.geometries) - len(usable):
        result.notices.append(f"Not drawn, for lack of {what}: {formatting.counted(count, 'row')}.")
    known = atlas.load(desk)
    area = None if job.layer == LIMITS else known.surroundings(by_parcels=job.layer != PARCELS)
    with desk.change(f"Import from {source}", progress) as change:
        change.allow_pauses()
        if job.layer == PARCELS:
            outside = set()
            if area is not None:
                shapely.prepare(area)
                outside = {n for n in usable if not area.intersects(features.geometries[n])}
            shapes = _parcels(desk, job, source, features, outside, result, progress)
            shapes = shapes.only([n for n in usable if n not in outside and shapes.geometries[n]])
            left_out = len(outside)
        else:
            names = _names(features.rows)
            shapes = Shapes(features.geometries, names, [""] * len(names)).only(usable)
            shapes = shapes if area is None else shapes.clipped_to(area)
            left_out = len(usable) - len(shapes)
        if left_out:
            village = worded("the village limits") if LIMITS in known.layers else "the parcels"
            far = formatting.counted(left_out, "shape")
            result.notices.append(f"Left out, as more than a mile from {village}: {far}.")
        if area is None and job.layer not in _OF_AREAS:
            result.notices.append(
                worded(
                    "All of it is kept. To keep only what is near the village, load the parcels or "
                    "the village limits, and then this file again."
                )
            )
        progress(0, 0)
        cautions = list(_cautions(known, job.layer, chosen.name, source, shapes))
        count, stored = len(shapes), shapes.to_bytes()
        del features, shapes  # For a county, saving needs the memory that these hold.
        if count and layers.save(desk, job.layer, source, stored, count):
            if cautions and not job.is_confirmed:
                raise Refused(Problem(" ".join(cautions), "is_confirmed"))
            result.added = count
            result.notices += cautions
        else:
            result.unchanged = count
    return result


def _cautions(known: Atlas, layer: str, name: str, source: str, shapes: Shapes) -> Iterator[str]:
    if (likely := layers.suggested_by(name)) and layer not in likely:
        yield f"“{name}” sounds like {TITLES[likely[0]].lower()}, not {TITLES[layer].lower()}."
    for each in layers.replaced(known.sources, layer, source):
        yield f"It takes the place of {formatting.counted(each.shape_count, 'shape')} from {each}."
    parcels = known.layers.get(PARCELS)
    if layer == LIMITS and parcels and not parcels.tree.query(shapes.geometries).size:
        yield "None of the parcels on the map is within these limits."


def _choose(found: Sequence[FileLayer], job: MapJob) -> FileLayer:
    if job.sheet:
        fitting = [each for each in found if each.name.casefold() == job.sheet.casefold()]
    else:
        fitting = [x for x in found if len(found) == 1 or job.layer in layers.suggested_by(x.name)]
    if len(fitting) != 1:
        names = formatting.listed(each.name for each in found[:30])
        raise Refused(Problem(f"Name one of the layers in {job.path.name}: {names}.", "sheet"))
    return fitting[0]


def _names(rows: Sequence[Sequence[str]]) -> list[str]:
    headers = [keys.key(header) for header in rows[0]]
    columns = [headers.index(name) for name in _NAMES if name in headers]
    return [next(filter(None, (row[n] for n in columns)), "")[:60] for row in rows[1:]]


def _parcels(
    desk: Desk,
    job: MapJob,
    source: str,
    features: Features,
    outside: set[int],
    result: Loaded,
    progress: Progress,
) -> Shapes:
    """Import the list. Returns every shape by its number, with None for another municipality's."""
    kind = KINDS["parcels"]
    headers, *rows = features.rows
    inside = ([] if n in outside else row for n, row in enumerate(rows))
    sheet = Sheet(source, [headers, *inside], is_text=True)
    layout = remapped(importing.layout_of(desk, kind, sheet), dict(job.columns), parcel_list.FIELDS)
    if "number" not in layout.columns:
        listed = formatting.listed(headers[:40]) or "none"
        message = f"Name the column of parcel numbers. {source} has {listed}."
        raise Refused(Problem(message, "number"))
    choices = ReadingChoices(municipality=job.municipality)
    reader = parcel_list.ParcelReader(sheet, layout, choices, desk.today, desk.rules)
    listing = importing.ImportJob(kind, source, sheet, layout, job.updates_existing, choices)
    imported = importing.run_import(desk, listing, reader.read(progress), progress)
    result.rejected = imported.rejected
    result.notices += [
        f"The parcel list, by {layout.header_of('number')}: {len(imported.added):,} added, "
        f"{len(imported.unchanged):,} already on file, {len(imported.rejected):,} rejected.",
        *imported.notices,
    ]

    def column(name: str) -> list[str]:
        indexes = layout.columns.get(name, ())
        return [keys.tidy(row[indexes[0]]) if indexes else "" for row in rows]

    geometries = features.geometries.copy()
    if kept := reader.municipality_key:
        geometries[[keys.name_key(place) != kept for place in column("municipality")]] = None
    numbers, aliases = (
        [text if parcel_list.is_parcel_number(text) else "" for text in column(name)]
        for name in ("number", "tax_number")
    )
    return Shapes(geometries, numbers, aliases)
