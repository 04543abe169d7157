"""Sorting a round's photos into visits, by where and when each was taken."""

from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
from msgspec import Struct

from erosiondesk.geo import shapes
from erosiondesk.geo.place import Place
from erosiondesk.geo.shapes import Shapes
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import documents
from erosiondesk.office.mapping import atlas
from erosiondesk.pages.exif import Capture, capture_of
from erosiondesk.pages.opening import PICTURES
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store.chunks import hash_of

MAX_PHOTOS = 500
#: A photo is often taken from the street, and a phone's position is not exact.
_NEAR_FEET = 200
#: A photo that has no place goes with the others that were taken this close to it.
_SAME_VISIT = timedelta(minutes=10)
#: With longer than this between two photos, the inspector has come back.
_LONGEST_GAP = timedelta(hours=2)


class DraftVisit(Struct, frozen=True):
    case_id: int
    title: str
    began: datetime
    photos: list[Path]


class Sorted(Struct, frozen=True):
    """The visits in the order in which they were made, and the other files by why they are not."""

    visits: list[DraftVisit]
    left_over: dict[str, list[Path]]


def sort_folder(desk: Desk, folder: Path, progress: Progress = no_progress) -> Sorted:
    left_over: dict[str, list[Path]] = defaultdict(list)
    captures = _read(folder, left_over, progress)
    sites = atlas.sites(desk, with_finished=False)
    # Of a lot and its whole development, the lot is meant. Of two cases on one parcel, the newer.
    sites.sort(key=lambda site: round(shapes.square_feet(site.shape)))
    numbers = [site.number for site in sites]
    lands = Shapes(np.array([site.shape for site in sites], dtype=object), numbers, numbers)
    site_of: dict[Path, int] = {}
    for path, (_, place) in captures.items():
        if place and (near := lands.near(shapes.point(place), _NEAR_FEET)):
            site_of[path] = near[0][1]
    visits: list[DraftVisit] = []
    for path, (when, place) in sorted(captures.items(), key=lambda each: each[1][0]):
        around = {n for x, n in site_of.items() if abs(captures[x][0] - when) <= _SAME_VISIT}
        if place and path not in site_of:
            left_over["Not taken near any open site on the map"].append(path)
        elif not place and len(around) != 1:
            left_over["No place is recorded, and the time does not settle the site"].append(path)
        else:
            site = sites[site_of[path] if place else around.pop()]
            own = (x for x in reversed(visits) if x.case_id == site.case_id)
            visit = next((x for x in own if when - captures[x.photos[-1]][0] <= _LONGEST_GAP), None)
            if why := _why_not_for(desk, site.case_id, path, when.date()):
                left_over[why].append(path)
            elif visit:
                visit.photos.append(path)
            else:
                visits.append(DraftVisit(site.case_id, site.title, when, [path]))
    return Sorted(visits, dict(left_over))


def _read(
    folder: Path, left_over: dict[str, list[Path]], progress: Progress
) -> dict[Path, tuple[datetime, Place | None]]:
    paths = []
    for path in folder.rglob("*"):
        if path.is_file() and not path.name.startswith("."):
            paths.append(path)
        if len(paths) > MAX_PHOTOS:
            raise Refused(
                f"{folder.name} has over {MAX_PHOTOS} files. Use only one round's photos."
            )
    found, seen = {}, set()
    for done, path in enumerate(sorted(paths, key=lambda each: (len(each.name), each))):
        progress(done, len(paths))
        capture, sha256 = Capture(), ""
        if path.suffix.lower() in PICTURES:
            with suppress(OSError, Refused), path.open("rb") as file:
                documents.check_sizes([path])
                capture, sha256 = capture_of(file), hash_of([path.read_bytes()])
        if not capture.taken_at:
            left_over["Not a photo that records when it was taken"].append(path)
        elif sha256 in seen:
            left_over["A copy of another photo"].append(path)
        else:
            seen.add(sha256)
            is_placed = capture.latitude is not None and capture.longitude is not None
            place = Place(capture.latitude or 0, capture.longitude or 0) if is_placed else None
            found[path] = capture.taken_at, place
    return found


def _why_not_for(desk: Desk, case_id: int, path: Path, day: date) -> str:
    opened = min((event.on for event in cases.get(desk, case_id).events), default=date.min)
    if not opened <= day <= desk.today:
        return "Taken before its case was opened, or after today"
    sha256 = hash_of([path.read_bytes()])
    is_known = any(each.sha256 == sha256 for each in documents.of_case(desk, case_id))
    return "Already on its case" * is_known
