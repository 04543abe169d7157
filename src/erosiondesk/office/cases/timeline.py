"""Recording and correcting events. No row of a timeline is ever edited or deleted."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldType, describe, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.events.validation import validate_event
from erosiondesk.law.explain.assessment_diff import Consequence, consequences_of
from erosiondesk.law.replay.assessment import Assessment, assess
from erosiondesk.law.replay.replay import ReplayStep
from erosiondesk.office.cases import reviews
from erosiondesk.office.core import numbering, parties, records
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Entry, Party
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.money import step_fees
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t
from erosiondesk.store.batches import insert_many


class Irregular(Refused):
    """The refusal of an event that the ordinance does not allow.

    If it really happened, it can be recorded with a reason.
    """


class Preview(Struct, frozen=True):
    """What saving an event would change, with any refusals and warnings."""

    consequences: Sequence[Consequence]
    refusals: Sequence[Problem] = ()
    warnings: Sequence[str] = ()


def preview(
    desk: Desk, case: Case, event: ev.Event | None, instead_of: Entry | None = None
) -> Preview:
    """Preview adding `event`, or correcting the entry `instead_of` to it.

    If `event` is None, preview voiding that entry.
    """
    order = instead_of.event.order if instead_of else case.next_order
    if event:
        event = _in_place_of(instead_of, event) if instead_of else replace(event, order=order)
    after = _assess_with(case, order, event)
    consequences = consequences_of(case.assessment, after, desk.today)
    if not (step := after.result.step_of(order)):
        return Preview([*consequences, *step_fees.consequences_of_voiding(case, order)])
    warnings = [str(warning) for warning in step.warnings]
    if step.no_effect:
        warnings.append(f"{step.no_effect} This goes on the record, but changes nothing.")
    if isinstance(event, ev.Approved) and (under_review := reviews.round_on(desk, case, event.on)):
        unmarked = sum(item.mark is None for item in under_review.items)
        if 0 < unmarked < len(under_review.items):
            warnings.append(
                f"The checklist has {formatting.counted(unmarked, 'item')} still unmarked."
            )
    if not instead_of:
        bill = _with_amount(case, step.event)
        if isinstance(bill, ev.BillSent) and bill.amount:
            consequences.insert(
                0, Consequence("The bill is for", "", formatting.dollars(bill.amount))
            )
        consequences += step_fees.consequences_of_recording(desk.settings, case, step.event)
    else:
        consequences += step_fees.consequences_of_correcting(desk.settings, case, step.event)
    return Preview(consequences, _refusals(desk, case, step, instead_of), warnings)


def record(desk: Desk, case: CaseVersion, event: ev.Event, irregular_because: str = "") -> None:
    """Add an event to the case, and charge any fee that it triggers.

    Raises `Irregular` if the ordinance does not allow it and `irregular_because` is blank.
    """
    if not event.action or isinstance(event, ev.LedgerEntry):
        raise Refused(f"“{event.label}” is not recorded this way.")
    with desk.change(event.action) as change:
        current = records.load_for_update(change, case)
        event = _with_amount(current, replace(event, order=current.next_order))
        irregular_reason = _pass_gates(desk, current, event, None, irregular_because)
        add_rows(change, [(case.id, event)], irregular_because=irregular_reason)
        change.audit(case.id, {}, in_words(event), irregular_reason)
        step_fees.charge_for_step(change, current, event)
        if isinstance(event, ev.ApplicationReceived | ev.ApplicationComplete):
            numbering.promote(change, current, event.on.year)


def correct(
    desk: Desk,
    case: CaseVersion,
    entry_id: int,
    event: ev.Event,
    reason: str,
    irregular_because: str = "",
) -> None:
    """Add a corrected version of an entry. The original stays on record."""
    with desk.change("Correct an event") as change:
        current = records.load_for_update(change, case)
        entry = _entry_to_replace(current, entry_id, reason)
        event = _in_place_of(entry, event)
        if event == entry.event:
            raise Refused("Nothing has been changed.")
        irregular_reason = _pass_gates(desk, current, event, entry, irregular_because)
        new = [(case.id, event)]
        add_rows(
            change,
            new,
            replaces_id=entry.id,
            reason=reason.strip(),
            irregular_because=irregular_reason,
        )
        change.audit(case.id, in_words(entry.event), in_words(event), reason.strip())
        step_fees.recharge_for_step(change, current, event)


def void(desk: Desk, case: CaseVersion, entry_id: int, reason: str) -> None:
    with desk.change("Void an event") as change:
        entry = _entry_to_replace(records.load_for_update(change, case), entry_id, reason)
        add_voiding(change, case.id, entry, reason.strip())
        change.audit(case.id, in_words(entry.event), {}, reason.strip())
        step_fees.cancel_for_step(change, case.id, entry.event)


def problems(event: ev.Event, today: date) -> Iterator[Problem]:
    """The problems with an event that cannot be overridden by giving a reason."""
    yield from validate_event(event)
    if isinstance(event, ev.Violation) and (event.through or today) > today:
        yield Problem(
            "The last day cannot be in the future. Leave it blank while the violation continues.",
            "through",
        )
    if event.on > today:
        advice = "Record it once it has happened, or add a reminder."
        yield Problem(f"{formatting.full_date(event.on)} is in the future. {advice}", "on")


def in_words(event: ev.Event) -> dict[str, str]:
    """The event as display text by label, for the audit trail."""
    return {"Event": event.label} | describe(event)


def add_rows(
    change: Change,
    events: Sequence[tuple[int, ev.Event]],
    *,
    irregular_because: str = "",
    replaces_id: int | None = None,
    is_void: bool = False,
    reason: str = "",
) -> None:
    """Store each event on the case whose id comes with it. The caller checks and audits them."""
    named = [_party_named_in(event) for _, event in events]
    people = parties.put_on_file(change, (Party(name) for name in named if name))
    rows = [
        {
            "case_id": case_id,
            "position": event.order,
            "kind": event.kind,
            "day": event.on,
            "time": event.at,
            "details": _details(event),
            "party_id": people[name].id if name else None,
            "irregular_because": irregular_because,
            "replaces_id": replaces_id,
            "is_void": is_void,
            "reason": reason,
            "entered_by": change.user,
            "entered_at": change.utc,
        }
        for (case_id, event), name in zip(events, named, strict=True)
    ]
    change.touched.update(case_id for case_id, _ in events)
    insert_many(change.db, t.events, rows)


def add_voiding(change: Change, case_id: int, entry: Entry, reason: str) -> None:
    add_rows(change, [(case_id, entry.event)], replaces_id=entry.id, reason=reason, is_void=True)


def _in_place_of(entry: Entry, event: ev.Event) -> ev.Event:
    """The event as a correction of that entry, keeping its `order` and any import details."""
    original = entry.event
    event = replace(event, order=original.order)
    if isinstance(event, ev.Violation) and isinstance(original, ev.Violation):
        return replace(event, imported_on=original.imported_on, reference=original.reference)
    if isinstance(event, ev.Imported) and isinstance(original, ev.Imported):
        return replace(event, imported_on=original.imported_on)
    return event


def _with_amount(case: Case, event: ev.Event) -> ev.Event:
    """Fill in a bill's amount, so that the bill keeps that amount whatever changes later."""
    if not isinstance(event, ev.BillSent):
        return event
    return replace(event, amount=case.village_work(event.on).owed)


def _details(event: ev.Event) -> str:
    """The event's fields that have no column of their own, as JSON."""
    fields = msgspec.to_builtins(event)
    for name in ("on", "at", "order"):
        fields.pop(name, None)
    return as_json(fields)


def _party_named_in(event: ev.Event) -> str:
    field = _party_field(type(event))
    return getattr(event, field) if field else ""


@cache
def _party_field(kind: type) -> str | None:
    return next(
        (name for name, spec in specs_of(kind).items() if spec.field_type is FieldType.PARTY), None
    )


def _assess_with(case: Case, order: int, event: ev.Event | None) -> Assessment:
    """Assess the case with `event` at that `order`, or with nothing there if it is None."""
    events = [each for each in case.events if each.order != order]
    return assess(case.details.site, [*events, event] if event else events, case.rules)


def _refusals(desk: Desk, case: Case, step: ReplayStep, instead_of: Entry | None) -> list[Problem]:
    refusals = list(step.refusals)
    if not instead_of:
        refusals += step_fees.objections(desk.settings, case, step.event)
    return refusals


def _pass_gates(
    desk: Desk, case: Case, event: ev.Event, instead_of: Entry | None, irregular_reason: str
) -> str:
    """Validate the event and check it against the ordinance's gates.

    Returns the reason to store with the event, which is empty unless the event is irregular.
    """
    refuse_if_any(problems(event, desk.today))
    if isinstance(event, ev.Approved) and not event.despite.strip() and not instead_of:
        under_review = reviews.round_on(desk, case, event.on)
        if under_review and (unmet := under_review.unmet):
            raise Refused(
                Problem(
                    f"With {formatting.counted(len(unmet), 'item')} not met, give the reason.",
                    "despite",
                )
            )
    step = _assess_with(case, event.order, event).result.step_of(event.order)
    refusals = _refusals(desk, case, step, instead_of) if step else []
    if refusals and not irregular_reason.strip():
        raise Irregular(*refusals)
    return irregular_reason.strip() if refusals else ""


def _entry_to_replace(case: Case, entry_id: int, reason: str) -> Entry:
    entry = next((e for e in case.entries if e.id == entry_id and not e.is_void), None)
    if entry is None:
        raise Refused("That entry has already been corrected or voided.")
    if not reason.strip():
        raise Refused(Problem("Enter the reason. It is kept with the original.", "reason"))
    return entry
