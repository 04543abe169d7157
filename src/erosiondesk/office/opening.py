"""Creating a new office and opening an existing one."""

import getpass
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from erosiondesk.atomic_files import atomic_file
from erosiondesk.fields import describe, validate
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.core import settings
from erosiondesk.office.core.desk import Desk, TimeSource
from erosiondesk.office.core.settings import Settings
from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused, refuse_if_any
from erosiondesk.progress import Progress, no_progress
from erosiondesk.scratch import scratch_folder
from erosiondesk.store import engine, schema
from erosiondesk.store.seals.sealing import sealing

SUFFIX = ".erosiondesk"
#: The demo uses this ordinance because it has deemed approval, the feature most worth showing.
DEMO_ORDINANCE = "waterford"


def local_user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "Unknown user"


def usual_folder() -> Path:
    """The default folder for a new office, which is the home folder.

    Documents is often synced to the cloud, and a live database must not be.
    """
    return Path.home()


def open_if_ready(path: Path, user: str) -> Desk | None:
    """Open the office, or return None if it needs an upgrade or a rebuild, or would be refused."""
    with ExitStack() as unless_ready, suppress(Refused):
        desk = unless_ready.enter_context(closing(Desk(path, user)))
        with desk.read() as db:
            if desk.settings.is_up_to_date and schema.stored_revision(db) == schema.REVISIONS[-1]:
                unless_ready.pop_all()
                return desk
    return None


def create(
    path: Path,
    initial: Settings,
    user: str,
    clock: TimeSource = datetime.now,
    fill: Callable[[Desk], None] | None = None,
) -> Desk:
    """Create an office file and open it.

    The file appears complete, with whatever `fill` adds to it, or not at all.
    """
    from erosiondesk.office import upgrading
    from erosiondesk.office.config.configure import calendar_in_words, schedule_problems

    calendar_problems = [p for each in initial.calendar.schedules for p in schedule_problems(each)]
    refuse_if_any([*validate(initial.village), *calendar_problems, *initial.figures.problems()])
    with atomic_file(path, overwrite=False) as draft:
        draft.touch()
        schema.upgrade(draft)
        with engine.single_transaction(draft, writes=True) as db, sealing(db):
            settings.save(db, upgrading.marked_up_to_date(initial))
        desk = Desk(draft, user, clock)
        try:
            with desk.change("Set up the office") as change:
                audited = describe(initial.village) | {"Ordinance": initial.pack.title}
                audited |= calendar_in_words(initial.calendar) | describe(initial.figures)
                change.audit(None, {}, audited)
                if fill:
                    fill(desk)
        finally:
            desk.close()
        backup_folder.set_aside(path)
    return Desk(path, user, clock)


def open_office(
    location: OfficeLocation,
    user: str,
    clock: TimeSource = datetime.now,
    progress: Progress = no_progress,
) -> Desk:
    """Open an office, backing it up and upgrading it first if its schema is old.

    Its rules and derived rows are also brought up to this version.
    """
    is_current = schema.is_current(location)
    if not is_current:
        from erosiondesk.office.backups import backups  # deferred: it loads pyzipper

        backups.make(location, progress)
        schema.upgrade(location)
    desk = Desk(location, user, clock)
    if not is_current and isinstance(location, Server):
        from erosiondesk.office.backups import sharing  # deferred: it loads psycopg

        sharing.renew_grants(desk)
    if not desk.settings.is_up_to_date:
        from erosiondesk.office import upgrading

        try:
            upgrading.bring_up_to_date(desk, progress)
        except BaseException:
            desk.close()
            raise
    return desk


@contextmanager
def temporary_copy(location: OfficeLocation) -> Iterator[Desk]:
    """Open a copy of the office that is brought up to this version, and deleted afterward."""
    from erosiondesk.office.backups import backups, restoring  # deferred: they load pyzipper

    with scratch_folder() as folder:
        backup, copy = folder / "backup.zip", folder / f"copy{SUFFIX}"
        backups.make_file(location, backup)
        restoring.restore(backup, copy)
        with closing(open_office(copy, "Self-test")) as desk:
            yield desk
