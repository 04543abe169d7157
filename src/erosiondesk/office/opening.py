"""Making a new office and opening one that exists."""

import getpass
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk.atomic_files import atomic_file
from erosiondesk.fields import describe, validate
from erosiondesk.law.packs.loading import upgraded
from erosiondesk.office.config.configure import calendar_in_words, schedule_problems
from erosiondesk.office.core import derived_rows, settings
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk, TimeSource
from erosiondesk.office.core.settings import Settings
from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused, refuse_if_any
from erosiondesk.store import engine, schema, tables

SUFFIX = ".erosiondesk"
#: The one with approval by silence, which is the thing most worth seeing.
DEMO_ORDINANCE = "waterford"


def local_user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "Unknown user"


def usual_folder() -> Path:
    """The home folder itself: Documents is often synced, which a live database must not be."""
    return Path.home()


def open_if_ready(path: Path, user: str) -> Desk | None:
    """None if opening will take an upgrade or a rebuild, or will be refused."""
    try:
        desk = Desk(path, user) if schema.is_current(path) else None
    except Refused:
        return None
    if desk and desk.settings.derivation != derived_rows.VERSION:
        desk.close()
        return None
    return desk


def create(
    path: Path,
    first: Settings,
    user: str,
    clock: TimeSource = datetime.now,
    fill: Callable[[Desk], None] | None = None,
) -> Desk:
    """The file appears whole, with whatever `fill` puts in it, or not at all."""
    schedules = [p for each in first.calendar.schedules for p in schedule_problems(each)]
    refuse_if_any([*validate(first.village), *schedules, *first.figures.problems()])
    with atomic_file(path, overwrite=False) as draft:
        draft.touch()
        schema.upgrade(draft)
        with engine.once(draft, writes=True) as db:
            settings.save(db, replace(first, derivation=derived_rows.VERSION))
        desk = Desk(draft, user, clock)
        try:
            with desk.change("Set up the office") as change:
                said = describe(first.village) | {"Ordinance": first.pack.title}
                said |= calendar_in_words(first.calendar) | describe(first.figures)
                change.audit(None, {}, said)
                if fill:
                    fill(desk)
        finally:
            desk.close()
    return Desk(path, user, clock)


def open_office(
    place: OfficeLocation,
    user: str,
    clock: TimeSource = datetime.now,
    progress: Progress = no_progress,
) -> Desk:
    is_current = schema.is_current(place)
    if not is_current:
        from erosiondesk.office.backups import backups

        backups.make(place, progress)
        schema.upgrade(place)
    desk = Desk(place, user, clock)
    if not is_current and isinstance(place, Server):
        from erosiondesk.office.backups import sharing

        sharing.renew_grants(desk)
    if desk.settings.derivation != derived_rows.VERSION:
        with desk.change("Recalculate deadlines for this version", progress) as change:
            pack = upgraded(change.settings.pack)
            if pack != change.settings.pack:
                change.audit(
                    None, {}, {"Rules": "New rules and wording from this version were added."}
                )
            current = replace(change.settings, pack=pack, derivation=derived_rows.VERSION)
            change.settings = settings.save(change.db, current)
            change.touched.update(change.db.scalars(select(tables.cases.c.id)))
            change.audit(None, {}, {"Cases": f"{len(change.touched):,}"})
    return desk
