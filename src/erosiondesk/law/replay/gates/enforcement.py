"""The checks on the steps of enforcement."""

from datetime import datetime

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import is_before, is_past
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome, longest_wait
from erosiondesk.law.enforcement.appeals import appealable_kind
from erosiondesk.law.enforcement.court import coverage_of
from erosiondesk.law.enforcement.offenses import OffenseSpan, limitation_of, offense_spans
from erosiondesk.law.events.references import name_of
from erosiondesk.law.parties import party_key
from erosiondesk.law.replay.gates.checks import GateInput, check
from erosiondesk.municipality import worded


def _wait_before(given: GateInput) -> Deadline | None:
    """Of the waits that come before this kind of event, the one that ends last."""
    enforcement = given.state.enforcement
    start = enforcement.first_uncured
    if isinstance(given.event, ev.VillageWork):
        start = enforcement.intent.event if enforcement.intent else None
    waits = (
        d
        for d in given.state.clocks.all
        if (d.trigger is start if d.clock.during else not d.outcome)
    )
    return longest_wait(waits, given.event.kind)


def _days_cited(given: GateInput) -> list[OffenseSpan]:
    """The offense days that a citation would be the first to cover."""
    if not isinstance(given.event, ev.Citation):
        return []
    enforcement = given.state.enforcement
    citation = enforcement.as_issued(given.event, given.concerned)
    keys = {recorded.key for recorded in citation.violations}
    coverage = {key: list(enforcement.court.coverage.get(key, ())) for key in keys}
    for key, covered in coverage_of(given.event, citation.violations, citation):
        coverage[key].append(covered)
    violations = (each for each in enforcement.violations.values() if each.key in keys)
    spans = offense_spans(violations, coverage, given.state.rules)
    return [span for span in spans if span.citation is citation]


@check("finding_made", field="finding")
def finding_made(given: GateInput) -> str | None:
    is_made = (
        isinstance(given.event, ev.Revoked | ev.ReferredToAttorney) and given.event.finding.strip()
    )
    return None if is_made else "No finding is given."


@check("notice_uncured")
def notice_uncured(given: GateInput) -> str | None:
    is_given = given.state.enforcement.first_uncured or _refers_a_broken_order(given)
    return None if is_given else "No notice of violation or stop-work order is still uncured."


def _refers_a_broken_order(given: GateInput) -> bool:
    """Breaking a stop-work order is a ground of its own, even once what it was for is corrected.

    That is so only where no waiting period runs from the uncured notice.
    """
    event, rules, enforcement = given.event, given.state.rules, given.state.enforcement
    has_a_wait = any(gate.id == "wait_over" for gate in rules.gates(event.kind, event.on))
    order = enforcement.stop_work
    if has_a_wait or not (order and isinstance(event, ev.ReferredToAttorney)):
        return False
    since = (x for x in enforcement.violations.values() if x.counts and x.violation.on >= order.on)
    provisions = (rules.provision(each.violation.provision) for each in since)
    return any(provision and provision.against_an_order for provision in provisions)


@check("time_to_comply_over")
def time_to_comply_over(given: GateInput) -> str | None:
    for notice in reversed(given.state.enforcement.uncured):
        if (last := notice.event.value_of("comply_by")) and given.event.on <= last:
            return f"{name_of(notice.event)} gives them through {formatting.full_date(last)}."
    return None


@check("never_permitted")
def never_permitted(given: GateInput) -> str | None:
    if given.state.permitting.is_covered:
        return "This lot is under the developer's permit."
    return "This site has had a permit." if given.permit else None


@check("wait_over")
def wait_over(given: GateInput) -> str | None:
    if (wait := _wait_before(given)) and is_before(given.event.when, wait.due):
        why = f" {wait.clock.wording}" if wait.clock.starts_with else ""
        unknown = f" Not known: {wait.lacking}." if wait.lacking else ""
        return f"It is not allowed until {formatting.full_date(wait.due)}.{why}{unknown}"
    return None


@check("window_open")
def window_open(given: GateInput) -> str | None:
    deadlines = reversed(given.state.clocks.all)
    windows = (
        d for d in deadlines if d.clock.kind == "window" and given.event.kind in d.clock.met_by
    )
    if (
        (last := next(windows, None))
        and last.outcome is Outcome.LAPSED
        and is_past(last.due, given.event.when)
    ):
        return f"The last day was {formatting.full_date(last.due)}. {last.clock.wording}"
    return None


@check("time_given", field="at")
def time_given(given: GateInput) -> str | None:
    allowed = (wait := _wait_before(given)) and wait.due
    if (
        isinstance(allowed, datetime)
        and given.event.at is None
        and given.event.on == allowed.date()
    ):
        return (
            f"The wait ends at {formatting.clock_time(allowed.time())} that day, so enter the time."
        )
    return None


@check("stop_work_in_force")
def stop_work_in_force(given: GateInput) -> str | None:
    enforcement = given.state.enforcement
    if not enforcement.stop_work:
        return "No stop-work order is in force."
    is_uncured = any(isinstance(each.event, ev.StopWorkPosted) for each in enforcement.uncured)
    if isinstance(given.event, ev.VillageWork) and not is_uncured:
        return "The violations behind the stop-work order have been corrected."
    return None


@check("no_stop_work")
def no_stop_work(given: GateInput) -> str | None:
    order = given.state.enforcement.stop_work
    return (
        f"A stop-work order has been in force since {formatting.full_date(order.when)}."
        if order
        else None
    )


@check("intent_given")
def intent_given(given: GateInput) -> str | None:
    enforcement = given.state.enforcement
    if intent := enforcement.intent:
        orders = [x for x in enforcement.uncured if isinstance(x.event, ev.StopWorkPosted)]
        is_spent = intent.supported_by and orders and not enforcement.is_intent_supported
        return "The notice of intent was for an earlier stop-work order." if is_spent else None
    if enforcement.latest(ev.NoticeOfIntent.kind):
        return "The notice of intent was lifted on appeal."
    return "No notice of intent has been issued."


@check("intent_served")
def intent_served(given: GateInput) -> str | None:
    intent = given.state.enforcement.intent
    is_unserved = intent is not None and intent.first_served is None
    return "The notice of intent has not been served." if is_unserved else None


@check("nothing_returned")
def nothing_returned(given: GateInput) -> str | None:
    notices = given.state.notices_to_serve
    returned = [notice.came_back(each) for notice in notices for each in notice.returned]
    return " ".join(returned) or None


@check("no_order_in_force")
def no_order_in_force(given: GateInput) -> str | None:
    # A revocation ends a permit as closing does, so it need not be lifted first.
    orders = [
        o.label.lower() for o in given.state.enforcement.orders if not isinstance(o, ev.Revoked)
    ]
    return f"Still in force: the {formatting.listed(dict.fromkeys(orders))}." if orders else None


@check("no_open_violation")
def no_open_violation(given: GateInput) -> str | None:
    names = dict.fromkeys(v.violation.provision for v in given.state.enforcement.open_violations)
    return f"Still open, and counting days: {formatting.listed(names)}." if names else None


@check("judgments_paid")
def judgments_paid(given: GateInput) -> str | None:
    unpaid = sum((debt.unpaid for debt in given.state.enforcement.court.unpaid()), ev.ZERO)
    return f"{formatting.dollars(unpaid)} of a judgment is unpaid." if unpaid else None


@check("within_judgment")
def within_judgment(given: GateInput) -> str | None:
    if not isinstance(given.event, ev.ForfeiturePaid):
        return None
    judgments = given.state.enforcement.court.judgments
    unpaid = sum((judgments[judgment.order].unpaid for judgment in given.concerned), ev.ZERO)
    if not unpaid:
        return "No such judgment is unpaid."
    return f"Only {formatting.dollars(unpaid)} is unpaid." if given.event.amount > unpaid else None


@check("days_to_cite")
def days_to_cite(given: GateInput) -> str | None:
    rules = given.state.rules
    if given.state.enforcement.lacks_defendant(given.event):
        return "Several parties have violations, so it covers no days until it names its defendant."
    cited = _days_cited(given)
    if not cited:
        return "It covers no recorded offense day that is not cited already."
    first = min(span.first for span in cited)
    if (last_day := limitation_of(first, rules)) < given.event.on:
        return (
            f"The time to cite {formatting.short_date(first)} expired "
            f"on {formatting.short_date(last_day)}."
        )
    return None


@check("amount_in_range")
def amount_in_range(given: GateInput) -> str | None:
    asked = given.event.amount if isinstance(given.event, ev.Citation) else None
    if asked is None:
        return None
    days = 0
    least = most = ev.ZERO
    for span in _days_cited(given):
        low, high = span.daily_range
        if low is None or high is None:
            return None
        count = (span.last - span.first).days + 1
        days += count
        least += count * low
        most += count * high
    if not days or least <= asked <= most:
        return None
    end, limit = ("minimum", least) if asked < least else ("maximum", most)
    return (
        f"It asks for {formatting.dollars(asked)}, but the {end} for "
        f"{formatting.counted(days, 'offense day')} is {formatting.dollars(limit)}."
    )


@check("work_to_bill")
def work_to_bill(given: GateInput) -> str | None:
    return (
        None
        if given.state.village_work_on(given.event.on).owed
        else worded("Nothing is owed for village work.")
    )


@check("surety_drawn_first")
def surety_drawn_first(given: GateInput) -> str | None:
    held = [s.held for s in given.state.account.live_shares if not s.ends_before(given.event.on)]
    if held and given.state.village_work_on(given.event.on).owed:
        return f"{formatting.dollars(sum(held, ev.ZERO))} of the surety has not been drawn."
    return None


@check("not_stayed")
def not_stayed(given: GateInput) -> str | None:
    appeal = given.state.enforcement.staying
    return f"The appeal of {formatting.full_date(appeal.filed.on)} is pending." if appeal else None


@check("not_against_court_order", field="against")
def not_against_court_order(given: GateInput) -> str | None:
    against = {given.event.value_of("against"), *map(appealable_kind, given.concerned)}
    is_against_one = ev.CeaseAndDesist.kind in against
    return "It is against a cease and desist order." if is_against_one else None


@check("filed_in_time")
def filed_in_time(given: GateInput) -> str | None:
    windows = [
        d
        for d in given.state.clocks.all
        if d.clock.kind == "window"
        and given.event.kind in d.clock.met_by
        and d.trigger in given.concerned
    ]
    appellant = party_key(given.event.value_of("appellant") or "")
    own = [window for window in windows if party_key(window.party) == appellant]
    last_day = max((window.warn_on for window in own or windows), default=None)
    if last_day and last_day < given.event.on:
        return f"The time to appeal ended on {formatting.full_date(last_day)}."
    return None
