"""Entering a case again with its days in another order, which must give the same results."""

from itertools import groupby

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.case_files.run import results_on
from erosiondesk.law.replay.assessment import assess
from erosiondesk.office.cases import cases, timeline
from tests.exploring.actions import BECAUSE
from tests.exploring.random_events import random_day


def enter(desk, details, events):
    """Open a case, record the events in that order, and return it.

    Like a clerk, it goes back to an entry once the thing that it concerns is on the case.
    """
    case_id = cases.open_case(desk, details, [], year=desk.today.year)
    orders = {}

    def as_known(event):
        concerns = tuple(orders[order] for order in event.concerns if order in orders)
        return replace(event, concerns=concerns, moved_to=None)

    for event in events:
        case = cases.get(desk, case_id)
        first_try = as_known(event)
        if isinstance(event, ev.NoticeServed) and not (first_try.concerns or event.notice):
            first_try = replace(first_try, notice=ev.BillSent.kind)
        timeline.record(desk, case, first_try, BECAUSE)
        orders[event.order] = case.next_order
    case = cases.get(desk, case_id)
    orders |= {order: order for order in case.by_order if order < 0}  # deemed approvals
    entries = {entry.event.order: entry for entry in case.entries}
    for event in events:
        entry = entries[orders[event.order]]
        if (final := replace(as_known(event), order=entry.event.order)) != entry.event:
            timeline.correct(desk, cases.get(desk, case_id), entry.id, final, "Linked", BECAUSE)
    return cases.get(desk, case_id)


def assert_order_does_not_matter(desk, case, random):
    left_out = ev.LedgerEntry | ev.PutUnderDevelopersPermit  # The twin is no lot.
    events = ev.in_order(e for e in case.events if not isinstance(e, left_out))
    # What points to nothing cannot be entered again.
    while dangling := assess(case.details.site, events, case.rules).result.dangling:
        events = [event for event in events if event not in dangling]
    days = [list(day) for _, day in groupby(events, key=lambda event: event.on)]
    random.shuffle(days)
    twin = enter(desk, replace(case.details, number=""), [e for day in days for e in day])
    twin_events = [entry.event for entry in twin.entries]
    first, second = (assess(case.details.site, each, twin.rules) for each in (events, twin_events))
    on = random_day(random)
    differences = _results(first, on, desk.today) ^ _results(second, on, desk.today)
    assert not differences, sorted(differences)


def _results(assessment, *days):
    """Every deadline that the case has ever had, and its status and sums on those days."""
    deadlines = ((d.clock.id, d.opens, d.due, d.closes, d.outcome) for d in assessment.deadlines)
    results = ((day, *item) for day in days for item in results_on(assessment, day).items())
    return {" ".join(map(str, each)) for each in (*deadlines, *results)}
