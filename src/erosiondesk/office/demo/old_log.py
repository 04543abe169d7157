"""The demo's earlier years, which are imported from a permit log, as a real office's would be."""

from datetime import timedelta
from decimal import Decimal
from random import Random

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.demo import people
from erosiondesk.office.demo.script import DemoScript
from erosiondesk.office.imports import permits
from erosiondesk.office.imports.batch import ImportBatch
from erosiondesk.office.imports.permits import OldPermit
from erosiondesk.progress import no_progress

_SOURCE = "Permit log.xlsx"
_DAYS_APART = 24
_PERMITS = 28
_TERM = timedelta(180)


def import_it(script: DemoScript, days_ago: int) -> None:
    """Import, on that day, the permits that were closed by then."""
    random = Random(5)
    imported_on = script.days_ago(days_ago)
    rows = []
    for row in range(1, _PERMITS + 1):
        applied = script.days_ago(days_ago + (_PERMITS + 2 - row) * _DAYS_APART)
        issued = script.open_day(applied + timedelta(random.randint(7, 16)))
        event = ev.Imported(
            applied=applied,
            issued=issued,
            expires=issued + _TERM,
            status=Status.CLOSED.value,
            fee=Decimal(random.randrange(400, 700, 25)),
            imported_on=imported_on,
        )
        details = replace(people.case_details(random), number=f"{applied:%y}-{100 + row}")
        rows.append(OldPermit(row, keys.number_key(details.number), details, event, {}))
    script.on(imported_on, lambda: _write(script.desk, rows))


def _write(desk: Desk, rows: list[OldPermit]) -> None:
    with desk.change(f"Import from {_SOURCE}") as change:
        permits.write(ImportBatch(desk, change, "permits", _SOURCE, len(rows), no_progress), rows)
