"""Offices and cases for tests, on the calendar of the worked examples."""

import shutil
from contextlib import closing, contextmanager
from datetime import date, datetime, time
from decimal import Decimal
from itertools import count
from pathlib import Path

from sqlalchemy import select

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Calendar, OfficeHours
from erosiondesk.law.calendar.holidays import COMMON_CLOSURES
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.site import Site
from erosiondesk.office import opening
from erosiondesk.office.agenda import agenda
from erosiondesk.office.backups import damage, sharing
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.derived import derived_rows
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.core.settings import Settings, Village
from erosiondesk.office.demo import create_demo
from erosiondesk.office.enforcement.opening import open_case
from erosiondesk.store import tables
from erosiondesk.store.engine import single_transaction

CALENDAR = Calendar((OfficeHours(holidays=COMMON_CLOSURES),))
SITE = Site(disturbed_sq_ft=Decimal(50_000))


def d(text):
    """Parse a date: '5/3' is May 3, 2027; '5/3/28' is in 2028."""
    month, day, *year = map(int, text.split("/"))
    return date(2000 + year[0] if year else 2027, month, day)


def noon(day):
    """A clock that is stopped at noon on this day."""
    return lambda zone: datetime.combine(d(day), time(12), zone)


class OfficeMaker:
    """Opens offices for tests. Creating one is slow, so each kind is made once and copied."""

    def __init__(self, folder):
        self.folder = folder
        self._numbers = count()
        self._templates = {}

    @contextmanager
    def open(self, ordinance, demo=False, cluster=None):
        master = self.folder / f"{ordinance}-{demo}.db"
        if not master.exists():
            pack = load_pack(ordinance)
            if demo:
                create_demo(master, pack, "Pat", noon("6/10")).close()
            else:
                settings = Settings(Village("Village of Testing"), pack, CALENDAR)
                opening.create(master, settings, "Pat", noon("6/10")).close()
        if cluster:
            if master not in self._templates:
                self._templates[master] = cluster.database()
                sharing.copy_to_server(master, self._templates[master])
            location = cluster.database(template=self._templates[master].name)
            desk = opening.open_office(location, "Pat", noon("6/10"))
            desk.user = "Pat"
        else:
            copy = shutil.copy(master, self.folder / f"{next(self._numbers)}.db")
            desk = opening.open_office(Path(copy), "Pat", noon("6/10"))
        with closing(desk):
            yield desk
        if cluster:  # Otherwise a run writes gigabytes to the disk, only to delete them.
            cluster.sql(f"DROP DATABASE IF EXISTS {location.name} WITH (FORCE)")


def apply(desk, on="5/3", applicant="Ann Able", **details):
    """Open a case with a complete application, and return its id."""
    details = {"address": "1 Elm St", "site": SITE} | details
    details.setdefault("parties", {"applicant": Party(applicant)})
    return cases.open_case(desk, CaseDetails(**details), [ev.ApplicationComplete(on=d(on))])


def record(desk, case_id, *events, because=""):
    for event in events:
        timeline.record(desk, cases.get(desk, case_id), event, because)


def void_latest(desk, case_id, kind=ev.Event):
    """Void the standing entry of that kind that was entered last."""
    case = cases.get(desk, case_id)
    standing = [e for e in case.entries if isinstance(e.event, kind) and not e.is_void]
    timeline.void(desk, case, max(standing, key=lambda e: e.event.order).id, "A mistake")


def issue(desk, **details):
    """Open a Waterford case whose permit is issued on May 14, and return its id."""
    case_id = apply(desk, **details)
    record(desk, case_id, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")))
    return case_id


def unpermitted(desk, on, owner="Olive Owner"):
    """Open an enforcement case with an open violation, and return its id."""
    details = CaseDetails(address="9 Oak St", parcels=("12-345",), parties={"owner": Party(owner)})
    violation = ev.Violation(
        on=d(on),
        provision=desk.rules.pack.provision[0].id,
        responsible=owner,
        evidence="Bare soil.",
    )
    return open_case(desk, details, [violation])


def set_figures(desk, **figures):
    configure.save(desk, desk.settings.with_figures(Figures(**figures), None))


def summary_of(desk, case_id):
    return cases.get(desk, case_id).assessment.result.summary_on(desk.today)


def due(desk, case_id=None):
    """The due date of each open deadline, by rule id, read from the derived rows."""
    items = agenda.items(desk, agenda.AgendaFilter(case_id=case_id), desk.today)
    return {item.clock.id: item.due for item in items}


def case_numbers(listing):
    return [cells[0] for _, cells in listing.rows()]


def dump(desk):
    """Every row of every table but the seals, which `verify` checks."""
    with desk.read() as db:
        return {
            t.name: db.execute(select(t).order_by(*t.primary_key)).all()
            for t in tables.metadata.sorted_tables
            if t is not tables.seals
        }


def assert_derived_rows_are_fresh(desk):
    with desk.read() as db:
        ids = db.scalars(select(tables.cases.c.id)).all()
        fresh = derived_rows.rows_of(db, list(case_loading.load(db, desk.rules, ids)))
        assert damage.in_party_search(db) == []
        for table in tables.DERIVED_BY_CASE:
            stored = db.execute(select(table).order_by(*table.primary_key)).mappings().all()
            assert [dict(row) for row in stored] == [
                row for case in fresh for row in case.get(table, [])
            ]


def run_sql(desk, statement):
    """Run SQL directly, bypassing the office's checks and audit trail."""
    with single_transaction(desk.location, writes=True) as db:
        db.exec_driver_sql(statement)


def work(desk, case_id, on, cost):
    record(desk, case_id, ev.VillageWork(on=d(on), amount=Decimal(cost)), because="A test")
