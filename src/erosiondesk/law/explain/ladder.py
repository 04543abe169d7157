"""The enforcement steps of one case: what is done, what is allowed, from when, and why not."""

from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import is_before
from erosiondesk.law.deadlines.deadlines import Deadline, longest_wait
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.events.references import name_of
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.replay.assessment import Assessment
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Rule, in_force
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.status import Status
from erosiondesk.municipality import worded

RESOLVED = "Resolved"
#: The step that normally comes before each of these. No gate requires it.
_FOLLOWS: dict[type[ev.Event], type[ev.Event]] = {
    ev.CeaseAndDesist: ev.ReferredToAttorney,
    ev.WarrantIssued: ev.EntryRefused,
    ev.Judgment: ev.Citation,
    ev.Citation: ev.Violation,
}


class RungStatus(StrEnum):
    """Whether an enforcement step is done, allowed or blocked."""

    IN_FORCE = "In force"
    DONE = "Done"
    ALLOWED = "Allowed now"
    WAITING = "Not yet"
    BARRED = "Not now"


class Rung(Struct, frozen=True):
    """One enforcement step of the pack, as it applies to a case."""

    rule: Rule
    kind: type[ev.Event]
    status: RungStatus
    #: Each time it was done, since the site fell out of compliance or before.
    done: Sequence[ev.Event]
    why_not: str
    wait: Deadline | None

    @property
    def is_done(self) -> bool:
        return self.status in (RungStatus.DONE, RungStatus.IN_FORCE)


def ladder(assessment: Assessment, now: datetime) -> list[Rung]:
    result, today = assessment.result, now.date()
    state = result.enforcement(today)
    running = assessment.open_deadlines(today)
    certified = result.village_work(today).certified
    actions = Actions(result, now)
    current = {event.order for event in (*state.episode, *certified)}
    rungs = []
    for rule in in_force(result.rules.pack.rung, today):
        kind, wait = result.rules.pack.kinds[rule.id], longest_wait(running, rule.id)
        done = [event for event in (*state.events, *certified) if event.kind == kind.kind]
        why = actions.why_not(kind) or _out_of_turn(kind, assessment, today)
        if any(event in state.orders for event in done):
            status = RungStatus.IN_FORCE
        elif any(event.order in current for event in done):
            status = RungStatus.DONE
        elif wait and is_before(now, wait.due):
            status = RungStatus.WAITING
        else:
            status = RungStatus.BARRED if why else RungStatus.ALLOWED
        rungs.append(Rung(result.rules.quoted(rule, today), kind, status, done, why, wait))
    return rungs


def what_is_next(rungs: Sequence[Rung], state: EnforcementState) -> list[Rung]:
    """The steps that are allowed or waiting, except any that matters have already gone past.

    While something is uncured, lifting an order is not among them. Afterward, only that
    and collecting are.
    """
    lifting = ev.StopWorkRetracted, ev.RevocationRetracted
    collecting = ev.BillSent, ev.TaxRollCertified, ev.Judgment
    first = next((n for n, rung in enumerate(rungs) if rung.is_done), 0)
    possible = (RungStatus.ALLOWED, RungStatus.WAITING)
    unlikely = [ev.EntryRefused, *[ev.Injunction] * (not state.latest(ev.ReferredToAttorney.kind))]
    found = [r for r in rungs[first:] if r.status in possible and r.kind not in unlikely]
    if state.uncured or state.open_violations:
        return [rung for rung in found if rung.kind not in lifting]
    return [rung for rung in found if rung.kind in (*lifting, *collecting)]


def history_of(event: ev.Event, state: EnforcementState) -> list[str]:
    """When it was done and, for a notice, each service or return, and what has become of it."""
    when = formatting.full_date(event.when)
    notice = state.notices.get(event.order)
    if notice is None:
        return [when]
    ways = ev.SERVICES | {ev.RETURNED: "Returned", "": "" if notice.service else "Not served yet"}
    issued = notice.event
    lines = [
        formatting.dotted(
            when, ways.get(issued.served, issued.served), issued.tracking, *issued.recipients
        )
    ]
    lines += (
        formatting.dotted(
            formatting.full_date(each.when), ways.get(each.how, each.how), each.tracking, each.to
        )
        for each in notice.service
    )
    if notice.lifted_by:
        lines.append(f"Lifted: {formatting.lower_first(name_of(notice.lifted_by))}")
    elif isinstance(issued, ev.Demand) and notice.is_cured:
        is_set_aside = any(each.set_aside_by for each in notice.violations)
        lines.append("A violation in it was set aside" if is_set_aside else "Complied with")
    return lines


def stay_warning(state: EnforcementState, rules: Rules, on: date) -> str:
    gates = (gate for gate in in_force(rules.pack.gate, on) if gate.id == rule_ids.NOT_STAYED)
    if (appeal := state.staying) and (gate := next(gates, None)):
        since = formatting.full_date(appeal.filed.on)
        return f"An appeal has been pending since {since}. {gate.wording} ({gate.citation})"
    return ""


def stage(assessment: Assessment, on: date) -> str:
    """The name of the most serious enforcement matter that is still open."""
    result = assessment.result
    state, running = result.enforcement(on), {d.clock.id for d in assessment.open_deadlines(on)}
    stages = {
        "Stop-work order": state.stop_work,
        "Court order": any(isinstance(order, ev.CourtOrder) for order in state.orders),
        "Permit revoked": result.summary_on(on).status is Status.REVOKED and state.is_revoked,
        "Under notice": state.uncured,
        "In violation": state.counting,
        "On appeal": state.pending,
        worded("Village work unpaid"): result.village_work(on).owed,
        "Judgment unpaid": state.court.unpaid(),
        "Citation pending": state.court.pending,
        "Complaint": rule_ids.COMPLAINT in running,
        "To confirm": state.open_violations,
    }
    return next((name for name, is_so in stages.items() if is_so), RESOLVED)


def _out_of_turn(kind: type[ev.Event], assessment: Assessment, today: date) -> str:
    state = assessment.result.enforcement(today)
    if (earlier := _FOLLOWS.get(kind)) and not state.latest(earlier.kind):
        return f"It follows “{earlier.label}”, which is not on record."
    if kind is ev.TaxRollCertified:
        return (
            "" if assessment.result.village_work(today).past_due(today) else "No bill is past due."
        )
    return ""
