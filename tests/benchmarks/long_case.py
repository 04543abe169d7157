"""One case with 2,000 events: opening each of its tabs, and saving another event."""

import tempfile
from contextlib import closing
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import count, islice
from pathlib import Path

from erosiondesk.gui.routes import CaseTab, EnforcementView, ScreenId, ToCase
from erosiondesk.law import events as ev
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.office import opening
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.core.settings import Settings, Village
from tests.benchmarks.window import timed, window_on
from tests.offices import CALENDAR, SITE

EVENTS = 2_000
_WEEKS = 400


def history(start):
    """A troubled job: three logs and a visit each week, and a violation every fourth week."""
    yield from (kind(on=start) for kind in (ev.ApplicationComplete, ev.Approved, ev.PermitIssued))
    yield ev.WorkStarted(on=start)
    for week in count():
        day = start + timedelta(weeks=week)
        yield from (ev.SelfInspection(on=day + timedelta(n)) for n in (1, 3, 5))
        yield ev.VillageInspection(on=day, findings=(ev.Finding("Silt fence", "good"),))
        yield ev.Note(on=day, text="The neighbor called.")
        if week % 4 == 0:
            party = f"Builder {week % 3}"
            yield ev.Violation(on=day, provision="Silt fence down", responsible=party)
            yield ev.NoticeOfViolation(on=day, to=party, served="mailed")
            yield ev.Compliance(on=day + timedelta(4))
        if week % 50 == 0:
            yield ev.Citation(on=day + timedelta(5), to=f"Builder {week % 3}", served="mailed")
            yield ev.VillageWork(on=day, amount=Decimal(900))
            yield ev.BillSent(on=day, pay_by=day + timedelta(30), served="mailed")


def create(path, ordinance):
    settings = Settings(Village("Village of Testing"), load_pack(ordinance), CALENDAR)
    events = list(islice(history(date.today() - timedelta(weeks=_WEEKS)), EVENTS))
    details = CaseDetails(address="1 Elm St", site=SITE, parties={"owner": Party("Olive Owner")})
    with closing(opening.create(path, settings, "Benchmark")) as desk:
        return cases.open_case(desk, details, events)


def measure(path, size):
    """The slowest of each under either ordinance. The size of the office plays no part."""
    with tempfile.TemporaryDirectory() as folder:
        found = [_figures(Path(folder, name), name) for name in ("waterford", "grantsburg")]
    return {name: max(each[name] for each in found) for name in found[0]}


def _figures(path, ordinance):
    case_id = create(path, ordinance)
    with window_on(path) as window:
        desk = window.desk
        open_case = partial(window.open_case, case_id)
        opening_times = [timed(open_case, 5, setup=partial(window.go, ScreenId.REPORTS))]
        tabs = window.current.tabs
        for index in range(1, tabs.count()):
            opening_times.append(timed(partial(tabs.setCurrentIndex, index), 5, setup=open_case))
        for view in EnforcementView:
            route = ToCase(case_id, CaseTab.ENFORCEMENT, view)
            opening_times.append(timed(partial(window.go, route), 5, setup=open_case))

        def save():
            timeline.record(desk, window.current.case, ev.SelfInspection(on=desk.today))

        return {
            f"The slowest tab, with {EVENTS:,} events": max(opening_times),
            f"Save, with {EVENTS:,} events": timed(save, 10, setup=open_case),
        }
