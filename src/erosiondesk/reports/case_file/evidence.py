"""The sections of a case file that an attorney works from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from textwrap import shorten

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import EARLIEST
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.notices import IssuedNotice
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.law.events.references import name_of
from erosiondesk.law.money.account import unreversed
from erosiondesk.law.parties import party_id
from erosiondesk.municipality import worded
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters.sent import SentLetter
from erosiondesk.office.money import ledger
from erosiondesk.reports.enforcement import forfeiture_sheets
from erosiondesk.reports.output.printout import Grid, Heading, PagePart, Text, table_parts

#: What fits on one page, with each row on one line.
_MAX_ROWS, _MAX_CHARACTERS = 36, 88
_MILESTONES = (
    *(ev.ApplicationComplete, ev.Approved, ev.Disapproved, ev.DeemedApproved, ev.PermitIssued),
    *(ev.PermitExtended, ev.PermitExpired, ev.Transferred, ev.WorkStarted, ev.FinalStabilization),
    *(
        ev.Imported,
        ev.Withdrawn,
        ev.Closed,
        ev.TaxRollCertified,
        ev.TaxRollCorrected,
        ev.SuretyDraw,
        ev.EnforcementEvent,
    ),
)
_IF_THERE_IS_ROOM = (ev.ReviewEvent, ev.PermitEvent, ev.VillageInspection, ev.Payment)
_WAYS = ev.SERVICES | {ev.RETURNED: "Returned undelivered", "": "Not served"}


class Exhibit(Struct, frozen=True):
    """A letter or an attachment, with its number in the case file."""

    number: int
    description: str
    path: str
    sha256: str
    letter: SentLetter | None
    document_id: int = 0


def chronology(case: Case, today: date) -> Iterator[PagePart]:
    """The main events on one page. With too many, the lesser go first, and then the middle ones."""
    steps = case.assessment.result.steps_through(today)
    every = _standing([s.event for s in steps if not isinstance(s.event, ev.NoticeServed)])
    events = [e for e in every if isinstance(e, (*_MILESTONES, *_IF_THERE_IS_ROOM))]
    if len(events) > _MAX_ROWS:
        events = [e for e in events if isinstance(e, _MILESTONES)]
    corrected = {each.event.order for each in case.entries if each.earlier and not each.is_void}
    rows = [
        (
            formatting.short_date(event.on) if event.on > EARLIEST else "",
            shorten(_in_brief(case, event), _MAX_CHARACTERS, placeholder="…")
            + "*" * (event.order in corrected),
        )
        for event in events
    ]
    if (excess := len(rows) - _MAX_ROWS) > 0:
        half = _MAX_ROWS // 2
        rows[half - 1 : -half] = [("", f"{excess + 1:,} more events are in the full timeline.")]
    yield Heading("Chronology")
    note = "These are the main events. The full timeline has every entry."
    yield Text(note + " A star marks one that was corrected." * bool(corrected), is_note=True)
    yield Grid(("Date", "What happened"), (0, 1), (False, False), rows)


def _standing(events: list[ev.Event]) -> list[ev.Event]:
    """Without the ledger's mistakes. A returned check was none, so it and its return remain."""
    returns = [e for e in events if isinstance(e, ev.Payment) and e.bounced]
    kept = {each.order for each in (*unreversed(events), *returns)} | {e.reverses for e in returns}
    return [event for event in events if event.order in kept]


def _in_brief(case: Case, event: ev.Event) -> str:
    about = case.by_order.get(event.violation) if isinstance(event, ev.ViolationEnded) else event
    details = [formatting.listed(dict.fromkeys(names_in(about or event)))]
    if isinstance(event, ev.AppealDecided) and event.cleared:
        details = [f"No violation by {event.cleared}"]
    if isinstance(about, ev.Violation):
        details.insert(0, case.rules.provision_name(about.provision))
    if isinstance(event, ev.VillageInspection):
        deficient = [each.practice for each in event.findings if each.is_deficient]
        details += [
            "The site could not be seen" if event.saw_nothing else "",
            f"Deficient: {formatting.listed(deficient)}" if deficient else "",
            event.inspector,
        ]
    if isinstance(event, ev.Compliance):
        named = (case.by_order.get(order) for order in event.concerns)
        details += [
            formatting.dotted(case.rules.provision_name(each.provision), each.responsible)
            for each in named
            if isinstance(each, ev.Violation)
        ]
    if isinstance(event, ev.AppealFiled):
        appeal = case.assessment.result.enforcement(date.max).appeals.get(event.order)
        details.append(f"Against: {name_of(appeal.target)}" if appeal and appeal.target else "")
    if isinstance(event, ev.AppealDecided):
        details.append(ev.APPEAL_OUTCOMES[event.outcome])
    amount = event.amount if isinstance(event, ev.LedgerEntry) else ev.enforcement_amount(event)
    if isinstance(event, ev.Payment) and event.bounced:
        return formatting.dotted(ledger.title(event), formatting.dollars(abs(event.amount)))
    if isinstance(event, ev.TaxRollCorrected) and amount:
        change = "Added" if amount > 0 else "Taken off"
        return formatting.dotted(event.label, f"{change}: {formatting.dollars(abs(amount))}")
    return formatting.dotted(event.label, *details, formatting.dollars(amount) if amount else "")


def parties_and_witnesses(desk: Desk, case: Case) -> Iterator[PagePart]:
    with desk.read() as db:
        known = [(parties.get(db, n), roles) for n, roles in case.roles.items() if n]
    rows = [
        (party.name, formatting.listed(roles).capitalize(), "\n".join(party.reach))
        for party, roles in known
    ]
    yield Heading("Parties and witnesses")
    yield (
        Grid(("Party", "Role", "Contact"), (3, 3, 4), [False] * 3, rows)
        if rows
        else Text("No party is named.")
    )
    days: dict[tuple[str, str], list[date]] = defaultdict(list)
    for entry in (each for each in case.entries if not each.is_void):
        for witness in _witnesses(entry.event, desk.settings.name_of(entry.first.entered_by)):
            days[witness].append(entry.event.on)
    witnesses = [(*witness, _span(sorted(set(when)))) for witness, when in days.items()]
    if witnesses:
        yield Grid(("Possible witness", "Why", "When"), (3, 3, 4), [False] * 3, witnesses)


def _witnesses(event: ev.Event, entered_by: str) -> Iterator[tuple[str, str]]:
    """For a visit that does not say who made it, whoever entered it is the one to ask."""
    match event:
        case ev.VillageInspection() if event.inspector:
            yield event.inspector, worded("Made the village's visits")
            if event.met_with:
                yield event.met_with, "Was met on the site"
        case ev.VillageInspection():
            yield entered_by, worded("Entered the village's visits")
        case ev.Violation():
            yield entered_by, "Entered the violations"
        case ev.Complaint() if event.complainant:
            yield (
                ", ".join(dict.fromkeys(filter(None, [event.complainant, event.contact]))),
                "Complained",
            )
        case ev.SelfInspection() if event.inspector:
            yield event.inspector, "Inspected for the permittee"
        case ev.VillageWork() if event.done_by:
            yield event.done_by, worded("Did the village's work")


def _span(days: Sequence[date]) -> str:
    if len(days) <= 3:
        return "; ".join(map(formatting.short_date, days))
    return f"{len(days)} days, {formatting.period(days[0], days[-1])}"


def sheets(desk: Desk, case: Case) -> Iterator[PagePart]:
    """Each party's evidence sheets, with like days in one row."""
    tables = iter(forfeiture_sheets(desk, case, desk.today, in_runs=True))
    for name, theirs in case.assessment.result.forfeitures(desk.today).by_party():
        yield Heading(f"Evidence against {name}" if name else "Evidence, with no party named")
        for _, table in zip(theirs, tables, strict=False):
            yield Heading(table.heading[0], 3)
            yield from map(Text, table.heading[2:])
            yield from table_parts(table)


def proof_of_service(case: Case, today: date, exhibits: Sequence[Exhibit]) -> Iterator[PagePart]:
    notices = case.assessment.result.enforcement(today).notices.values()
    rows = [row for notice in notices for row in _services(notice, exhibits)]
    if rows:
        yield Heading("Proof of service")
        yield Grid(("Notice", "To", "Service", "Copy"), (5, 4, 7, 3), [False] * 4, rows)


def _services(notice: IssuedNotice, exhibits: Sequence[Exhibit]) -> Iterator[tuple[str, ...]]:
    event = notice.event
    name = f"{event.label}, {formatting.short_date(event.on)}"
    for recipient in notice.recipients.values():
        is_named_by_it = not event.recipients or recipient.name in event.recipients
        records = [(event.when, event.served, event.tracking)] * bool(
            event.served and is_named_by_it
        )
        records += [
            (s.when, s.how, s.tracking) for s in notice.service if s.to in ("", recipient.name)
        ]
        lines = [
            formatting.dotted(_WAYS.get(how, how), formatting.full_date(when), tracking)
            for when, how, tracking in records
        ]
        copies = [
            str(each.number)
            for each in exhibits
            if each.letter
            and each.letter.about == event.order
            and not each.letter.is_copy
            and (not recipient.name or each.letter.party_id in (None, party_id(recipient.name)))
        ]
        copy = f"Exhibit {formatting.listed(copies)}" if copies else "None here"
        yield name, recipient.name or "Nobody named", "\n".join(lines) or _WAYS[""], copy
