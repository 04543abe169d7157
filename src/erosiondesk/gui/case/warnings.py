"""What the case screen warns of."""

from collections.abc import Iterator
from datetime import date

from erosiondesk import formatting
from erosiondesk.gui.theme import Tone
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.violations import is_unpermitted_work
from erosiondesk.law.events.references import name_of
from erosiondesk.law.explain.ladder import stay_warning
from erosiondesk.law.replay.lots import is_under_developer
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.status import ENDED, IN_FORCE, OPEN_APPLICATION, Status
from erosiondesk.office.cases import applications, cautions, sites
from erosiondesk.office.cases.related import overdue_forfeitures
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fees

_MAX_NOTES = 3


def warnings(desk: Desk, case: Case) -> Iterator[tuple[str, Tone]]:
    """The text and tone of each banner to show above the case's tabs."""
    result = case.assessment.result
    today = desk.today
    yield from _enforcement_warnings(desk, case)
    yield from _lot_warnings(case, today)
    tasks = (d for d in case.assessment.open_deadlines(today) if d.clock.kind == "task")
    notes = (note for task in tasks if task.clock.during for note in task.notes)
    if text := _first_few(list(notes)):
        yield text, Tone.WARNING
    dangling = (
        f"{name_of(event)} points to an entry that was voided or moved to a later date. "
        "Correct it, or void it too."
        for event in result.dangling
    )
    if text := _first_few(list(dangling)):
        yield text, Tone.WARNING
    if due := fees.uncharged(desk.settings, case, today):
        text = "The application fee has not been charged."
        if due.lacking:
            text += f" Enter {formatting.listed(due.lacking)} under Edit details, then charge it."
        yield text, Tone.WARNING
    if text := fees.review_without_fee(case, today):
        yield text, Tone.WARNING

    case_summary = result.summary_on(today)
    steps = result.steps_through(today)
    if case_summary.status in ENDED:
        return
    if case_summary.application in OPEN_APPLICATION - {case_summary.status}:
        stage = case_summary.application.label.lower()
        whose = "the earlier permit's" if result.permits else "from the developer's permit"
        yield f"A new application is {stage}. The status above is {whose}.", Tone.INFO
    if case_summary.status is Status.DEEMED_APPROVED and case_summary.issued:
        since = formatting.full_date(case_summary.issued)
        effect = f"The applicant may proceed as of {since}."
        if result.enforcement(today).orders:
            effect = f"That took effect on {since}, but it lifts no order."
        yield f"Deemed approved: no decision was made in time. {effect}", Tone.DANGER
    for reading, status in case.assessment.other_statuses(today):
        advice = "Record which interpretation the office follows under Settings, Questions."
        yield (
            f"{reading.under_other}, this case is {status.label.lower()}. {advice}",
            Tone.WARNING,
        )
    if sites.work_state(case) == "Inactive" and case_summary.status in IN_FORCE:
        yield (
            "The site is marked inactive. When work starts again, record that it resumed.",
            Tone.NEUTRAL,
        )
    is_unstarted = not any(isinstance(event, ev.WorkStarted) for event in case.events)
    is_seen_at_work = any(is_unpermitted_work(event, case.rules) for event in case.events)
    if case_summary.status in IN_FORCE and is_unstarted and is_seen_at_work:
        yield (
            "Work began before the permit. Record the start of work, or no inspection falls due.",
            Tone.WARNING,
        )
    for deadline in (each for each in case.assessment.open_deadlines(today) if each.lacking):
        advice = "Enter it under Edit details, or correct the entry that lacks it."
        yield (
            f"Not known: {deadline.lacking}. “{deadline.title}” depends on it. {advice}",
            Tone.WARNING,
        )
    kinds = {type(step.event) for step in steps}
    if (
        kinds <= {ev.Imported, ev.Note, ev.Email}
        and ev.Imported in kinds
        and not case_summary.issued
    ):
        advice = "If it still awaits a decision, mark it complete with the true date."
        yield f"The old log gives no issue date, so no clock is running. {advice}", Tone.NEUTRAL
    elif case_summary.application is Status.INCOMPLETE:
        missing = [s.event.missing for s in steps if isinstance(s.event, ev.ApplicationReceived)]
        lacking = f"The application is missing {missing[-1]}. " if missing and missing[-1] else ""
        if paid := applications.fee_settled_on(case, today):
            lacking = f"The fee that it lacked was settled on {formatting.full_date(paid)}. "
        yield f"{lacking}No review clock runs until it is marked complete.", Tone.WARNING


def _lot_warnings(case: Case, today: date) -> Iterator[tuple[str, Tone]]:
    if not case.lot:
        return
    developer = case.lot.developer
    whole = developer.assessment.result
    for order in whole.enforcement(today).orders:
        since = formatting.full_date(order.when)
        yield (
            f"On the whole development, {developer.details.number}: {order.label}, {since}.",
            Tone.DANGER,
        )
    own_status = case.assessment.result.summary_on(today).status
    is_at_work = own_status is Status.UNDER_DEVELOPER and sites.work_state(case)
    if is_at_work and not sites.work_state(developer):
        yield (
            f"No start of work is recorded on {developer.details.number}, so no weekly or "
            "after-rain inspection is being tracked. Record it on the developer's case.",
            Tone.WARNING,
        )
    if own_status is not Status.NONE:
        return
    if is_under_developer(case.events):
        status = whole.summary_on(today).status.label.lower()
        yield (
            f"The developer's permit is not in force. That case's status is: {status}.",
            Tone.WARNING,
        )
    elif determine(case.rules, case.site, today).answer == "yes":
        yield (
            "This lot needs a permit before any work: its own, or the developer's (under Record).",
            Tone.NEUTRAL,
        )


def _first_few(sentences: list[str]) -> str:
    more = len(sentences) - _MAX_NOTES
    return "\n".join([*sentences[:_MAX_NOTES], *([f"And {more} more."] if more > 0 else [])])


def _enforcement_warnings(desk: Desk, case: Case) -> Iterator[tuple[str, Tone]]:
    result = case.assessment.result
    state = result.enforcement(desk.today)
    orders = [
        f"{order.label} in force since {formatting.full_date(order.when)}."
        for order in state.orders
        if not isinstance(order, ev.Revoked)
    ]
    if orders:
        yield " ".join(orders), Tone.DANGER
    standing = [*(each.violation for each in state.open_violations), *state.orders]
    for text in (
        *cautions.doubtful_days(case, desk.today),
        *cautions.overtaken_by_a_sale(case, standing),
    ):
        yield text, Tone.WARNING
    if excess := result.excess_demand(desk.today):
        yield excess, Tone.WARNING
    if stay := stay_warning(state, case.rules, desk.today):
        yield stay, Tone.WARNING
    if result.summary_on(desk.today).application in OPEN_APPLICATION:
        yield from ((str(each), Tone.DANGER) for each in overdue_forfeitures(desk, case.details))
