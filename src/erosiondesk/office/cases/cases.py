"""Opening a case, editing its details, and looking one up."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import (
    Connection,
    Text,
    cast,
    delete,
    select,
    update,
)

from erosiondesk.fields import validate
from erosiondesk.law import events as ev
from erosiondesk.law.events.validation import own_problems
from erosiondesk.law.explain.assessment_diff import Consequence, consequences_of
from erosiondesk.law.replay.assessment import assess
from erosiondesk.office.cases import parcels, timeline
from erosiondesk.office.core import case_loading, keys, numbering, parties
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails, Party
from erosiondesk.office.core.settings import as_json
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches, insert_many

_CASES_AT_A_TIME = 10
#: The tables of what can be added to a case without changing its version.
FILED_ON_A_CASE = (
    t.documents,
    t.letters,
    t.reminders,
    t.review_marks,
    t.plan_revisions,
    t.map_pins,
)
_MISTAKE = "Corrected under Edit details."


class NewCase(Struct, frozen=True):
    """A case that is about to be added, with its first events."""

    details: CaseDetails
    events: Sequence[ev.Event]
    extra: Mapping[str, str] = {}
    form_token: str | None = None


def get(desk: Desk, case_id: int) -> Case:
    with desk.read() as db:
        return case_loading.get(db, desk.rules, case_id)


def one_by_one(desk: Desk, case_ids: Sequence[int]) -> Iterator[Case]:
    """The cases in that order. They are loaded a few at a time, for a list that fills gradually."""
    for start in range(0, len(case_ids), _CASES_AT_A_TIME):
        some = case_ids[start : start + _CASES_AT_A_TIME]
        with desk.read() as db:
            found = {case.id: case for case in case_loading.load(db, desk.rules, some)}
        yield from (found[case_id] for case_id in some if case_id in found)


def open_case(
    desk: Desk,
    details: CaseDetails,
    events: Sequence[ev.Event],
    form_token: str | None = None,
    year: int | None = None,
    action: str = "Take an application",
) -> int:
    """Open a case with its first events, and return its id. One form token opens only one case."""
    with desk.change(action) as change:
        if case_id := change.already_saved(t.cases, form_token):
            return case_id
        details = tidied(details)
        village = change.settings.village
        if not details.number and village.numbering == "by_year":
            year = year or min((event.on for event in events), default=change.today).year
            number = numbering.next_in(change.db, t.cases, village.prefix, year, digits=3)
            details = replace(details, number=number)
        event_problems = [p for event in events for p in timeline.problems(event, change.today)]
        refuse_if_any(dict.fromkeys([*_problems(change.db, details, None), *event_problems]))
        [case_id] = add_many(change, [NewCase(details, events, form_token=form_token)])
        _complete_parties(desk, details)
        return case_id


def edit(
    desk: Desk, case: CaseVersion, details: CaseDetails, changed_on: date | None = None
) -> None:
    """Save the details. `details.site` has the site's facts as they are now.

    With `changed_on`, any fact that differs changed on that date. Without it, it was a mistake.
    """
    details = tidied(details)
    with desk.change("Edit the case's details") as change:
        before = case_loading.load_for_update(change, case)
        refuse_if_any(_problems(change.db, details, case.id))
        after = as_edited(before, details, changed_on)
        overwrite(change, case.id, after.details)
        _complete_parties(desk, details)
        _rename_lots(change, before, details)
        change.audit(case.id, before.details.in_words(), get(desk, case.id).details.in_words())
        for old, new in zip_longest(before.entries, after.entries):
            if old is None:
                timeline.record(desk, get(desk, case.id), new.event)
            elif old.event != new.event:
                timeline.correct(desk, get(desk, case.id), old.id, new.event, _MISTAKE)


def as_edited(case: Case, details: CaseDetails, changed_on: date | None) -> Case:
    """The case as `edit` would leave it. A mistake is corrected wherever the fact was last set."""
    facts = ev.ChangedFact.between(case.site, details.site)
    case = replace(case, details=replace(details, site=case.details.site))
    if changed_on and facts:
        event = ev.SiteChanged(on=changed_on, facts=tuple(facts), order=case.next_order)
        return case.with_event(event.order, event)
    for fact in facts:
        changes = ev.in_order(e for e in case.events if isinstance(e, ev.SiteChanged))
        if sources := [e for e in changes if any(each.name == fact.name for each in e.facts)]:
            source = sources[-1]
            corrected = tuple(fact if each.name == fact.name else each for each in source.facts)
            case = case.with_event(source.order, replace(source, facts=corrected))
        else:
            site = fact.applied_to(case.details.site)
            case = replace(case, details=replace(case.details, site=site))
    return case


def overwrite(change: Change, case_id: int, details: CaseDetails, **columns: Any) -> None:
    """Replace a case's details, parcels and parties. The caller validates and audits the change."""
    row = _row(details, **columns)
    change.db.execute(update(t.cases).where(t.cases.c.id == case_id).values(row))
    roles = select(*t.case_parties.c["role", "party_id"]).filter_by(case_id=case_id)
    linked_before: dict[str, int] = dict(change.db.execute(roles).all())
    for links in (t.case_parcels, t.case_parties):
        change.db.execute(delete(links).where(links.c.case_id == case_id))
    _link(change, {case_id: details}, linked_before)


def hide(change: Change, case_ids: Sequence[int]) -> None:
    """Mark the cases as undone, and free their numbers by giving each a key that no number has."""
    columns = t.cases.c
    hidden = {"is_undone": True, "address_key": "", "number_key": "~" + cast(columns.id, Text)}
    for batch in batches(case_ids):
        statement = update(t.cases).where(columns.id.in_(batch))
        change.db.execute(statement.values(hidden | {"version": columns.version + 1}))
        for links in (t.case_parcels, t.case_parties, t.lots):
            change.db.execute(delete(links).where(links.c.case_id.in_(batch)))
    change.touched.update(case_ids)


def preview(desk: Desk, details: CaseDetails, events: Sequence[ev.Event]) -> list[Consequence]:
    """The deadlines that a new case would start."""
    before, after = (assess(details.site, each, desk.rules) for each in ([], _numbered(events)))
    return consequences_of(before, after, desk.today)


def by_number(desk: Desk, number: str) -> Case | None:
    """The case that has that number, or that had it before its application."""
    key = keys.number_key(number)
    with desk.read() as db:
        found = db.scalar(numbering.holder_of(number))
        found = found or numbering.given_up(db, number.strip().upper()).get(key)
        return case_loading.get(db, desk.rules, found) if found else None


def all_numbers(desk: Desk) -> dict[int, str]:
    """Every case's number, by its id."""
    query = select(t.cases.c.id, t.cases.c.number).where(~t.cases.c.is_undone)
    with desk.read() as db:
        return dict(db.execute(query.order_by(t.cases.c.id)).all())


def next_number(desk: Desk, on: date) -> str | None:
    """The number that an application of that date would get, or None if staff type their own."""
    with desk.read() as db:
        village = desk.settings.village
        if village.numbering != "by_year":
            return None
        return numbering.next_in(db, t.cases, village.prefix, on.year, digits=3)


def likely_duplicates(desk: Desk, details: CaseDetails) -> list[Case]:
    """Cases at the same site that are not closed or withdrawn."""
    same_site = select(t.cases.c.id).where(
        t.cases.c.id.in_(parcels.cases_at(details.address, details.parcels))
    )
    newest = same_site.order_by(t.cases.c.id.desc()).limit(20)
    with desk.read() as db:
        found = list(case_loading.load(db, desk.rules, db.scalars(newest).all()))
    return [c for c in found[::-1] if not c.is_over(desk.today)]


def add_many(change: Change, new: Sequence[NewCase]) -> list[int]:
    """Add cases that have already been validated, and return their ids in the same order."""
    rows = [
        _row(n.details, version=1, extra=as_json(n.extra), form_token=n.form_token) for n in new
    ]
    by_id = dict(zip(change.add_rows(t.cases, rows), new, strict=True))
    _link(change, {case_id: case.details for case_id, case in by_id.items()}, {})
    events = [(i, event) for i, case in by_id.items() for event in _numbered(case.events)]
    timeline.add_rows(change, events)
    for case_id, case in by_id.items():
        change.audit(case_id, {}, case.details.in_words())
        for event in case.events:
            change.audit(case_id, {}, timeline.in_words(event))
    change.touched.update(by_id)
    return list(by_id)


def tidied(details: CaseDetails) -> CaseDetails:
    """The details with whitespace normalized, and without blank parties or repeated parcels."""
    return CaseDetails(
        number=keys.tidy(details.number),
        name=keys.tidy(details.name),
        address=keys.tidy(details.address),
        description=keys.tidy(details.description),
        parcels=tuple(
            dict.fromkeys(keys.tidy(parcel) for parcel in details.parcels if keys.key(parcel))
        ),
        site=details.site,
        parties={role: party for role, party in details.parties.items() if party.name.strip()},
    )


def _numbered(events: Sequence[ev.Event]) -> list[ev.Event]:
    return [replace(event, order=order) for order, event in enumerate(events, 1)]


def _problems(db: Connection, details: CaseDetails, case_id: int | None) -> Iterator[Problem]:
    for record in (details, details.site, *details.parties.values()):
        yield from validate(record)
    yield from own_problems(details.site.own)
    if not keys.number_key(details.number):
        yield Problem("Enter the permit number.", "number")
    holder = db.scalar(numbering.holder_of(details.number))
    if holder not in (None, case_id):
        yield Problem(f"{details.number} is already another case's number.", "number")
    if case_id is None and not (
        details.address or details.parcels or details.name or details.parties
    ):
        yield Problem("Enter an address, a parcel or a name to find it by.", "address")


def _row(details: CaseDetails, **more: Any) -> dict[str, Any]:
    return {
        "number": details.number,
        "number_key": keys.number_key(details.number),
        "name": details.name,
        "address": details.address,
        "address_key": keys.address_key(details.address),
        "description": details.description,
        "site": as_json(details.site),
        **more,
    }


def lot_name(development: CaseDetails, label: str) -> str:
    """The project name that a lot gets, such as "Heron Ridge Lot 7"."""
    return f"{development.name or development.address or development.number} {label}"


def _rename_lots(change: Change, development: Case, new: CaseDetails) -> None:
    """Make the lots' names follow their development's, except any that staff have changed."""
    lots = select(*t.lots.c["case_id", "label"]).filter_by(development_id=development.id)
    for case_id, label in change.db.execute(lots).all():
        old_name, name = (lot_name(details, label) for details in (development.details, new))
        if name != old_name:
            lot = update(t.cases).filter_by(id=case_id, name=old_name)
            if change.db.execute(lot.values(name=name, version=t.cases.c.version + 1)).rowcount:
                change.audit(case_id, {"Project name": old_name}, {"Project name": name})


def _complete_parties(desk: Desk, details: CaseDetails) -> None:
    for party in details.parties.values():
        parties.complete(desk, party)


def _link(
    change: Change, by_case: Mapping[int, CaseDetails], linked_before: Mapping[str, int]
) -> None:
    """Link each case to its parcels and parties, adding any that are not on file yet.

    `linked_before` has the id that was stored for each role, if a case is being edited.
    """

    def stored_id(role: str, party: Party) -> int | None:
        old = linked_before.get(role)
        return parties.stored_id(change.db, party, [old]) if old else party.id

    rows = {
        number: {
            "key": number,
            "loose_key": keys.key(number),
            "number_key": keys.number_key(number),
        }
        for details in by_case.values()
        for number in details.parcels
    }
    parcel_ids = change.find_or_add(t.parcels, rows)
    people = parties.put_on_file(
        change, [party for details in by_case.values() for party in details.parties.values()]
    )
    to_parcels = [
        {"case_id": case_id, "parcel_id": parcel_ids[number], "position": position}
        for case_id, details in by_case.items()
        for position, number in enumerate(details.parcels)
    ]
    to_parties = [
        {"case_id": case_id, "role": role, "party_id": stored_id(role, people[party])}
        for case_id, details in by_case.items()
        for role, party in details.parties.items()
    ]
    for table, links in ((t.case_parcels, to_parcels), (t.case_parties, to_parties)):
        insert_many(change.db, table, links)
