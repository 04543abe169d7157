"""Work on site: village inspections, the permittee's inspection log, and the active sites."""

from collections.abc import Iterator, Sequence
from datetime import date

from sqlalchemy import select

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import photos
from erosiondesk.office.documents.documents import Document
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import tables as t

#: The list of sites shows at most this many, the newest first.
MAX_SITES = 150


def active_sites(desk: Desk) -> Iterator[Case]:
    """The cases where work has started and the site is not stabilized, closed or withdrawn."""
    rows = t.case_rows.c
    today = desk.today
    finished = [Status.STABILIZED.value, Status.CLOSED.value, Status.WITHDRAWN.value]
    started = select(t.events.c.id).where(
        t.events.c.case_id == rows.case_id, t.events.c.kind == ev.WorkStarted.kind
    )
    unfinished = [status.value for status in Status if status.value not in finished]
    query = select(rows.case_id).where(
        rows.status.in_(unfinished), t.case_row_on(today), started.exists()
    )
    with desk.read() as db:
        ids = db.scalars(query.order_by(rows.case_id.desc()).limit(MAX_SITES)).all()
    return filter(work_state, cases.one_by_one(desk, ids))


def work_state(case: Case) -> str | None:
    """Either "Active" or "Inactive", or None before work starts and after final stabilization."""
    states = {
        ev.WorkStarted: "Active",
        ev.WorkResumed: "Active",
        ev.SiteInactive: "Inactive",
        ev.FinalStabilization: None,
    }
    changes = ev.in_order(event for event in case.events if type(event) in states)
    return states[type(changes[-1])] if changes else None


def log_inspections(desk: Desk, case: CaseVersion, logged: Sequence[ev.SelfInspection]) -> None:
    """Record several inspections from the permittee's log, all or none."""
    if not logged:
        raise Refused("Enter the date of at least one inspection.")
    with desk.change(ev.SelfInspection.action) as change:
        current = case_loading.load_for_update(change, case)
        known = {event.when for event in current.events if isinstance(event, ev.SelfInspection)}
        opened = min((event.on for event in current.events), default=date.min)
        for index, event in enumerate(logged):
            messages = [problem.message for problem in timeline.problems(event, change.today)]
            if event.on < opened:
                messages.append("That is before anything else on this case.")
            if event.when in known:
                messages.append("That inspection is already logged, or is entered twice here.")
            if messages:
                raise Refused(Problem(messages[0], f"on_{index}"))
            known.add(event.when)
        timeline.record_all(desk, cases.get(desk, case.id), logged)


def record_inspection(
    desk: Desk,
    case: Case,
    visit: ev.VillageInspection,
    entries: Sequence[photos.PhotoEntry] = (),
    progress: Progress = no_progress,
    irregular_because: str = "",
) -> None:
    """Record a village inspection and attach its photos, in one transaction."""
    with desk.change(visit.action):
        timeline.record(desk, case, visit, irregular_because)
        photos.save(desk, case.id, case.next_order, entries, progress)


def photos_of(desk: Desk, case: Case, visit: ev.Event) -> list[Document]:
    return [each.document for each in photos.of_case(desk, case) if each.visit.order == visit.order]
