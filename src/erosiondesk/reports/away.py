"""The sheet for whoever covers for the clerk, and the one that the clerk reads on return."""

from collections.abc import Iterator, Sequence
from datetime import date

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.explain.next_steps import steps_to_meet
from erosiondesk.municipality import worded
from erosiondesk.office.agenda import absence, agenda
from erosiondesk.office.agenda.agenda import AgendaItem
from erosiondesk.office.cases import cases, records_requests
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ALL_ROLES, Case
from erosiondesk.office.letters import outbox, sent
from erosiondesk.office.money import ledger
from erosiondesk.problems import Problem, Refused
from erosiondesk.reports.due import footer
from erosiondesk.reports.output.printout import Bullets, Grid, Heading, PagePart, Printout, Text
from erosiondesk.reports.timeline import timeline

_CALLED = ("permittee", "applicant", "contractor", "owner")
_MAX_CASES = 200


def while_away(desk: Desk, back_on: date) -> Printout:
    """All that is overdue or falls due before that day, with whom to call and what to record."""
    if back_on <= desk.today:
        raise Refused(Problem("That is not after today.", "back_on"))
    found = agenda.items(desk, agenda.AgendaFilter(last=back_on - DAY), desk.today)
    items = [item for item in found if not (item.clock.is_permission or item.clock.routine)]
    ours = [item for item in items if item.clock.owed_by == "village"]
    sections = {
        worded("The village must act by these dates"): [x for x in ours if x.clock.is_dated],
        worded("For the village to do, with no set date"): [
            x for x in ours if not x.clock.is_dated
        ],
        "Others must act": [item for item in items if item not in ours],
    }
    title = f"Erosion control: what falls due before {formatting.long_date(back_on)}"
    parts: list[PagePart] = [
        Heading(title, 1),
        Text("Anything that comes in from now on starts new deadlines. Enter it the same day."),
    ]
    for heading, section in sections.items():
        parts += [Heading(heading), _grid(desk, section)] if section else []
    parts += [Text("Nothing is due.")] * (not items)
    if also := list(_also_waiting(desk, {x.case_id for x in found if x.clock.routine})):
        parts += [Heading("Also waiting"), Bullets(also)]
    return Printout(title, parts, footer(desk), has_letterhead=False, is_wide=True)


def since(desk: Desk, left_on: date) -> Printout:
    """What is now overdue, and then each case's entries, letters and lapses from that day on."""
    if left_on > desk.today:
        raise Refused(Problem("That is in the future.", "left_on"))
    title = f"Erosion control: what happened since {formatting.long_date(left_on)}"
    parts: list[PagePart] = [Heading(title, 1)]
    due = agenda.items(desk, agenda.AgendaFilter(last=desk.today), desk.today)
    if overdue := [item for item in due if item.is_overdue(desk.now) and not item.clock.routine]:
        parts += [Heading("Overdue now"), _grid(desk, overdue)]
    case_ids = absence.cases_changed_since(desk, left_on)
    for case in (cases.get(desk, case_id) for case_id in case_ids[:_MAX_CASES]):
        if lines := _what_happened(desk, case, left_on):
            parts += [Heading(case.title), Bullets(lines)]
    if more := case_ids[_MAX_CASES:]:
        parts.append(Text(f"{len(more):,} more cases changed. See the audit trail, under Backups."))
    parts += [Text("Nothing happened on any case.")] * (len(parts) == 1)
    return Printout(title, parts, footer(desk), has_letterhead=False, is_wide=True)


def _grid(desk: Desk, items: Sequence[AgendaItem]) -> Grid:
    rows = []
    for item in items:
        when = formatting.full_date(item.when)
        if item.is_overdue(desk.now):
            when += "\nOVERDUE"
        steps = formatting.listed(
            (kind.action for kind in steps_to_meet(item.clock, desk.rules)[:3]), "or"
        )
        phones = _phones(cases.get(desk, item.case_id)) if item.case_id else ""
        since = f"Since {formatting.short_date(item.due)}"
        rows.append(
            (when if item.clock.is_dated else since, item.title, item.case_title, steps, phones)
        )
    return Grid(
        ("Last day", "What", "Case", "Next step", "Whom to call"),
        (3, 5, 5, 5, 6),
        [False] * 5,
        rows,
    )


def _phones(case: Case) -> str:
    roles = {party: role for role in reversed(_CALLED) if (party := case.parties.get(role))}
    lines = (
        f"{party.name} ({ALL_ROLES[role].lower()}), {party.phone or 'no phone on file'}"
        for party, role in sorted(roles.items(), key=lambda pair: _CALLED.index(pair[1]))
    )
    return "\n".join(lines)


def _also_waiting(desk: Desk, sites: set[int | None]) -> Iterator[str]:
    if letters := outbox.waiting(desk):
        yield f"{formatting.counted(len(letters), 'letter')} in the Outbox."
    for request in records_requests.log(desk):
        if not request.answered_on:
            yield f"{request.title}, received {formatting.short_date(request.received_on)}."
    if sites:
        count = formatting.counted(len(sites), "site")
        yield f"Permittees' own inspections at {count}. Record any rain under Sites and rain."


def _what_happened(desk: Desk, case: Case, first: date) -> list[str]:
    """What is dated that day or later, and what was entered since then with an earlier date."""
    dated = []
    entered = ledger.entered_at(desk, case.id)
    for line in timeline(desk, case):
        entry = line.entry
        at = entry.entered_at if entry else entered.get(line.event.order)
        if line.event.on >= first or (at and desk.local(at).date() >= first):
            who = f" ({desk.settings.name_of(entry.entered_by)})" if entry else ""
            title = f"Voided: {line.title}" if entry and entry.is_void else line.title
            dated.append((line.event.on, formatting.dotted(f"{title}{who}", line.detail)))
    letters = (each for each in sent.of_case(desk, case.id) if each.sent_on >= first)
    dated += [(x.sent_on, formatting.dotted(f"Sent: {x.title}", x.delivery)) for x in letters]
    dated.sort(key=lambda pair: pair[0])
    return [f"{formatting.short_date(day, desk.today)}: {text}" for day, text in dated]
