"""Which kinds of event an ordinance has at all, and which of them fit a case now."""

from collections.abc import Iterator
from datetime import datetime

from erosiondesk.law import events as ev
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.explain.ladder import ladder, what_is_next
from erosiondesk.law.explain.next_steps import (
    Kinds,
    next_steps,
    steps_to_meet,
    to_collect_from_surety,
    to_settle,
)
from erosiondesk.law.replay.assessment import Assessment
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.status import ENDED, IN_FORCE, Status

#: These mean something only under an ordinance that has a rule on them.
_ONLY_BY_RULE: Kinds = (
    *(ev.GroundIdle, ev.GroundStabilized, ev.VarianceGranted),
    *(ev.StockpilePlaced, ev.StockpileStabilized, ev.StockpileRemoved),
    *(ev.SedimentFound, ev.SedimentCleaned, ev.StartNoticeReceived, ev.BmpNoticeReceived),
)
#: Each of these is entered in the form of another kind, which is offered in its place.
_ENTERED_AS: dict[type[ev.Event], type[ev.Event]] = {
    ev.Payment: ev.FeePaid,
    ev.WorkRefunded: ev.RefundRequested,
}
_USUAL: dict[Status, Kinds] = {
    Status.INCOMPLETE: (ev.Withdrawn,),
    Status.UNDER_REVIEW: (ev.Withdrawn,),
    Status.AWAITING_INFORMATION: (ev.Disapproved, ev.Withdrawn),
    Status.APPROVED: (ev.SuretyPosted, ev.Withdrawn),
    **dict.fromkeys(
        IN_FORCE,
        (ev.VillageInspection, ev.PermitExtended, ev.AmendmentSubmitted, ev.Transferred),
    ),
    Status.DEEMED_APPROVED: (ev.WorkStarted, ev.VillageInspection),
    Status.UNDER_DEVELOPER: (ev.VillageInspection, ev.Transferred),
    Status.EXPIRED: (ev.VillageInspection,),
}
_MOST_RUNGS = 3


def in_use(pack: Pack) -> list[type[ev.Event]]:
    """The kinds that staff can record under this pack."""
    clocks = [clock for clock in pack.clock if not (clock.off or clock.blank)]
    named = {name for c in clocks for name in (*c.starts_with, *c.met_by, *c.stopped_by)}
    named.update(action for gate in pack.gate if not gate.off for action in gate.actions)
    left_out = {kind.kind for kind in _ONLY_BY_RULE} - named
    left_out.update(step.id for step in pack.step if step.off)
    left_out.update(kind.kind for kind in _ENTERED_AS)
    left_out.update([ev.ReviewAssigned.kind] * (len(pack.reviewers) < 2))
    return [kind for name, kind in pack.kinds.items() if kind.action and name not in left_out]


def fitting(assessment: Assessment, now: datetime) -> list[type[ev.Event]]:
    """The kinds that are likely now and are allowed, the likeliest first."""
    usable, actions = in_use(assessment.result.rules.pack), Actions(assessment.result, now)
    likely = dict.fromkeys(_ENTERED_AS.get(kind, kind) for kind in _likely(assessment, now))
    return [kind for kind in likely if kind in usable and not actions.why_not(kind)]


def _likely(assessment: Assessment, now: datetime) -> Iterator[type[ev.Event]]:
    result, today = assessment.result, now.date()
    status = result.summary_on(today).status
    state, account, work = (
        result.enforcement(today),
        result.account(today),
        result.village_work(today),
    )
    running = [d for d in assessment.open_deadlines(today) if not d.clock.is_permission]
    yield from next_steps(assessment, today)
    yield from [ev.FeePaid] * bool(account.owed or work.owed)
    yield from [ev.RefundRequested] * bool(account.unpromised_credit)
    if status in ENDED:
        yield from to_settle(account)
    elif state.is_in_compliance:
        yield from _USUAL.get(status, ())
    yield from [ev.Violation] * (status not in ENDED)
    if work.owed and account.surety_held:
        yield to_collect_from_surety(account)
    if not state.is_in_compliance:
        yield from (ev.Compliance, ev.VillageInspection)
        running = [each for each in running if each.clock.id != rule_ids.PERMIT_EXPIRY]
    pressing = (d for d in running if d.outlasts_case or d.clock.owed_by == "village")
    yield from (kind for d in pressing for kind in steps_to_meet(d.clock, result.rules)[:1])
    if state.events:
        ahead = what_is_next(ladder(assessment, now), state)
        yield from (rung.kind for rung in ahead[:_MOST_RUNGS])
    recorded = {type(event) for event in result.events}
    own = (kind for kind in result.rules.pack.kinds.values() if issubclass(kind, ev.OwnStep))
    yield from (kind for kind in own if kind not in recorded and status not in ENDED)
    yield from (kind for d in running for kind in steps_to_meet(d.clock, result.rules)[:1])
