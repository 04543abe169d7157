"""The text of the case screen: its summary, timeline, deadlines and people."""

from collections import Counter
from datetime import date
from itertools import groupby

from erosiondesk import formatting
from erosiondesk.fields import EARLIEST
from erosiondesk.gui.agenda.lines import item_line
from erosiondesk.gui.theme import STATUS_TONES, Tone
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.law import events as ev
from erosiondesk.law.explain import ladder
from erosiondesk.law.status import Status
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaFilter
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ALL_ROLES, Case
from erosiondesk.office.letters import sent
from erosiondesk.reports.sentences import paragraph
from erosiondesk.reports.timeline import TimelineLine
from erosiondesk.reports.timeline import timeline as timeline_rows

#: Two or more of these in a row are folded into one line. Each has what it is counted as.
_ROUTINE: dict[type[ev.Event], str] = {
    ev.SelfInspection: "logged inspection",
    ev.Rain: "storm",
}


def summary(case: Case) -> str:
    """The one-line description under the case's title."""
    details = case.details
    parcels = f"Parcel {details.parcels[0]}" if details.parcels else ""
    if len(details.parcels) > 1:
        parcels += f" and {len(details.parcels) - 1} more"
    area = case.site.disturbed_sq_ft
    return formatting.dotted(
        f"{case.lot.label} of {case.lot.developer.details.number}" if case.lot else "",
        details.address if details.name else "",
        details.description,
        parcels,
        "" if area is None else formatting.area(area),
    )


def status(case: Case, today: date) -> tuple[str, Tone]:
    """Where nobody has applied, it is the stage of enforcement, if there has been any."""
    found = case.assessment.result.summary_on(today).status
    if found is Status.NONE and case.assessment.result.enforcement(today).events:
        stage = ladder.stage(case.assessment, today)
        return stage, Tone.NEUTRAL if stage == ladder.RESOLVED else Tone.WARNING
    return found.label, STATUS_TONES[found]


def timeline(desk: Desk, case: Case) -> list[Line]:
    """The timeline's lines and the letters sent, newest first, with voided entries struck out."""
    today = desk.today
    dated: list[tuple[date, Line, TimelineLine | None]] = []
    for row in timeline_rows(desk, case):
        day = formatting.short_date(row.event.on, today) if row.event.on > EARLIEST else ""
        is_void = bool(row.entry and row.entry.is_void)
        entry = None if is_void else row.entry
        line = Line(
            row.title, day, row.detail, strong=row.is_irregular, struck=is_void, value=entry
        )
        is_routine = type(row.event) in _ROUTINE and not (is_void or row.is_irregular)
        dated.append((row.event.on, line, row if is_routine else None))
    for letter in sent.of_case(desk, case.id):
        day = formatting.short_date(letter.sent_on, today)
        line = Line(f"Sent: {letter.title}", day, formatting.sentence(letter.delivery))
        dated.append((letter.sent_on, line, None))
    shown: list[Line] = []
    newest_first = sorted(dated, key=lambda each: each[0])[::-1]
    for _, group in groupby(newest_first, key=lambda each: each[2] is None):
        run = list(group)
        lines, rows = [line for _, line, _ in run], [row for _, _, row in run if row]
        shown += [_folded(rows, lines)] if len(rows) > 1 else lines
    return shown


def _folded(rows: list[TimelineLine], lines: list[Line]) -> Line:
    counts = Counter(_ROUTINE[type(row.event)] for row in rows)
    title = formatting.listed(formatting.counted(n, what) for what, n in sorted(counts.items()))
    late = sum(row.is_late for row in rows)
    since = f"Since {lines[-1].lead}" * (lines[-1].lead != lines[0].lead)
    detail = paragraph(since, f"{late} came late" * bool(late))
    return Line(title, lines[0].lead, detail, value=rows[-1].event, folded=lines)


def deadline_lines(desk: Desk, case: Case, *, finished_too: bool) -> list[Line]:
    now = desk.now
    items = agenda.items(desk, AgendaFilter(case_id=case.id, finished_too=finished_too), now.date())
    return [item_line(item, desk, now, with_case=False) for item in items]


def people(case: Case) -> list[Line]:
    """One line for each party, with all their roles."""
    roles: dict[int | None, list[str]] = {}
    for role, party in case.parties.items():
        roles.setdefault(party.id, []).append(ALL_ROLES[role].lower())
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
