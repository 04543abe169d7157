"""The desk: an open office, its current user, and its clock."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, tzinfo

from msgspec.structs import replace
from sqlalchemy import Connection, Engine

from erosiondesk import municipality
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import settings
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.settings import READER, Settings
from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import engine, schema
from erosiondesk.store.seals.sealing import sealing

TimeSource = Callable[[tzinfo], datetime]
_OUTDATED = (
    "Another version of ErosionDesk has upgraded this office since you opened it, so nothing was "
    "saved. Install that version, and start the program again."
)


class _ThreadState(threading.local):
    """The change and the read snapshot that the current thread has open."""

    change: Change | None = None
    snapshot: Connection | None = None
    is_hurried = False


class Desk:
    """An open office. Every read and every change goes through it."""

    def __init__(
        self, location: OfficeLocation, user: str, clock: TimeSource = datetime.now
    ) -> None:
        self.location = location
        self.user = location.user if isinstance(location, Server) else user
        self.clock = clock
        #: Called after each commit, on the thread that made it.
        self.listeners: list[Callable[[], None]] = []
        #: Called at the start of each change, before anything is written. They may refuse it.
        self.preconditions: list[Callable[[Change], None]] = []
        self._thread = _ThreadState()
        self._engine = self._connect(location)
        try:
            with engine.transaction(self._engine, location, writes=False) as db:
                self._settings = settings.load(db, None)
        except Refused:
            self.close()  # Otherwise Windows could not rename the file for a restore.
            raise
        self._derivation = self._settings.derivation
        municipality.use(self._settings.pack.kind)

    @property
    def settings(self) -> Settings:
        change = self._thread.change
        return change.settings if change else self._settings

    @property
    def rules(self) -> Rules:
        return self.settings.rules

    @property
    def now(self) -> datetime:
        """The village's local time, whatever this computer's time zone is."""
        return self.clock(self.rules.zone).replace(tzinfo=None)

    @property
    def today(self) -> date:
        return self.now.date()

    def local(self, utc: datetime) -> datetime:
        """Convert a naive UTC time to the village's local time."""
        return utc.replace(tzinfo=UTC).astimezone(self.rules.zone).replace(tzinfo=None)

    def start_of(self, day: date) -> datetime:
        """The village's midnight at the start of that day, as a naive UTC time."""
        return datetime.combine(day, time(), self.rules.zone).astimezone(UTC).replace(tzinfo=None)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection for reading. It joins this thread's open change or snapshot, if any."""
        if change := self._thread.change:
            yield change.db
        elif (snapshot := self._thread.snapshot) and snapshot.in_transaction():
            yield snapshot
        else:
            with engine.transaction(self._engine, self.location, writes=False) as db:
                self._settings = settings.load(db, self._settings)
                municipality.use(self._settings.pack.kind)
                yield db

    @contextmanager
    def read_snapshot(self) -> Iterator[None]:
        """Run the enclosed reads in one transaction, which is consistent and faster.

        Starting a change ends the snapshot.
        """
        with self.read() as db:
            outer = self._thread.snapshot
            self._thread.snapshot = db
            try:
                yield
            finally:
                self._thread.snapshot = outer

    @contextmanager
    def change(self, action: str, progress: Progress = no_progress) -> Iterator[Change]:
        """Open a transaction in which records, audit rows and derived rows are saved, all or none.

        A change made inside another joins it, and they commit together.
        """
        from erosiondesk.office.core.derived import derived_rows  # deferred, with the replay

        now = self.clock(self.rules.zone)
        if outer := self._thread.change:
            inner = replace(outer, action=action, user=self.user, now=now)
            with self._as_current(inner):
                yield inner
            outer.settings = inner.settings
            return
        if snapshot := self._thread.snapshot:
            snapshot.rollback()  # Otherwise SQLite would make the commit wait for it.
        with engine.transaction(self._engine, self.location, writes=True) as db:
            change = self._begin(db, action, now)
            municipality.use(change.settings.pack.kind)
            with sealing(db):
                with self._as_current(change):
                    yield change
                change.write_audit()
            municipality.use(change.settings.pack.kind)  # The change may have been to that.
            derived_rows.rewrite(db, change.settings.rules, change.touched, progress)
            derived_rows.rewrite_parties(db, change.touched_parties)
            for step in change.after_sealing:
                step()
        self._settings = change.settings
        self._derivation = change.settings.derivation
        for listener in self.listeners:
            listener()

    @contextmanager
    def rehearsal(self) -> Iterator[Change]:
        """Open a change that is always rolled back, to see what some action would do."""
        if snapshot := self._thread.snapshot:
            snapshot.rollback()
        with engine.transaction(self._engine, self.location, writes=True) as db:
            now = self.clock(self.rules.zone)
            change = Change(db, settings.load(db, self._settings), "", self.user, now)
            with self._as_current(change):
                yield change
            db.rollback()

    def check_can_change(self) -> None:
        """Raise the refusal that any change would get now, without taking the write lock."""
        with self.read() as db:
            if not self._thread.change:
                self._begin(db, "", self.clock(self.rules.zone))

    def hurry_this_thread(self) -> None:
        """Make the calling thread, which is the window's, give up quickly on a silent server."""
        self._thread.is_hurried = True

    def reconnect(self, location: OfficeLocation) -> None:
        self.close()
        self._engine = self._connect(location)
        self.location = location

    def close(self) -> None:
        self._engine.dispose()

    def _begin(self, db: Connection, action: str, now: datetime) -> Change:
        if schema.stored_revision(db) != schema.REVISIONS[-1]:
            raise Refused(_OUTDATED)
        change = Change(db, settings.load(db, self._settings), action, self.user, now)
        if change.settings.derivation != self._derivation:
            raise Refused(_OUTDATED)
        if change.role == READER:
            raise Refused(f"{self.user} may read these records, but not change them.")
        for check in self.preconditions:
            check(change)
        return change

    def _connect(self, location: OfficeLocation) -> Engine:
        thread = self._thread
        return engine.connect(location, is_hurried=lambda: thread.is_hurried)

    @contextmanager
    def _as_current(self, change: Change) -> Iterator[None]:
        outer = self._thread.change
        self._thread.change = change
        try:
            yield
        finally:
            self._thread.change = outer
