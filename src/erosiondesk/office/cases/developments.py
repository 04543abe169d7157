"""What the other cases of a subdivision hold up. A case's own replay cannot see them."""

from collections.abc import Iterator

from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.replay import gates
from erosiondesk.law.replay.replay import state_before
from erosiondesk.law.replay.result import ReplayStep
from erosiondesk.law.rules.facts import DEVELOPMENT_IN_VIOLATION
from erosiondesk.law.status import Status
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Problem
from erosiondesk.store import tables as t


def objections(desk: Desk, case: Case, step: ReplayStep) -> tuple[list[Problem], list[Problem]]:
    """The further refusals and warnings, if another part of the subdivision is in violation."""
    event = step.event
    conditions = (
        c for g in case.rules.gates(event.kind, event.on) for c in (g.condition, g.requires) if c
    )
    if not any(DEVELOPMENT_IN_VIOLATION in condition.facts for condition in conditions):
        return [], []
    violating = [
        other.details.number
        for other in _others(desk, case)
        if other.assessment.result.enforcement(event.on).is_violating
    ]
    if not violating:
        return [], []
    state = state_before(case.assessment.result, event)
    state.clocks.site.readers[DEVELOPMENT_IN_VIOLATION] = lambda: True
    which = f"Out of compliance: {formatting.first_few(violating)}."
    refusals, warnings = (
        [
            replace(p, message=f"{which} {p.message}")
            for p in found
            if p not in (*step.refusals, *step.warnings)
        ]
        for found in gates.objections(event, step.concerned, state)
    )
    return refusals, warnings


def cautions(desk: Desk, case: Case, event: ev.Event) -> Iterator[str]:
    """The lots whose work would be left without the developer's permit, once that is finished."""
    if not isinstance(event, ev.FinalStabilization | ev.Closed):
        return
    lots = select(t.lots.c.case_id).where(t.lots.c.development_id == case.id)
    with desk.read() as db:
        found = list(case_loading.load(db, desk.rules, sorted(db.scalars(lots))))
    at_work = [
        lot.details.number
        for lot in found
        if lot.assessment.result.summary_on(event.on).status is Status.UNDER_DEVELOPER
        and any(isinstance(each, ev.WorkStarted) and each.on <= event.on for each in lot.events)
    ]
    if at_work:
        yield f"Lots under this permit are not yet stabilized: {formatting.first_few(at_work)}."


def _others(desk: Desk, case: Case) -> Iterator[Case]:
    """The developer's case and the other lots, if they have had any enforcement."""
    whole = case.lot.developer.id if case.lot else case.id
    enforced = t.enforcement_rows.c.case_id
    lots = select(t.lots.c.case_id).where(t.lots.c.development_id == whole)
    query = select(enforced).where(enforced.in_(lots) | (enforced == whole), enforced != case.id)
    with desk.read() as db:
        yield from list(case_loading.load(db, desk.rules, sorted(db.scalars(query))))
