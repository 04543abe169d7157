"""A case in words: its timeline, details, warnings and changes."""

from collections.abc import Iterator
from datetime import date

from erosiondesk import formatting
from erosiondesk.fields import EARLIEST
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.line_list import Line, heading
from erosiondesk.law import events as ev
from erosiondesk.law.explain.ladder import stay_warning
from erosiondesk.law.replay.assessment import other_reading
from erosiondesk.law.status import ENDED, IN_FORCE, PENDING, Status
from erosiondesk.office.cases import sites
from erosiondesk.office.cases.related import overdue_forfeitures
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, Case
from erosiondesk.office.money import fees
from erosiondesk.reports.timeline import timeline as in_words


def summary(case: Case) -> str:
    p = case.details
    area = p.site.disturbed_sq_ft
    return formatting.dotted(
        p.address if p.name else "",
        p.description,
        f"Parcel {p.parcels[0]}" + (f" and {len(p.parcels) - 1} more" if p.parcels[1:] else "")
        if p.parcels
        else "",
        "" if area is None else formatting.area(area),
    )


def warnings(desk: Desk, case: Case) -> Iterator[tuple[str, Tone]]:
    result, today = case.assessment.result, desk.today
    yield from _enforcement_warnings(desk, case)
    for watch in case.assessment.open_deadlines(today):
        if watch.clock.during and watch.clock.kind == "task" and watch.notes:
            yield " ".join(watch.notes), Tone.WARNING
    if due := fees.uncharged(desk.settings, case, today):
        text = "The application fee has not been charged."
        if due.lacking:
            text += f" Enter {formatting.listed(due.lacking)} under Edit details, then charge it."
        yield text, Tone.WARNING

    standing, steps = result.summary_on(today), result.steps_through(today)
    if standing.status in ENDED:
        return
    if standing.status is Status.DEEMED_APPROVED and standing.issued:
        since = formatting.full_date(standing.issued)
        yield (
            "Deemed approved: no decision was made in time. "
            f"The applicant may proceed as of {since}.",
            Tone.DANGER,
        )
    for reading, status in case.assessment.other_statuses(today):
        advice = "Record which interpretation the office follows under Settings, Questions."
        yield (
            f"{other_reading(reading)}, this case is {status.label.lower()}. {advice}",
            Tone.WARNING,
        )
    if sites.work_state(case) == "Inactive" and standing.status in IN_FORCE:
        yield (
            "The site is marked inactive. When work starts again, record that it resumed.",
            Tone.NEUTRAL,
        )
    if any(deadline.lacks_a_fact for deadline in case.assessment.open_deadlines(today)):
        advice = "so the shorter review period applies. Enter it under Edit details."
        yield f"The area disturbed is not known, {advice}", Tone.WARNING
    kinds = {type(step.event) for step in steps}
    if kinds <= {ev.Imported, ev.Note} and ev.Imported in kinds and not standing.issued:
        advice = "If it still awaits a decision, mark it complete with the true date."
        yield f"The old log gives no issue date, so no clock is running. {advice}", Tone.NEUTRAL
    elif standing.status is Status.INCOMPLETE:
        missing = [s.event.missing for s in steps if isinstance(s.event, ev.ApplicationReceived)]
        lacking = f"The application is missing {missing[-1]}. " if missing and missing[-1] else ""
        yield f"{lacking}No review clock runs until it is marked complete.", Tone.WARNING


def _enforcement_warnings(desk: Desk, case: Case) -> Iterator[tuple[str, Tone]]:
    result = case.assessment.result
    state = result.enforcement(desk.today)
    orders = [
        f"{o.label} in force since {formatting.full_date(o.when)}."
        for o in state.orders
        if not isinstance(o, ev.Revoked)
    ]
    if orders:
        yield " ".join(orders), Tone.DANGER
    if stay := stay_warning(state, case.rules, desk.today):
        yield stay, Tone.WARNING
    if result.summary_on(desk.today).status in (Status.INCOMPLETE, Status.APPROVED, *PENDING):
        yield from ((str(each), Tone.DANGER) for each in overdue_forfeitures(desk, case.details))


def timeline(case: Case, today: date) -> list[Line]:
    """Newest first, with voided entries struck out."""
    return [
        Line(
            told.title,
            formatting.short_date(told.event.on, today) if told.event.on > EARLIEST else "",
            told.detail,
            strong=told.is_irregular,
            struck=(is_void := bool(told.entry and told.entry.is_void)),
            value=None if is_void else told.entry,
        )
        for told in reversed(in_words(case, today))
    ]


def people(case: Case) -> list[Line]:
    """One line a party, with all their roles."""
    roles: dict[int | None, list[str]] = {}
    for role, party in case.parties.items():
        roles.setdefault(party.id, []).append(ROLES[role].lower())
    return [
        Line(
            party.name,
            detail=formatting.dotted(
                formatting.listed(roles[party.id]).capitalize(),
                party.contact,
                party.phone,
                party.email,
            ),
            value=party,
        )
        for party in {party.id: party for party in case.parties.values()}.values()
    ]


def details(case: Case, today: date) -> list[Line]:
    standing, site = case.assessment.result.summary_on(today), case.details.site
    lines = [
        Line(text, name)
        for name, text in case.details.in_words().items()
        if name not in ROLES.values()
    ]
    if not case.is_from_old_log and (plan := case.rules.plan(site, standing.applied or today)):
        lines.append(Line(plan.summary, "Plan", plan.citation))
    dates = {"Applied": standing.applied, "Issued": standing.issued, "Expires": standing.expires}
    lines += [Line(formatting.full_date(day), name) for name, day in dates.items() if day]
    lines.append(
        Line("Not set" if standing.fee is None else formatting.dollars(standing.fee), "Fee")
    )
    if case.extra:
        lines += [
            heading("Also on record"),
            *(Line(v, k) for k, v in case.extra.items()),
        ]
    return lines


def conditions(case: Case, today: date) -> list[Line]:
    added = [
        Line(event.conditions, detail=f"Added {formatting.full_date(event.on)}", strong=True)
        for event in case.events
        if isinstance(event, ev.PermitIssued | ev.PermitExtended) and event.conditions
    ]
    added += [
        Line(
            event.conditions, detail=f"Set on appeal, {formatting.full_date(event.on)}", strong=True
        )
        for event in case.events
        if isinstance(event, ev.AppealDecided) and event.conditions
    ]
    issued = case.assessment.result.summary_on(today).issued or today
    standing = case.rules.permit_conditions(issued)
    return [*added, *(Line(rule.wording, detail=rule.citation) for rule in standing)]
