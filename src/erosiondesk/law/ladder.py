"""The ladder of enforcement on one case: what is done, what is allowed, from when, and why not."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law import rule_ids, words
from erosiondesk.law.assessment import Assessment
from erosiondesk.law.counting import DAY, day_of, is_before
from erosiondesk.law.deadlines import Deadline, Outcome, longest_wait
from erosiondesk.law.enforcement import Enforcement
from erosiondesk.law.next_steps import why_not
from erosiondesk.law.pack import Rule, in_force
from erosiondesk.law.practices import practices
from erosiondesk.law.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.violations import runs

RESOLVED = "Resolved"
#: No gate stops these, since a court's act is a fact. But they do not come out of the blue.
_FOLLOWS: dict[type[ev.Event], type[ev.Event]] = {
    ev.CeaseAndDesist: ev.ReferredToAttorney,
    ev.WarrantIssued: ev.EntryRefused,
    ev.Judgment: ev.Citation,
    ev.Citation: ev.Violation,
}


class Reach(StrEnum):
    IN_FORCE = "In force"
    DONE = "Done"
    ALLOWED = "Allowed now"
    WAITING = "Not yet"
    BARRED = "Not now"


class Rung(Struct, frozen=True):
    rule: Rule
    kind: type[ev.Event]
    reach: Reach
    #: Each time it was done, in this matter or an earlier one.
    done: Sequence[ev.Event]
    why_not: str
    wait: Deadline | None


class Lead(Struct, frozen=True):
    """Something on record that may be a violation. It is none until someone records it as one."""

    text: str
    first: date
    provision: str = ""
    through: date | None = None
    clock: str = ""


def ladder(
    site: Site, events: Sequence[ev.Event], assessment: Assessment, now: datetime
) -> list[Rung]:
    course, today = assessment.course, now.date()
    state = course.enforcement(today)
    running = assessment.open_deadlines(today)
    certified = course.recovery(today).certified
    rungs = []
    for rule in in_force(course.rules.pack.rung, today):
        kind, wait = ev.KINDS[rule.id], longest_wait(running, rule.id)
        done = [event for event in (*state.events, *certified) if isinstance(event, kind)]
        why = why_not(kind, site, events, course.rules, now) or _out_of_turn(
            kind, assessment, today
        )
        if any(event in state.orders for event in done):
            reach = Reach.IN_FORCE
        elif any(event in (*state.matter, *certified) for event in done):
            reach = Reach.DONE
        elif wait and is_before(now, wait.due):
            reach = Reach.WAITING
        else:
            reach = Reach.BARRED if why else Reach.ALLOWED
        rungs.append(Rung(rule, kind, reach, done, why, wait))
    return rungs


def history_of(event: ev.Event, state: Enforcement) -> list[str]:
    """When it was done and, for a notice, each time that it was served or came back."""
    when, later = words.full_date(event.when), state.service.get(event.order, ())
    if not isinstance(event, ev.Notice):
        return [when]
    ways = ev.SERVICES | {ev.RETURNED: "Returned", "": "" if later else "Not served yet"}
    since = (words.dotted(words.full_date(each.when), ways[each.how], each.to) for each in later)
    return [words.dotted(when, ways[event.served], event.to), *since]


def stay_warning(state: Enforcement, rules: Rules, on: date) -> str:
    gates = (gate for gate in in_force(rules.pack.gate, on) if gate.id == rule_ids.NOT_STAYED)
    if (appeal := state.staying) and (gate := next(gates, None)):
        since = words.full_date(appeal.filed.on)
        return f"An appeal has been pending since {since}. {gate.wording} ({gate.citation})"
    return ""


def stage(assessment: Assessment, on: date) -> str:
    """The gravest thing that is still open."""
    course = assessment.course
    state, running = course.enforcement(on), {d.clock.id for d in assessment.open_deadlines(on)}
    stages = {
        "Stop-work order": state.stop_work,
        "Court order": any(isinstance(order, ev.CourtOrder) for order in state.orders),
        "Under notice": state.uncured,
        "In violation": state.counting,
        "On appeal": state.pending,
        "Village work unpaid": course.recovery(on).owed,
        "Judgment unpaid": any(debt.unpaid for debt in course.forfeitures(on).debts),
        "Complaint": rule_ids.COMPLAINT in running,
        "To confirm": state.open_violations,
    }
    return next((name for name, is_so in stages.items() if is_so), RESOLVED)


def leads(assessment: Assessment, now: datetime) -> list[Lead]:
    """Newest first, without those that a recorded violation already covers."""
    course = assessment.course
    recorded = runs(step.event for step in course.steps)

    def is_covered(lead: Lead) -> bool:
        covering = (run for run in recorded if run.violation.on <= lead.first <= run.last)
        return any(lead.provision in ("", run.violation.provision) for run in covering)

    found = (lead for lead in _leads(assessment, now) if not is_covered(lead))
    return sorted(found, key=lambda lead: lead.first, reverse=True)


def _leads(assessment: Assessment, now: datetime) -> Iterator[Lead]:
    course, today = assessment.course, now.date()
    provisions = list(in_force(course.rules.pack.provision, today))
    behind = {clock: each.id for each in provisions for clock in each.clocks}
    for step in course.steps_through(today):
        if isinstance(step.event, ev.WorkStarted) and step.refusals:
            unpermitted = next((each.id for each in provisions if each.unpermitted), "")
            yield Lead("Work started without a permit", step.event.on, unpermitted)
    visits = [s.event for s in course.steps if isinstance(s.event, ev.VillageInspection)]
    for practice in practices(step.event for step in course.steps):
        if finding := practice.open_finding:
            seen = max(visit.on for visit in visits if finding in visit.findings)
            yield Lead(
                str(finding),
                seen,
                behind.get(rule_ids.COMPLY_BY, "") if finding.result != "missing" else "",
            )
    for duty in course.deadlines:
        is_missed = duty.is_overdue(now) or duty.outcome is Outcome.MET_LATE
        if duty.clock.id in behind and is_missed and (first := day_of(duty.due) + DAY) <= today:
            through = max(duty.closes - DAY, first) if duty.closes <= today else None
            text = f"“{duty.clock.title}” was due {words.full_date(duty.due)}"
            yield Lead(text, first, behind[duty.clock.id], through, duty.clock.id)


def _out_of_turn(kind: type[ev.Event], assessment: Assessment, today: date) -> str:
    state = assessment.course.enforcement(today)
    if (earlier := _FOLLOWS.get(kind)) and not state.latest(earlier.kind):
        return f"It follows “{earlier.label}”, which is not on record."
    if kind is ev.TaxRollCertified:
        bill = assessment.course.recovery(today).bill
        return "" if bill and bill.pay_by < today else "No bill is past due."
    return ""
