"""The desk: an open office, who is sitting at it, and what time it is."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, tzinfo

from msgspec.structs import replace
from sqlalchemy import Connection

from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import derived_rows, settings
from erosiondesk.office.core.change import Change, Progress, no_progress
from erosiondesk.office.core.settings import READER, Settings
from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused
from erosiondesk.store import engine

TimeSource = Callable[[tzinfo], datetime]


class _Underway(threading.local):
    change: Change | None = None
    look: Connection | None = None


class Desk:
    def __init__(
        self, location: OfficeLocation, user: str, clock: TimeSource = datetime.now
    ) -> None:
        self.location = location
        self.user = location.user if isinstance(location, Server) else user
        self.clock = clock
        #: Called after each commit, on the thread that made it.
        self.listeners: list[Callable[[], None]] = []
        self._engine = engine.connect(location)
        self._underway = _Underway()
        try:
            with engine.transaction(self._engine, location, writes=False) as db:
                self._settings = settings.load(db, None)
        except Refused:
            self.close()  # or Windows could not set the file aside for a restore
            raise

    @property
    def settings(self) -> Settings:
        change = self._underway.change
        return change.settings if change else self._settings

    @property
    def rules(self) -> Rules:
        return self.settings.rules

    @property
    def now(self) -> datetime:
        """The village's wall clock, wherever this computer thinks it is."""
        return self.clock(self.rules.zone).replace(tzinfo=None)

    @property
    def today(self) -> date:
        return self.now.date()

    def local(self, utc: datetime) -> datetime:
        return utc.replace(tzinfo=UTC).astimezone(self.rules.zone).replace(tzinfo=None)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        if change := self._underway.change:
            yield change.db
        elif (look := self._underway.look) and look.in_transaction():
            yield look
        else:
            with engine.transaction(self._engine, self.location, writes=False) as db:
                self._settings = settings.load(db, self._settings)
                yield db

    @contextmanager
    def read_snapshot(self) -> Iterator[None]:
        """The reads within see one moment, and are quicker for it. A change ends the look."""
        with self.read() as db:
            outer, self._underway.look = self._underway.look, db
            try:
                yield
            finally:
                self._underway.look = outer

    @contextmanager
    def change(self, action: str, progress: Progress = no_progress) -> Iterator[Change]:
        """One transaction: the records, their audit rows and their derived rows, or nothing.

        A change made inside another joins it, and they commit together.
        """
        now = self.clock(self.rules.zone)
        if outer := self._underway.change:
            inner = replace(outer, action=action, user=self.user, now=now)
            with self._making(inner):
                yield inner
            outer.settings = inner.settings
            return
        if look := self._underway.look:
            look.rollback()  # or SQLite would make the commit wait for it
        with engine.transaction(self._engine, self.location, writes=True) as db:
            change = Change(db, settings.load(db, self._settings), action, self.user, now)
            if change.role == READER:
                raise Refused(f"{self.user} may read these records, but not change them.")
            with self._making(change):
                yield change
            change.write_audit()
            derived_rows.rewrite(db, change.settings.rules, change.touched, progress)
        self._settings = change.settings
        for listener in self.listeners:
            listener()

    def reconnect(self, location: OfficeLocation) -> None:
        self.close()
        self.location, self._engine = location, engine.connect(location)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _making(self, change: Change) -> Iterator[None]:
        outer, self._underway.change = self._underway.change, change
        try:
            yield
        finally:
            self._underway.change = outer
