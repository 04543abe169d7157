"""A case's timeline as text, for the case screen and the exported case file."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of, time_of
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.law.events.references import describe_event
from erosiondesk.law.replay.result import ReplayStep
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Entry
from erosiondesk.office.money import ledger
from erosiondesk.reports.sentences import paragraph, said_of

_LATE = "Late:"


class TimelineLine(Struct, frozen=True):
    """One line of a case's timeline."""

    event: ev.Event
    title: str
    detail: str
    #: None for ledger entries, and for events that follow from the passage of time.
    entry: Entry | None = None
    is_irregular: bool = False
    is_late: bool = False


def timeline(desk: Desk, case: Case, *, with_policy: bool = True) -> list[TimelineLine]:
    """The timeline, oldest first, including voided entries and events caused by time passing.

    Without `with_policy`, it does not measure anything against the office's own practices.
    """
    entries = {entry.event.order: entry for entry in case.entries}
    timeliness = _timeliness(case, with_policy)
    lines = [
        _step(
            desk,
            case,
            step if with_policy else by_law_alone(step),
            entries.get(step.event.order),
            timeliness[step.event.order],
        )
        for step in case.assessment.result.steps_through(desk.today)
        if not isinstance(step.event, ev.LedgerEntry | ev.ViolationEnded)
    ]
    for entry in (entry for entry in case.entries if entry.is_void):
        voided = f"Voided by {desk.settings.name_of(entry.entered_by)}: {entry.reason}"
        detail = paragraph(*said_of(entry.event, case), voided)
        lines.append(TimelineLine(entry.event, entry.event.label, detail, entry))
    lines += _money(case)
    place = {step.event.order: n for n, step in enumerate(case.assessment.result.steps)}
    return sorted(lines, key=lambda each: (each.event.on, place.get(each.event.order, -1)))


def by_law_alone(step: ReplayStep) -> ReplayStep:
    """The step without the refusals that rest only on office policy."""
    refusals = tuple(p for p in step.refusals if not p.citation.startswith("Office policy"))
    return replace(step, refusals=refusals)


def _money(case: Case) -> Iterator[TimelineLine]:
    """The ledger's lines. Entries made together share one line; the ledger lists each one."""
    for (title, *_), together in groupby(case.ledger, lambda e: (ledger.title(e), e.on, e.receipt)):
        entries = list(together)
        amount = abs(total := sum((entry.amount for entry in entries), ev.ZERO))
        is_to_credit = title == ev.CreditUsed.label and total < 0
        reason = "The bank's reason: " if title == ledger.RETURNED else ""
        notes = [e.description for e in entries if e.description.lower() not in title.lower()]
        notes += [reason + entry.remarks for entry in entries if entry.remarks]
        what = "Moved to the credit" if is_to_credit else title
        heading = f"{what}, {formatting.dollars(amount)}" if amount else what
        yield TimelineLine(entries[0], heading, paragraph(*dict.fromkeys(notes)))


def _step(
    desk: Desk, case: Case, step: ReplayStep, entry: Entry | None, timeliness: list[str]
) -> TimelineLine:
    event = step.event
    notes = [paragraph(*said_of(event, case), *timeliness)]
    reason = entry.irregular_because if entry else ""
    if step.refusals or reason:
        notes.append(" ".join([*map(str, step.refusals), reason and f"Reason given: {reason}"]))
    elif step.no_effect and isinstance(event, ev.ReviewEvent | ev.EnforcementEvent):
        notes.append(f"No effect. {step.no_effect}")
    if entry:
        notes += _corrections(desk, case, entry)
    elif isinstance(event, ev.DevelopersPermitChanged):
        notes.append("This comes from the developer's case.")
    elif not isinstance(event, ev.Rain):
        notes.append("This follows from the dates; nobody entered it.")
    is_irregular = bool(step.refusals or reason)
    title = f"{event.label} (irregular)" if is_irregular else event.label
    detail = "\n".join(note.strip() for note in notes if note)
    is_late = any(note.startswith(_LATE) for note in timeliness)
    return TimelineLine(event, title, detail, entry, is_irregular, is_late)


def _timeliness(case: Case, with_policy: bool) -> dict[int, list[str]]:
    """Notes on the deadlines that each event met, by the event's order."""
    notes = defaultdict(list)
    for deadline in case.assessment.result.deadlines:
        if not (event := deadline.closed_by) or deadline.clock.kind != "deadline":
            continue
        if deadline.clock.source == "office_policy" and not with_policy:
            continue
        if deadline.outcome is Outcome.MET_LATE and deadline.clock.id != rule_ids.PERMIT_EXPIRY:
            due = formatting.short_date(day_of(deadline.due), event.on)
            due += f" at {formatting.clock_time(at)}" if (at := time_of(deadline.due)) else ""
            notes[event.order].append(f"{_LATE} “{deadline.title}” was due {due}")
        elif (
            deadline.clock.id == rule_ids.REVIEW_DECISION
            and deadline.outcome is Outcome.MET
            and deadline.count
        ):
            used = sum(day <= event.on for day, _ in deadline.count.numbered_days())
            notes[event.order].append(f"This was day {used} of the {deadline.count.period} allowed")
    return notes


def _corrections(desk: Desk, case: Case, entry: Entry) -> Iterator[str]:
    while earlier := entry.earlier:
        before, after = (describe_event(each.event, case.by_order) for each in (earlier, entry))
        changed = [
            f"{k.lower()} was {before.get(k, 'blank')}"
            for k in before | after
            if before.get(k) != after.get(k)
        ]
        if not changed and names_in(earlier.event) != names_in(entry.event):
            changed = ["it named someone else of the same name"]
        what = f" ({'; '.join(changed)})" if changed else ""
        yield f"Corrected by {desk.settings.name_of(entry.entered_by)}{what}: {entry.reason}"
        entry = earlier
