"""The checks on the steps of enforcement."""

from datetime import datetime

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import is_before
from erosiondesk.law.deadlines.deadlines import Deadline, longest_wait
from erosiondesk.law.enforcement.forfeitures import judgment_balances, payable_by
from erosiondesk.law.enforcement.violations import limitation_of, offense_spans
from erosiondesk.law.replay.gates.checks import GateInput, check


def _wait_before(given: GateInput) -> Deadline | None:
    """Of the waits that come before this kind of event, the one that ends last."""
    enforcement = given.state.enforcement
    start = (
        enforcement.intent if isinstance(given.event, ev.VillageWork) else enforcement.first_notice
    )
    return longest_wait(
        (
            d
            for d in given.permit.clocks.all
            if (d.trigger is start if d.clock.during else not d.outcome)
        ),
        given.event.kind,
    )


@check("finding_made", field="finding")
def finding_made(given: GateInput) -> str | None:
    is_made = (
        isinstance(given.event, ev.Revoked | ev.ReferredToAttorney) and given.event.finding.strip()
    )
    return None if is_made else "No finding is given."


@check("notice_uncured")
def notice_uncured(given: GateInput) -> str | None:
    is_given = given.state.enforcement.first_notice
    return None if is_given else "No notice of violation or stop-work order is still uncured."


@check("never_permitted")
def never_permitted(given: GateInput) -> str | None:
    return "This site has had a permit." if given.permit.issued else None


@check("wait_over")
def wait_over(given: GateInput) -> str | None:
    if (wait := _wait_before(given)) and is_before(given.event.when, wait.due):
        why = f" {wait.clock.wording}" if wait.clock.starts_with else ""
        return f"It is not allowed until {formatting.full_date(wait.due)}.{why}"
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
    return None if given.state.enforcement.stop_work else "No stop-work order is in force."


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
    return None if given.state.enforcement.intent else "No notice of intent has been issued."


@check("no_order_in_force")
def no_order_in_force(given: GateInput) -> str | None:
    # A revocation ends a permit as closing does, so it need not be lifted first.
    orders = [
        o.label.lower() for o in given.state.enforcement.orders if not isinstance(o, ev.Revoked)
    ]
    return f"Still in force: the {formatting.listed(dict.fromkeys(orders))}." if orders else None


@check("no_open_violation")
def no_open_violation(given: GateInput) -> str | None:
    names = dict.fromkeys(v.provision for v in given.state.enforcement.open_violations)
    return f"Still open, and counting days: {formatting.listed(names)}." if names else None


@check("judgments_paid")
def judgments_paid(given: GateInput) -> str | None:
    unpaid = sum(
        (debt.unpaid for debt in judgment_balances(given.state.enforcement.events)), ev.ZERO
    )
    return f"{formatting.dollars(unpaid)} of a judgment is unpaid." if unpaid else None


@check("within_judgment")
def within_judgment(given: GateInput) -> str | None:
    if not isinstance(given.event, ev.ForfeiturePaid):
        return None
    known = payable_by(given.event, judgment_balances(given.state.enforcement.events))
    if not (unpaid := sum((debt.unpaid for debt in known), ev.ZERO)):
        return "No such judgment is unpaid."
    return f"Only {formatting.dollars(unpaid)} is unpaid." if given.event.amount > unpaid else None


@check("days_to_cite")
def days_to_cite(given: GateInput) -> str | None:
    rules = given.permit.clocks.rules
    cited = [
        s
        for s in offense_spans([*given.state.enforcement.events, given.event], rules)
        if s.citation is given.event
    ]
    if not cited:
        return "It covers no recorded offense day that is not cited already."
    first = min(span.first for span in cited)
    if (last_day := limitation_of(first, rules)) < given.event.on:
        return (
            f"The time to cite {formatting.short_date(first)} expired "
            f"on {formatting.short_date(last_day)}."
        )
    return None


@check("work_to_bill")
def work_to_bill(given: GateInput) -> str | None:
    return (
        None
        if given.state.village_work_on(given.event.on).owed
        else "Nothing is owed for village work."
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
    is_against_one = ev.appealed_kind(given.event) == ev.CeaseAndDesist.kind
    return "It is against a cease and desist order." if is_against_one else None


@check("filed_in_time")
def filed_in_time(given: GateInput) -> str | None:
    order = given.state.enforcement.latest(ev.appealed_kind(given.event))
    for window in given.permit.clocks.all:
        is_its_own = window.trigger is order and given.event.kind in window.clock.met_by
        if is_its_own and window.clock.kind == "window" and window.due < given.event.on:
            return f"The time to appeal ended on {formatting.full_date(window.due)}."
    return None
