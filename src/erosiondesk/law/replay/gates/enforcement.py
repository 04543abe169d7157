"""The checks on the steps of enforcement."""

from datetime import datetime

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import is_before
from erosiondesk.law.deadlines.deadlines import Deadline, longest_wait
from erosiondesk.law.enforcement.forfeitures import judgment_balances, payable_by
from erosiondesk.law.enforcement.violations import limitation_of, offense_spans
from erosiondesk.law.replay.gates.checks import GateInput, check


def _wait_before(a: GateInput) -> Deadline | None:
    """Of the waits that come before this kind of event, the one that ends last."""
    enforcement = a.state.enforcement
    start = enforcement.intent if isinstance(a.event, ev.VillageWork) else enforcement.first_notice
    return longest_wait(
        (
            d
            for d in a.permit.clocks.all
            if (d.trigger is start if d.clock.during else not d.outcome)
        ),
        a.event.kind,
    )


@check("finding_made", field="finding")
def finding_made(a: GateInput) -> str | None:
    is_made = isinstance(a.event, ev.Revoked | ev.ReferredToAttorney) and a.event.finding.strip()
    return None if is_made else "No finding is given."


@check("notice_uncured")
def notice_uncured(a: GateInput) -> str | None:
    is_given = a.state.enforcement.first_notice
    return None if is_given else "No notice of violation or stop-work order is still uncured."


@check("never_permitted")
def never_permitted(a: GateInput) -> str | None:
    return "This site has had a permit." if a.permit.issued else None


@check("wait_over")
def wait_over(a: GateInput) -> str | None:
    if (wait := _wait_before(a)) and is_before(a.event.when, wait.due):
        why = f" {wait.clock.wording}" if wait.clock.starts_with else ""
        return f"It is not allowed until {formatting.full_date(wait.due)}.{why}"
    return None


@check("time_given", field="at")
def time_given(a: GateInput) -> str | None:
    allowed = (wait := _wait_before(a)) and wait.due
    if isinstance(allowed, datetime) and a.event.at is None and a.event.on == allowed.date():
        return (
            f"The wait ends at {formatting.clock_time(allowed.time())} that day, so enter the time."
        )
    return None


@check("stop_work_in_force")
def stop_work_in_force(a: GateInput) -> str | None:
    return None if a.state.enforcement.stop_work else "No stop-work order is in force."


@check("no_stop_work")
def no_stop_work(a: GateInput) -> str | None:
    order = a.state.enforcement.stop_work
    return (
        f"A stop-work order has been in force since {formatting.full_date(order.when)}."
        if order
        else None
    )


@check("intent_given")
def intent_given(a: GateInput) -> str | None:
    return None if a.state.enforcement.intent else "No notice of intent has been issued."


@check("no_order_in_force")
def no_order_in_force(a: GateInput) -> str | None:
    # A revocation ends a permit as closing does, so it need not be lifted first.
    orders = [o.label.lower() for o in a.state.enforcement.orders if not isinstance(o, ev.Revoked)]
    return f"Still in force: the {formatting.listed(dict.fromkeys(orders))}." if orders else None


@check("no_open_violation")
def no_open_violation(a: GateInput) -> str | None:
    names = dict.fromkeys(v.provision for v in a.state.enforcement.open_violations)
    return f"Still open, and counting days: {formatting.listed(names)}." if names else None


@check("judgments_paid")
def judgments_paid(a: GateInput) -> str | None:
    unpaid = sum((debt.unpaid for debt in judgment_balances(a.state.enforcement.events)), ev.ZERO)
    return f"{formatting.dollars(unpaid)} of a judgment is unpaid." if unpaid else None


@check("within_judgment")
def within_judgment(a: GateInput) -> str | None:
    if not isinstance(a.event, ev.ForfeiturePaid):
        return None
    known = payable_by(a.event, judgment_balances(a.state.enforcement.events))
    if not (unpaid := sum((debt.unpaid for debt in known), ev.ZERO)):
        return "No such judgment is unpaid."
    return f"Only {formatting.dollars(unpaid)} is unpaid." if a.event.amount > unpaid else None


@check("days_to_cite")
def days_to_cite(a: GateInput) -> str | None:
    rules = a.permit.clocks.rules
    cited = [
        s
        for s in offense_spans([*a.state.enforcement.events, a.event], rules)
        if s.citation is a.event
    ]
    if not cited:
        return "It covers no recorded offense day that is not cited already."
    first = min(span.first for span in cited)
    if (last_day := limitation_of(first, rules)) < a.event.on:
        return (
            f"The time to cite {formatting.short_date(first)} expired "
            f"on {formatting.short_date(last_day)}."
        )
    return None


@check("work_to_bill")
def work_to_bill(a: GateInput) -> str | None:
    return None if a.state.village_work_on(a.event.on).owed else "Nothing is owed for village work."


@check("surety_drawn_first")
def surety_drawn_first(a: GateInput) -> str | None:
    held = [s.held for s in a.state.account.live_shares if not s.ends_before(a.event.on)]
    if held and a.state.village_work_on(a.event.on).owed:
        return f"{formatting.dollars(sum(held, ev.ZERO))} of the surety has not been drawn."
    return None


@check("not_stayed")
def not_stayed(a: GateInput) -> str | None:
    appeal = a.state.enforcement.staying
    return f"The appeal of {formatting.full_date(appeal.filed.on)} is pending." if appeal else None


@check("not_against_court_order", field="against")
def not_against_court_order(a: GateInput) -> str | None:
    is_against_one = ev.appealed_kind(a.event) == ev.CeaseAndDesist.kind
    return "It is against a cease and desist order." if is_against_one else None


@check("filed_in_time")
def filed_in_time(a: GateInput) -> str | None:
    order = a.state.enforcement.latest(ev.appealed_kind(a.event))
    for window in a.permit.clocks.all:
        is_its_own = window.trigger is order and a.event.kind in window.clock.met_by
        if is_its_own and window.clock.kind == "window" and window.due < a.event.on:
            return f"The time to appeal ended on {formatting.full_date(window.due)}."
    return None
