"""Recording and correcting events. No row of a timeline is ever edited or deleted."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.events.references import describe_event, name_of, reference_problems
from erosiondesk.law.events.validation import validate_event
from erosiondesk.law.explain.assessment_diff import Consequence, consequences_of
from erosiondesk.law.explain.next_steps import DECISIONS
from erosiondesk.law.replay.result import ReplayStep
from erosiondesk.office.cases import cautions, developments, reviews
from erosiondesk.office.core import case_loading, numbering, parties
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.event_rows import columns_of, stored_names
from erosiondesk.office.core.records import Case, Entry, Party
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

    #: The case as it would then be.
    after: Case
    consequences: Sequence[Consequence] = ()
    refusals: Sequence[Problem] = ()
    warnings: Sequence[str] = ()


def preview(
    desk: Desk, case: Case, event: ev.Event | None, instead_of: Entry | None = None
) -> Preview:
    """Preview adding `event`, or correcting the entry `instead_of` to it.

    If `event` is None, preview voiding that entry.
    """
    order = instead_of.event.order if instead_of else case.next_order
    event = event and _as_entered(desk, case, event, instead_of)
    after = case.with_event(order, event)
    fees = step_fees.changes(desk.settings, case, after, order)
    consequences = [
        *consequences_of(case.assessment, after.assessment, desk.today),
        *fees.consequences(),
    ]
    if isinstance(instead_of.event if instead_of else event, ev.Transferred):
        consequences += step_fees.new_debtors(case, after)
    if instead_of and not fees.to_cancel:
        consequences += step_fees.new_differences(desk.settings, case, after)
    result = after.assessment.result
    if not (step := result.step_of(order)):
        return Preview(after, consequences)
    warnings = list(map(str, (*step.warnings, *developments.objections(desk, after, step)[1])))
    warnings += cautions.about(case, after, step, desk.today)
    warnings += developments.cautions(desk, case, step.event)
    if isinstance(event, DECISIONS) and (under_review := reviews.round_on(desk, case, event.on)):
        warnings += reviews.cautions(under_review, event)
        if under_review.revision:
            consequences.append(Consequence("The plan reviewed", "", str(under_review.revision)))
    if isinstance(event, ev.BillSent) and event.amount and not instead_of:
        consequences.insert(0, Consequence("The bill is for", "", formatting.dollars(event.amount)))
    for appeal in result.enforcement(step.event.on).appeals.values():
        if appeal.target and appeal.decision == event and appeal.effect:
            consequences.insert(0, Consequence(name_of(appeal.target), "", appeal.effect))
    return Preview(after, consequences, _refusals(desk, case, after, step, instead_of), warnings)


def record(desk: Desk, case: CaseVersion, event: ev.Event, irregular_because: str = "") -> None:
    """Add an event to the case, and charge any fee that it triggers.

    Raises `Irregular` if the ordinance does not allow it and `irregular_because` is blank.
    """
    record_all(desk, case, [event], irregular_because)


def record_all(
    desk: Desk, case: CaseVersion, events: Sequence[ev.Event], irregular_because: str = ""
) -> list[int]:
    """Record several events, all or none, and return their orders. The case is replayed once."""
    for event in events:
        if not event.action or isinstance(event, ev.LedgerEntry):
            raise Refused(f"“{event.label}” is not recorded this way.")
    with desk.change(events[0].action) as change:
        after = current = case_loading.load_for_update(change, case)
        entered = []
        for event in events:
            entered.append(_as_entered(desk, after, event, None))
            after = after.with_event(entered[-1].order, entered[-1])
        for event in entered:
            reason = _pass_gates(desk, current, after, event, None, irregular_because)
            add_rows(change, [(case.id, event)], irregular_because=reason)
            replace(change, action=event.action).audit(case.id, {}, in_words(event, after), reason)
        _settle_fees(change, current, after, entered[-1], "recorded")
        received = (
            e for e in entered if isinstance(e, ev.ApplicationReceived | ev.ApplicationComplete)
        )
        if first := next(received, None):
            numbering.promote(change, current, first.on.year)
    return [event.order for event in entered]


def correct(
    desk: Desk,
    case: CaseVersion,
    entry_id: int,
    event: ev.Event,
    reason: str,
    irregular_because: str = "",
) -> None:
    """Add a corrected version of an entry. The original stays on record.

    The new version keeps the entry's order, so whatever points to the entry still does.
    """
    with desk.change("Correct an event") as change:
        current = case_loading.load_for_update(change, case)
        entry = _entry_to_replace(current, entry_id, reason)
        event = _as_entered(desk, current, event, entry)
        if event == entry.event:
            raise Refused("Nothing has been changed.")
        after = current.with_event(event.order, event)
        irregular_reason = _pass_gates(desk, current, after, event, entry, irregular_because)
        add_rows(
            change,
            [(case.id, event)],
            replaces_id=entry.id,
            reason=reason.strip(),
            irregular_because=irregular_reason,
        )
        change.audit(
            case.id, in_words(entry.event, current), in_words(event, after), reason.strip()
        )
        _settle_fees(change, current, after, event, "corrected")


def void(desk: Desk, case: CaseVersion, entry_id: int, reason: str) -> None:
    with desk.change("Void an event") as change:
        current = case_loading.load_for_update(change, case)
        entry = _entry_to_replace(current, entry_id, reason)
        add_voiding(change, case.id, entry, reason.strip())
        change.audit(case.id, in_words(entry.event, current), {}, reason.strip())
        after = current.with_event(entry.event.order, None)
        _settle_fees(change, current, after, entry.event, "voided")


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


def in_words(event: ev.Event, case: Case | None = None) -> dict[str, str]:
    """The event as display text by label, for the audit trail."""
    return {"Event": event.label} | describe_event(event, case.by_order if case else {})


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
    entered = {
        "irregular_because": irregular_because,
        "replaces_id": replaces_id,
        "is_void": is_void,
        "reason": reason,
        "entered_by": change.user,
        "entered_at": change.utc,
    }
    rows = [{"case_id": case_id, **columns_of(event), **entered} for case_id, event in events]
    ids = change.add_rows(t.events, rows)
    named = [
        (event_id, stored_name, Party.named(name))
        for event_id, (_, event) in zip(ids, events, strict=True)
        for name, stored_name in stored_names(event).items()
    ]
    on_file = parties.put_on_file(change, (party for *_, party in named))
    party_ids = {party: stored.id for party, stored in on_file.items()}
    if replaces_id and named:
        earlier = select(t.event_parties.c.party_id).filter_by(event_id=replaces_id)
        linked = change.db.scalars(earlier).all()
        party_ids = {p: parties.stored_id(change.db, on_file[p], linked) for p in on_file}
    links = [{"event_id": i, "name": name, "party_id": party_ids[p]} for i, name, p in named]
    insert_many(change.db, t.event_parties, links)
    change.touched.update(case_id for case_id, _ in events)


def add_voiding(change: Change, case_id: int, entry: Entry, reason: str) -> None:
    add_rows(change, [(case_id, entry.event)], replaces_id=entry.id, reason=reason, is_void=True)


def _as_entered(desk: Desk, case: Case, event: ev.Event, instead_of: Entry | None) -> ev.Event:
    """The event with its order and its parties, and with what its form does not ask."""
    event = parties.identified(desk, event)
    if instead_of is None:
        if isinstance(event, ev.BillSent):  # A bill keeps this amount, whatever changes later.
            event = replace(event, amount=case.village_work(event.on).owed or None)
        return replace(event, order=case.next_order)
    original = instead_of.event
    if isinstance(event, ev.Violation) and isinstance(original, ev.Violation):
        event = replace(event, imported_on=original.imported_on, reference=original.reference)
    if isinstance(event, ev.Imported) and isinstance(original, ev.Imported):
        event = replace(event, imported_on=original.imported_on)
    return replace(event, order=original.order)


def _settle_fees(change: Change, before: Case, after: Case, event: ev.Event, how: str) -> None:
    fees = step_fees.changes(change.settings, before, after, event.order)
    fees.apply(change, before.id, f"“{event.label}” was {how}.")


def _refusals(
    desk: Desk, before: Case, after: Case, step: ReplayStep, instead_of: Entry | None
) -> list[Problem]:
    refusals = [*step.refusals, *developments.objections(desk, after, step)[0]]
    if not instead_of:
        refusals += step_fees.objections(desk.settings, before, after, step.event)
    return refusals


def _pass_gates(
    desk: Desk,
    case: Case,
    after: Case,
    event: ev.Event,
    instead_of: Entry | None,
    irregular_reason: str,
) -> str:
    """Validate the event and check it against the ordinance's gates.

    Returns the reason to store with the event, which is empty unless the event is irregular.
    """
    refuse_if_any(problems(event, desk.today))
    if isinstance(event, ev.PutUnderDevelopersPermit) and not case.lot:
        raise Refused("This case is not a lot. First choose Case, Make it a lot.")
    known = after.by_order
    refuse_if_any(reference_problems(event, known))
    if set(event.concerns) - known.keys() - set(instead_of.event.concerns if instead_of else ()):
        raise Refused(Problem("What it concerns is no longer on this case.", "concerns"))
    if isinstance(event, ev.Approved) and not event.despite.strip() and not instead_of:
        under_review = reviews.round_on(desk, case, event.on)
        if under_review and (unmet := under_review.unmet):
            raise Refused(
                Problem(
                    f"With {formatting.counted(len(unmet), 'item')} not met, give the reason.",
                    "despite",
                )
            )
    step = after.assessment.result.step_of(event.order)
    refusals = _refusals(desk, case, after, step, instead_of) if step else []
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
