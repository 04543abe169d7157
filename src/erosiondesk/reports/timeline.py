"""A case's timeline as text, for the case screen and the exported case file."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import FieldType, describe
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.replay.replay import ReplayStep
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.core.records import Case, Entry
from erosiondesk.office.money import ledger


class TimelineLine(Struct, frozen=True):
    """One line of a case's timeline."""

    event: ev.Event
    title: str
    detail: str
    #: None for ledger entries, and for events that follow from the passage of time.
    entry: Entry | None = None
    is_irregular: bool = False


def timeline(case: Case, today: date) -> list[TimelineLine]:
    """The timeline, oldest first, including voided entries and events caused by time passing."""
    entries = {entry.event.order: entry for entry in case.entries}
    lines = [
        _step(case, step, entries.get(step.event.order))
        for step in case.assessment.result.steps_through(today)
        if not isinstance(step.event, ev.LedgerEntry | ev.ViolationEnded)
    ]
    for entry in (entry for entry in case.entries if entry.is_void):
        detail = formatting.dotted(
            *_facts(entry.event), f"Voided by {entry.entered_by}: {entry.reason}"
        )
        lines.append(TimelineLine(entry.event, entry.event.label, detail, entry))
    return sorted([*lines, *_money(case)], key=lambda each: ev.chronological(each.event))


def _money(case: Case) -> Iterator[TimelineLine]:
    """The ledger's lines. Entries made together share one line; the ledger lists each one."""
    for (_, title), together in groupby(case.ledger, key=lambda e: (e.on, ledger.title(e))):
        entries = list(together)
        amount = abs(sum((entry.amount for entry in entries), ev.ZERO))
        notes = [*(entry.description for entry in entries), *(entry.remarks for entry in entries)]
        heading = f"{title}, {formatting.dollars(amount)}" if amount else title
        yield TimelineLine(entries[0], heading, formatting.dotted(*dict.fromkeys(notes)))


def _step(case: Case, step: ReplayStep, entry: Entry | None) -> TimelineLine:
    event = step.event
    notes = [formatting.dotted(*_facts(event), *_timeliness(case, event))]
    reason = entry.irregular_because if entry else ""
    if step.refusals or reason:
        notes.append(" ".join([*map(str, step.refusals), reason and f"Reason given: {reason}"]))
    elif step.no_effect and isinstance(event, ev.ReviewEvent | ev.EnforcementEvent):
        notes.append(f"No effect. {step.no_effect}")
    if entry:
        notes += _corrections(entry)
    elif not isinstance(event, ev.Rain):
        notes.append("This follows from the dates; nobody entered it.")
    is_irregular = bool(step.refusals or reason)
    title = f"{event.label} (irregular)" if is_irregular else event.label
    return TimelineLine(
        event, title, "\n".join(note.strip() for note in notes if note), entry, is_irregular
    )


def _facts(event: ev.Event) -> Iterator[str]:
    if event.at:
        yield formatting.clock_time(event.at)
    for name, spec in ev.own_specs(type(event)).items():
        value = getattr(event, name)
        if spec.field_type is FieldType.FLAG:
            if isinstance(event, ev.Rain):
                yield "" if value else "No runoff"
            else:
                yield spec.label if value else ""
        elif text := spec.format(value):
            yield (
                text
                if spec.label in ("Note", "Amount", "Kind", "BMP", "Findings")
                else f"{spec.label}: {text}"
            )
    yield event.remarks


def _timeliness(case: Case, event: ev.Event) -> Iterator[str]:
    for deadline in case.assessment.result.deadlines:
        if deadline.closed_by is not event or deadline.clock.kind != "deadline":
            continue
        if deadline.outcome is Outcome.MET_LATE and deadline.clock.id != rule_ids.PERMIT_EXPIRY:
            due = formatting.short_date(day_of(deadline.due), event.on)
            yield f"Late: “{deadline.clock.title}” was due {due}"
        elif (
            deadline.clock.id == rule_ids.REVIEW_DECISION
            and deadline.outcome is Outcome.MET
            and deadline.count
        ):
            used = sum(day <= event.on for day, _ in deadline.count.numbered_days())
            yield f"Day {used} of {deadline.count.period}"


def _corrections(entry: Entry) -> Iterator[str]:
    while earlier := entry.earlier:
        before, after = describe(earlier.event), describe(entry.event)
        changed = [
            f"{k.lower()} was {before.get(k, 'blank')}"
            for k in before | after
            if before.get(k) != after.get(k)
        ]
        yield f"Corrected by {entry.entered_by} ({'; '.join(changed)}): {entry.reason}"
        entry = earlier
