"""What staff are likely to do next, and why an action is not open to them yet."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of, time_of
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.replay.assessment import Assessment
from erosiondesk.law.replay.replay import replay
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.status import ENDED, Status

Kinds = tuple[type[ev.Event], ...]

DECISIONS: Kinds = (ev.Approved, ev.InformationRequested, ev.Disapproved)

_BY_STATUS: dict[Status, Kinds] = {
    Status.NONE: (ev.ApplicationComplete, ev.ApplicationReceived),
    Status.INCOMPLETE: (ev.ApplicationComplete,),
    Status.UNDER_REVIEW: DECISIONS,
    Status.AWAITING_INFORMATION: (ev.InformationReceived,),
    Status.APPROVED: (ev.PermitIssued,),
    Status.DISAPPROVED: (ev.ApplicationComplete, ev.Closed),
    Status.DEEMED_APPROVED: (ev.PermitIssued,),
    Status.EXPIRED: (ev.PermitExtended, ev.FinalStabilization, ev.Closed),
    Status.STABILIZED: (ev.Closed,),
    Status.REVOKED: (ev.Closed,),
}


def next_steps(
    site: Site, events: Sequence[ev.Event], rules: Rules, assessment: Assessment, today: date
) -> Kinds:
    """The kinds of event that staff are likely to record next, most likely first."""
    summary = assessment.result.summary_on(today)
    # A decision comes before anything else, since a late one is a deemed approval.
    if summary.status is not Status.UNDER_REVIEW and (first := _enforcing(assessment, today)):
        return (first,)
    if summary.status is Status.NONE and any(isinstance(e, ev.EnforcementEvent) for e in events):
        return (ev.Closed,)  # Nobody has applied, so there is nothing to mark complete.
    if summary.status is Status.ISSUED:
        return _on_site(events, assessment.open_deadlines(today))
    if summary.status is Status.EXPIRED and not assessment.open_deadlines(today):
        return (ev.Closed,)  # It expired before it was imported.
    account, steps = assessment.result.account(today), _BY_STATUS.get(summary.status, ())
    if summary.status in (Status.INCOMPLETE, Status.APPROVED) and account.permit_fees_owed:
        return (ev.FeePaid, *steps)
    if summary.status is Status.APPROVED and why_not(ev.PermitIssued, site, events, rules, today):
        return (ev.SuretyPosted, *steps)
    if summary.status in (Status.STABILIZED, *ENDED):
        loose_ends: dict[type[ev.Event], Decimal] = {
            ev.FeePaid: account.owed,
            ev.SuretyReleased: account.surety_held,
            ev.Refunded: max(account.credit, ev.ZERO),
        }
        tasks = (d.clock for d in assessment.open_deadlines(today) if d.clock.owed_by != "village")
        on_site = [kind for clock in tasks if clock.kind == "task" for kind in steps_to_meet(clock)]
        return (*on_site, *(kind for kind, amount in loose_ends.items() if amount), *steps)
    return steps


def steps_to_meet(clock: Clock) -> Kinds:
    if clock.id in (rule_ids.REVIEW_DECISION, rule_ids.DEEMED_APPROVAL):
        return DECISIONS
    if clock.id == rule_ids.PERMIT_EXPIRY:
        return _BY_STATUS[Status.EXPIRED]
    return tuple(kind for name in clock.met_by if (kind := ev.KINDS[name]).action)


def why_not(
    kind: type[ev.Event], site: Site, events: Sequence[ev.Event], rules: Rules, now: date
) -> str | None:
    """Why this kind of event would be refused now, whatever is typed into its form."""
    if issubclass(kind, ev.LedgerEntry):
        return None
    required = {
        name: _placeholder(spec, day_of(now), events)
        for name, spec in ev.own_specs(kind).items()
        if spec.required
    }
    order = max((event.order for event in events), default=0) + 1
    probe = kind(on=day_of(now), at=time_of(now), order=order, **required)
    step = replay(site, [*events, probe], rules, rules.choices).step_of(order)
    assert step
    return next((str(p) for p in step.refusals if not p.field), step.no_effect)


def _placeholder(spec: FieldSpec, today: date, events: Sequence[ev.Event]) -> Any:
    """A value for a required field that passes validation."""
    if spec.field_type in (FieldType.WHOLE, FieldType.MONEY):
        return spec.minimum
    on_record = (event.kind for event in events if event.kind in spec.choices)
    return (
        today
        if spec.field_type is FieldType.DATE
        else next(on_record, next(iter(spec.choices), ""))
    )


def _enforcing(assessment: Assessment, today: date) -> type[ev.Event] | None:
    owed = [
        d.clock
        for d in assessment.open_deadlines(today)
        if d.outlasts_case and d.clock.kind in ("task", "deadline") and not d.clock.warn_days
    ]
    for clock in sorted(owed, key=lambda clock: clock.kind != "task"):
        for kind in steps_to_meet(clock):
            is_drawable = assessment.result.account(today).surety_held
            gates = assessment.result.rules.gates(kind.kind, today)
            draws_first = any(gate.id == rule_ids.SURETY_DRAWN_FIRST for gate in gates)
            return ev.SuretyDraw if kind is ev.BillSent and is_drawable and draws_first else kind
    return ev.Compliance if assessment.result.enforcement(today).uncured else None


def _on_site(events: Sequence[ev.Event], open_deadlines: list[Deadline]) -> Kinds:
    if not any(isinstance(event, ev.WorkStarted) for event in events):
        return (ev.WorkStarted, ev.BmpInstalled)
    pauses = [e for e in events if isinstance(e, ev.SiteInactive | ev.WorkResumed)]
    if isinstance(max(pauses, key=ev.chronological, default=None), ev.SiteInactive):
        return (ev.WorkResumed,)
    owed = (d for d in open_deadlines if d.clock.kind == "deadline" and d.clock.starts_with)
    notices_first = sorted(owed, key=lambda d: d.clock.repeats or d.clock.routine)
    kinds = [kind for deadline in notices_first for kind in steps_to_meet(deadline.clock)]
    return tuple(dict.fromkeys([*kinds, ev.FinalStabilization]))
