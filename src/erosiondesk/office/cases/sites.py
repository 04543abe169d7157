"""Work on site: the village's visits, the permittee's own log, and the sites that are active."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from sqlalchemy import select

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases, documents, timeline
from erosiondesk.office.core import records
from erosiondesk.office.core.change import CaseVersion, Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

#: The list of sites shows this many, the newest first.
MOST_SITES = 150


def at_work(desk: Desk) -> list[Case]:
    """Where work has started and the site is neither stabilized nor closed."""
    rows, today = t.case_rows.c, desk.today
    over = [Status.STABILIZED.value, Status.CLOSED.value, Status.WITHDRAWN.value]
    started = select(t.events.c.id).where(
        t.events.c.case_id == rows.case_id, t.events.c.kind == ev.WorkStarted.kind
    )
    live = [status.value for status in Status if status.value not in over]
    query = select(rows.case_id).where(
        rows.status.in_(live), t.case_row_on(today), started.exists()
    )
    with desk.read() as db:
        ids = db.scalars(query.order_by(rows.case_id.desc()).limit(MOST_SITES)).all()
        found = list(records.load(db, desk.rules, ids))
    return [case for case in found[::-1] if work_state(case)]


def work_state(case: Case) -> str | None:
    """While work is under way: "Active" or "Inactive"."""
    states = {
        ev.WorkStarted: "Active",
        ev.WorkResumed: "Active",
        ev.SiteInactive: "Inactive",
        ev.FinalStabilization: None,
    }
    ordered = sorted(case.events, key=ev.chronological, reverse=True)
    return next((states[type(event)] for event in ordered if type(event) in states), None)


def log_inspections(desk: Desk, case: CaseVersion, logged: Sequence[ev.SelfInspection]) -> None:
    """Several lines of the permittee's log, together or not at all."""
    if not logged:
        raise Refused("Enter the date of at least one inspection.")
    with desk.change(ev.SelfInspection.action) as change:
        current = records.load_for_update(change, case)
        known = {event.when for event in current.events if isinstance(event, ev.SelfInspection)}
        opened = min((event.on for event in current.events), default=date.min)
        for place, event in enumerate(logged):
            faults = [problem.message for problem in timeline.problems(event, change.today)]
            faults += ["That is before anything else on this case."] * (event.on < opened)
            faults += ["That inspection is already logged, or is entered twice here."] * (
                event.when in known
            )
            if faults:
                raise Refused(Problem(faults[0], f"on_{place}"))
            known.add(event.when)
            timeline.record(desk, cases.get(desk, case.id), event)


def write_up(
    desk: Desk,
    case: Case,
    visit: ev.VillageInspection,
    photos: Sequence[Path] = (),
    thumbnailer: documents.Thumbnailer | None = None,
    progress: Progress = no_progress,
) -> None:
    with desk.change(visit.action):
        timeline.record(desk, case, visit)
        documents.attach(
            desk,
            case.id,
            photos,
            event_order=case.next_order,
            thumbnailer=thumbnailer,
            progress=progress,
        )
