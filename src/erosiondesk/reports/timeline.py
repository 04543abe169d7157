"""A case's timeline in words, for its screen and its file."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law import rule_ids, words
from erosiondesk.law.asks import Shape, describe
from erosiondesk.law.counting import day_of
from erosiondesk.law.deadlines import Outcome
from erosiondesk.law.replay import Step
from erosiondesk.office.money import ledger
from erosiondesk.office.records import Case, Entry


class Told(Struct, frozen=True):
    event: ev.Event
    title: str
    detail: str
    #: None for money, and for what time alone brought about.
    entry: Entry | None = None
    is_irregular: bool = False


def timeline(case: Case, today: date) -> list[Told]:
    """Oldest first, with what time alone brought about, and with the entries that were voided."""
    entries = {entry.event.order: entry for entry in case.entries}
    told = [
        _step(case, step, entries.get(step.event.order))
        for step in case.assessment.course.steps_through(today)
        if not isinstance(step.event, ev.Money | ev.ViolationEnded)
    ]
    for entry in (entry for entry in case.entries if entry.is_void):
        detail = words.dotted(*_facts(entry.event), f"Voided by {entry.entered_by}: {entry.reason}")
        told.append(Told(entry.event, entry.event.label, detail, entry))
    return sorted([*told, *_money(case)], key=lambda each: ev.chronological(each.event))


def _money(case: Case) -> Iterator[Told]:
    """One line for the entries that were made together. The ledger has each."""
    for (_, title), together in groupby(case.ledger, key=lambda e: (e.on, ledger.title(e))):
        entries = list(together)
        amount = abs(sum((entry.amount for entry in entries), ev.ZERO))
        notes = [*(entry.description for entry in entries), *(entry.remarks for entry in entries)]
        said = f"{title}, {words.dollars(amount)}" if amount else title
        yield Told(entries[0], said, words.dotted(*dict.fromkeys(notes)))


def _step(case: Case, step: Step, entry: Entry | None) -> Told:
    event = step.event
    notes = [words.dotted(*_facts(event), *_timeliness(case, event))]
    because = entry.irregular_because if entry else ""
    if step.refusals or because:
        notes.append(" ".join([*map(str, step.refusals), because and f"Reason given: {because}"]))
    elif step.no_effect and isinstance(event, ev.Review | ev.Enforcing):
        notes.append(f"No effect. {step.no_effect}")
    if entry:
        notes += _corrections(entry)
    elif not isinstance(event, ev.Rain):
        notes.append("This follows from the dates; nobody entered it.")
    is_irregular = bool(step.refusals or because)
    title = f"{event.label} (irregular)" if is_irregular else event.label
    return Told(
        event, title, "\n".join(note.strip() for note in notes if note), entry, is_irregular
    )


def _facts(event: ev.Event) -> Iterator[str]:
    if event.at:
        yield words.clock_time(event.at)
    for name, ask in ev.own_asks(type(event)).items():
        value = getattr(event, name)
        if ask.shape is Shape.FLAG:
            yield (
                ("No runoff" if not value else "")
                if isinstance(event, ev.Rain)
                else (ask.label if value else "")
            )
        elif text := ask.say(value):
            yield (
                text
                if ask.label in ("Note", "Amount", "Kind", "Practice", "Findings")
                else f"{ask.label}: {text}"
            )
    yield event.remarks


def _timeliness(case: Case, event: ev.Event) -> Iterator[str]:
    for deadline in case.assessment.course.deadlines:
        if deadline.closed_by is not event or deadline.clock.kind != "deadline":
            continue
        if deadline.outcome is Outcome.MET_LATE and deadline.clock.id != rule_ids.PERMIT_EXPIRY:
            due = words.short_date(day_of(deadline.due), event.on)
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
        was, now = describe(earlier.event), describe(entry.event)
        changed = [
            f"{k.lower()} was {was.get(k, 'blank')}" for k in was | now if was.get(k) != now.get(k)
        ]
        yield f"Corrected by {entry.entered_by} ({'; '.join(changed)}): {entry.reason}"
        entry = earlier
