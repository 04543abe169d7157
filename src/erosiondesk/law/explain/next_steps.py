"""What staff are likely to do next on a case."""

from datetime import date

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.money.account import Account, surety_required
from erosiondesk.law.replay.assessment import Assessment
from erosiondesk.law.replay.result import ReplayResult
from erosiondesk.law.replay.state_clocks.money import MONEY_STATES
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.rules.situation import RECORDED, Situation
from erosiondesk.law.status import ENDED, OPEN_APPLICATION, Status

Kinds = tuple[type[ev.Event], ...]

DECISIONS: Kinds = (ev.Approved, ev.InformationRequested, ev.Disapproved)

#: The sets of steps that are offered together, as the possible answers to one question.
ANSWERS: tuple[Kinds, ...] = (
    DECISIONS,
    (ev.AmendmentPermitted, ev.AmendmentRefused),
    (ev.PermitExtended, ev.ExtensionRefused),
    (ev.Approved, ev.Disapproved),
)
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
    Status.REVOKED: (ev.Closed, ev.ApplicationComplete),
}


def next_steps(assessment: Assessment, today: date) -> Kinds:
    """The kinds of event that staff are likely to record next, most likely first."""
    result = assessment.result
    summary = result.summary_on(today)
    status = summary.application if summary.application in OPEN_APPLICATION else summary.status
    # A decision comes before anything else, since a late one is a deemed approval.
    if status is not Status.UNDER_REVIEW and (first := _enforcing(assessment, today)):
        return (ev.Approved, ev.Disapproved) if first is ev.Approved else (first,)
    if status is Status.NONE and result.enforcement(today).events:
        # Nobody has applied, so there is nothing to mark complete.
        return (ev.Violation,) if _has_unrecorded_trouble(result, today) else (ev.Closed,)
    if status is Status.UNDER_DEVELOPER:
        has_started = any(isinstance(event, ev.WorkStarted) for event in result.events)
        return (ev.FinalStabilization if has_started else ev.WorkStarted,)
    if status is Status.ISSUED:
        return _on_site(result, assessment.open_deadlines(today))
    account = result.account(today)
    if status is Status.EXPIRED and not any(
        deadline.clock.during not in MONEY_STATES for deadline in assessment.open_deadlines(today)
    ):
        return (*to_settle(account), ev.Closed)  # It expired before it was imported.
    steps = _BY_STATUS.get(status, ())
    if status in (Status.INCOMPLETE, Status.APPROVED) and account.permit_fees_owed:
        return (ev.FeePaid, *steps)
    if status is Status.APPROVED and Actions(result, today).why_not(ev.PermitIssued):
        return (*_before_issue(result, today), *steps)
    if status in (Status.STABILIZED, Status.REVOKED, *ENDED):
        tasks = (d.clock for d in assessment.open_deadlines(today) if d.clock.owed_by != "village")
        on_site = [
            kind
            for clock in tasks
            if clock.kind == "task"
            for kind in steps_to_meet(clock, result.rules)
        ]
        money = to_settle(account)
        # The surety may have to pay for work that has been done, or that is still needed.
        if result.village_work(today).owed or result.enforcement(today).open_violations:
            money = tuple(kind for kind in money if kind is not ev.SuretyReleased)
        return (*on_site, *money, *steps)
    return steps


def _before_issue(result: ReplayResult, today: date) -> Kinds:
    """The steps that a permit's own gates still call for, and a surety if one is lacking."""
    rules, site = result.rules, result.site_on(today)
    at = Situation(site, latest={step.event.kind: step.event for step in result.steps})
    needed = (
        name.removesuffix(f".{RECORDED}")
        for gate in rules.gates(ev.PermitIssued.kind, today)
        if gate.requires and gate.condition.holds(at) is not False and not gate.requires.holds(at)
        for name in gate.requires.facts
        if name.endswith(f".{RECORDED}") and not at(name)
    )
    kinds = [rules.pack.kinds[name] for name in needed]
    required = surety_required(result.events, today)
    is_short = result.account(today).surety_good_on(today) < (
        (required and required.amount) or ev.CENT
    )
    if is_short and (required or rules.surety_is_mandatory(site, today)):
        kinds.append(ev.SuretyPosted)
    return tuple(kinds)


def to_settle(account: Account) -> Kinds:
    """The steps that clear what is owed and held, so that the case can close."""
    refunds = account.open_refunds
    loose_ends: dict[type[ev.Event], object] = {
        ev.FeePaid: account.owed,
        ev.SuretyReleased: account.unpromised_surety,
        ev.RefundRequested: account.unpromised_credit or account.deposit_held,
        ev.RefundApproved: any(not each.approval for each in refunds),
        ev.Refunded: any(each.approval for each in refunds),
    }
    return tuple(kind for kind, is_loose in loose_ends.items() if is_loose)


def to_offer(steps: Kinds) -> Kinds:
    """The likeliest step, with the other answers to the same question if it is one."""
    answers = (each for each in ANSWERS if steps[: len(each)] == each)
    return next(answers, steps[:1])


def in_words(steps: Kinds) -> str:
    """The next step for a list. There is none while nobody has applied and nothing is amiss."""
    offered = () if steps == _BY_STATUS[Status.NONE] else to_offer(steps)
    return "Record the decision" if offered in ANSWERS else "".join(kind.action for kind in offered)


def steps_to_meet(clock: Clock, rules: Rules) -> Kinds:
    if clock.id in (rule_ids.REVIEW_DECISION, rule_ids.DEEMED_APPROVAL):
        return DECISIONS
    if clock.id == rule_ids.PERMIT_EXPIRY:
        return _BY_STATUS[Status.EXPIRED]
    return tuple(kind for name in clock.met_by if (kind := rules.pack.kinds[name]).action)


def _has_unrecorded_trouble(result: ReplayResult, today: date) -> bool:
    """Whether the latest visit found a deficiency that no violation accounts for."""
    events = (step.event for step in reversed(result.steps_through(today)))
    visit = next((event for event in events if isinstance(event, ev.VillageInspection)), None)
    if visit is None or not any(finding.is_deficient for finding in visit.findings):
        return False
    return all(each.last < visit.on for each in result.enforcement(today).violations.values())


def _enforcing(assessment: Assessment, today: date) -> type[ev.Event] | None:
    owed = [
        d.clock
        for d in assessment.open_deadlines(today)
        if d.outlasts_case and d.clock.kind in ("task", "deadline") and not d.clock.warn_days
    ]
    for clock in sorted(owed, key=lambda clock: clock.kind != "task"):
        for kind in steps_to_meet(clock, assessment.result.rules):
            account = assessment.result.account(today)
            gates = assessment.result.rules.gates(kind.kind, today)
            draws_first = any(gate.id == rule_ids.SURETY_DRAWN_FIRST for gate in gates)
            if not (kind is ev.BillSent and account.surety_held and draws_first):
                return kind
            return to_collect_from_surety(account)
    return ev.Compliance if assessment.result.enforcement(today).uncured else None


def to_collect_from_surety(account: Account) -> type[ev.Event]:
    """Cash can be drawn at once. A bond or letter of credit pays only on demand."""
    has_cash = any(share.type == ev.CASH for share in account.live_shares)
    return ev.SuretyDraw if has_cash or account.open_demands else ev.SuretyDemanded


def _on_site(result: ReplayResult, open_deadlines: list[Deadline]) -> Kinds:
    events = result.events
    answers = [
        kind
        for deadline in open_deadlines
        if isinstance(deadline.trigger, ev.AmendmentSubmitted | ev.ExtensionRequested)
        or deadline.clock.id == rule_ids.RAIN_TIMING
        for kind in steps_to_meet(deadline.clock, result.rules)
    ]
    if answers:
        return tuple(dict.fromkeys(answers))
    if not any(isinstance(event, ev.WorkStarted) for event in events):
        return (ev.WorkStarted, ev.BmpInstalled)
    pauses = ev.in_order(e for e in events if isinstance(e, ev.SiteInactive | ev.WorkResumed))
    if pauses and isinstance(pauses[-1], ev.SiteInactive):
        return (ev.WorkResumed,)
    owed = (d for d in open_deadlines if d.clock.kind == "deadline" and d.clock.starts_with)
    notices_first = sorted(owed, key=lambda d: d.clock.repeats or d.clock.routine)
    kinds = [
        kind for deadline in notices_first for kind in steps_to_meet(deadline.clock, result.rules)
    ]
    return tuple(dict.fromkeys([*kinds, ev.FinalStabilization]))
