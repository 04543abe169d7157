"""One change to the records, while its transaction is open."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any, Protocol

from msgspec import Struct, field
from sqlalchemy import Connection, Table, bindparam, select, update

from erosiondesk.office.core.settings import CLERK, Settings, as_json
from erosiondesk.problems import Refused
from erosiondesk.store import engine, tables
from erosiondesk.store.batches import highest_id, ids_above, insert_many, select_among

_CASES = tables.cases.c
_NEXT_VERSION = (
    update(tables.cases)
    .where(_CASES.id == bindparam("case"), _CASES.version == bindparam("seen"))
    .values(version=_CASES.version + 1)
)


class CaseVersion(Protocol):
    """A case's id, and the version that it had when a form loaded it."""

    @property
    def id(self) -> int: ...
    @property
    def version(self) -> int: ...


class StaleForm(Refused):
    """The refusal of a form whose record was changed after the form was opened."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} was changed after this form was opened, so nothing was saved. "
            "Close the form, look at the change, and enter yours again if it still applies."
        )


class Change(Struct, dict=True):
    """One write transaction, with its user, time, settings and pending audit rows."""

    db: Connection
    settings: Settings
    action: str
    user: str
    now: datetime  # in the village's time zone
    #: The cases whose derived rows are rewritten before the commit.
    touched: set[int] = field(default_factory=set)
    #: The same, for parties.
    touched_parties: set[int] = field(default_factory=set)
    audit_rows: list[dict[str, Any]] = field(default_factory=list)
    #: The last steps before the commit, once the change's own rows are sealed.
    after_sealing: list[Callable[[], None]] = field(default_factory=list)

    @property
    def today(self) -> date:
        return self.now.date()

    @cached_property
    def utc(self) -> datetime:
        return self.now.astimezone(UTC).replace(tzinfo=None)

    @property
    def role(self) -> str:
        return self.settings.role_of(self.user)

    def require_clerk(self, what: str) -> None:
        if self.role != CLERK:
            raise Refused(f"Only a clerk can {what}, and {self.user} is an inspector.")

    def allow_pauses(self) -> None:
        """Say that this is a long job, which a server must not mistake for a stalled PC."""
        engine.allow_pauses(self.db)

    def check_version(self, case: CaseVersion) -> None:
        """Bump the case's version, or raise `StaleForm` if it changed after it was loaded."""
        if not self.db.execute(_NEXT_VERSION, {"case": case.id, "seen": case.version}).rowcount:
            raise StaleForm("This case")
        self.touched.add(case.id)

    def already_saved(self, table: Table, form_token: str | None) -> int | None:
        """The id of the row that the form with this token has already saved, if any."""
        query = select(table.c.id).where(table.c.form_token == form_token)
        return self.db.scalar(query) if form_token else None

    def find_or_add(self, table: Table, rows: Mapping[str, Mapping[str, Any]]) -> dict[str, int]:
        """The id for each key of a table with a unique `key`, adding the rows that it lacks."""
        ids = dict(map(tuple, select_among(self.db, table.c.key, rows, table.c.key, table.c.id)))
        missing = {key: row for key, row in rows.items() if key not in ids}
        return ids | dict(zip(missing, self.add_rows(table, list(missing.values())), strict=True))

    def add_rows(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> list[int]:
        """Insert the rows, and return their new ids in the same order.

        Every id above the old maximum is a new row, because a change holds the only write lock.
        """
        if not rows:
            return []
        highest = highest_id(self.db, table)
        insert_many(self.db, table, rows)
        return ids_above(self.db, table, highest)

    def audit(
        self,
        case_id: int | None,
        before: Mapping[str, str],
        after: Mapping[str, str],
        reason: str = "",
    ) -> None:
        """Queue an audit row. `before` and `after` map labels to display text."""
        self.audit_rows.append(
            {
                "made_at": self.utc,
                "who": self.user,
                "action": self.action,
                "case_id": case_id,
                "before": as_json(before),
                "after": as_json(after),
                "reason": reason,
            }
        )

    def write_audit(self) -> None:
        """Insert the queued audit rows.

        This runs at the end of every change. A long change may call it sooner to save memory.
        """
        insert_many(self.db, tables.audit, self.audit_rows)
        self.audit_rows.clear()
