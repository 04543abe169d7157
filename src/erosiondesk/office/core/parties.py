"""The people and firms on file."""

from collections.abc import Iterable

from msgspec.structs import replace
from sqlalchemy import ColumnElement, CompoundSelect, Select, func, select, union, update

from erosiondesk.fields import describe, specs_of, validate
from erosiondesk.law.events.named_parties import E, with_names
from erosiondesk.law.parties import PartyName
from erosiondesk.office.core import keys, records
from erosiondesk.office.core.change import Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import PARTY_COLUMNS, Party
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t
from erosiondesk.store.batches import select_among

SUGGESTIONS = 12
_TEXT_FIELDS = tuple(specs_of(Party))


def find(desk: Desk, name: str) -> Party | None:
    is_named = t.parties.c.key == keys.name_key(name)
    if isinstance(name, PartyName):
        is_named = t.parties.c.id == name.id
    with desk.read() as db:
        row = db.execute(select(*PARTY_COLUMNS).where(is_named)).first()
    return records.party_from(row) if row else None


def identified(desk: Desk, event: E) -> E:
    """The event with each typed name replaced by the party on file, where there is one."""

    def on_file(name: str) -> str:
        party = find(desk, name)
        return party.identity if party else keys.tidy(name)

    return with_names(event, on_file)


def cases_naming(party_ids: Select[int]) -> CompoundSelect[int]:
    """Select the ids of the cases in which any of those parties has a role or is named."""
    links = t.event_parties.c
    return union(
        select(t.case_parties.c.case_id).where(t.case_parties.c.party_id.in_(party_ids)),
        select(t.events.c.case_id).join(t.event_parties).where(links.party_id.in_(party_ids)),
    )


def named_like(typed: str) -> list[ColumnElement[bool]]:
    """SQL conditions that together match the parties whose names contain every typed word."""
    run_together = func.replace(t.parties.c.key, " ", "")
    return [run_together.contains(term) for term in keys.search_terms(typed)]


def suggest(desk: Desk, typed: str) -> list[str]:
    """Known names that contain what was typed."""
    conditions = named_like(typed)
    if not conditions:
        return []
    with desk.read() as db:
        query = select(t.parties.c.name).where(*conditions).order_by(t.parties.c.key)
        return list(db.scalars(query.limit(SUGGESTIONS)))


def edit(desk: Desk, original: Party, new: Party) -> None:
    """Save changes to a party. `original` is the party as the form loaded it."""
    new = _tidied(replace(new, id=original.id))
    refuse_if_any(validate(new))
    with desk.change("Edit a person or firm") as change:
        if find(desk, original.name) != original:
            raise StaleForm(original.name)
        if (same_name := find(desk, new.name)) and same_name.id != original.id:
            advice = "Add something to the name to tell the two apart."
            raise Refused(Problem(f"{same_name.name} is already on file. {advice}", "name"))
        if new == original:
            return
        change.db.execute(update(t.parties).where(t.parties.c.id == original.id).values(_row(new)))
        named_in = cases_naming(select(t.parties.c.id).where(t.parties.c.id == original.id))
        case_ids: list[int] = list(change.db.scalars(named_in))
        # A form open on one of these cases would otherwise put the old name back.
        bump_version = update(t.cases).values(version=t.cases.c.version + 1)
        change.db.execute(bump_version.where(t.cases.c.id.in_(named_in)))
        change.touched.update(case_ids)
        audited: list[int | None] = [*case_ids] or [None]
        for case_id in audited:
            change.audit(case_id, describe(original), describe(new))


def supply_address(desk: Desk, party: Party) -> None:
    """Save the party's mailing address, if the party is on file without one."""
    if party.address and (known := find(desk, party.name)) and not known.address:
        with desk.change("Add a mailing address") as change:
            new = _tidied(replace(known, address=party.address))
            change.db.execute(update(t.parties).where(t.parties.c.id == known.id).values(_row(new)))
            change.audit(None, describe(known), describe(new))


def put_on_file(change: Change, wanted: Iterable[Party]) -> dict[str, Party]:
    """Add the parties that are not on file, and return each stored party by the name given.

    A party that is already on file is reused unchanged.
    """
    key_of: dict[str, str] = {}
    by_key: dict[str, Party] = {}
    for party in wanted:
        key = keys.name_key(party.name)
        key_of[party.name] = key
        # If a name repeats, as when the applicant is the owner, use the one with contact details.
        if key not in by_key or (_has_details(party) and not _has_details(by_key[key])):
            by_key[key] = party
    columns = t.parties.c["key", *Party.__struct_fields__]
    known = {k: Party(*row) for k, *row in select_among(change.db, columns[0], by_key, *columns)}
    new = {key: _tidied(party) for key, party in by_key.items() if key not in known}
    new_ids = change.add_rows(t.parties, [_row(party) for party in new.values()])
    for (key, party), party_id in zip(new.items(), new_ids, strict=True):
        known[key] = replace(party, id=party_id)
    return {name: known[key] for name, key in key_of.items()}


def _has_details(party: Party) -> bool:
    return bool(party.address or party.phone or party.email)


def _tidied(party: Party) -> Party:
    return replace(party, **{name: keys.tidy(getattr(party, name)) for name in _TEXT_FIELDS})


def _row(party: Party) -> dict[str, str]:
    return {"key": keys.name_key(party.name)} | {
        name: getattr(party, name) for name in _TEXT_FIELDS
    }
