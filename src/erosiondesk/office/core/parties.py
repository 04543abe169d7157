"""Finding the party that a name stands for, and putting new ones on file."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Column, Connection, bindparam, delete, select, update

from erosiondesk.fields import describe, specs_of
from erosiondesk.law.events.named_parties import E, with_names
from erosiondesk.office.core import case_loading, keys
from erosiondesk.office.core.case_loading import PARTY_COLUMNS
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.problems import Refused
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches

TEXT_FIELDS = tuple(specs_of(Party))
CONTACT_FIELDS = TEXT_FIELDS[1:]
#: True for a row of `parties` that has not been merged into another, and is no former name.
IS_CURRENT = t.parties.c.stands_for.is_(None)
#: The columns of the records that can refer to a party.
REFERENCES: list[Column[int]] = [
    key.parent
    for table in t.metadata.sorted_tables
    if table not in t.DERIVED
    for key in table.foreign_keys
    if key.column is t.parties.c.id
]

_NAMES = t.parties.alias("names")
_BY_NAME = (
    select(_NAMES.c.key, _NAMES.c.id.label("name_id"), *PARTY_COLUMNS)
    .join_from(_NAMES, t.parties, t.is_party(_NAMES.c.id))
    .order_by(t.parties.c.id)
)
_BY_KEYS = _BY_NAME.where(_NAMES.c.key.in_(bindparam("keys", expanding=True)))


class _Known(Struct, frozen=True):
    """A row of `parties` that has some name, and the party that the row stands for."""

    name_id: int
    party: Party


def get(db: Connection, party_id: int) -> Party:
    """The party with that id or, if it has been merged, the one that it was merged into."""
    if row := db.execute(_BY_NAME.where(_NAMES.c.id == party_id)).first():
        return case_loading.party_from(row)
    raise Refused("That person or firm has been removed.")


def named(desk: Desk, name: str) -> list[Party]:
    """The parties that a name could mean. A `PartyName` means only one."""
    with desk.read() as db:
        return _meant(Party.named(name), _known(db, [name])[keys.name_key(name)])


def find(desk: Desk, name: str) -> Party | None:
    """The party that the name means, if it means exactly one."""
    found = named(desk, name)
    return found[0] if len(found) == 1 else None


def goes_by(desk: Desk, party: Party, name: str) -> bool:
    """Whether that is the party's name, or was before a rename or a merge."""
    if keys.name_key(name) == keys.name_key(party.name):
        return True
    with desk.read() as db:
        return any(each.party.id == party.id for each in _known(db, [name])[keys.name_key(name)])


def identified(desk: Desk, event: E) -> E:
    """The event with each typed name replaced by the party on file, where there is one."""

    def on_file(name: str) -> str:
        party = find(desk, name)
        return party.identity if party else keys.tidy(name)

    return with_names(event, on_file)


def put_on_file(change: Change, wanted: Iterable[Party]) -> dict[Party, Party]:
    """Add the parties that are not on file, and return the stored party for each one given.

    A party that is already on file is reused unchanged. A name that could mean several is refused.
    """
    key_of = {party: keys.name_key(party.name) for party in wanted}
    known = _known(change.db, [party.name for party in key_of])
    new: dict[str, Party] = {}
    for party, key in key_of.items():
        # If a name repeats, as when the applicant is the owner, use the one with contact details.
        if not known[key] and (key not in new or (party.reach and not new[key].reach)):
            new[key] = party
    for key, party in zip(new, add(change, list(new.values())), strict=True):
        known[key] = [_Known(party.id or 0, party)]
    stored = {}
    for party, key in key_of.items():
        stored[party], *others = _meant(party, known[key])
        if others:
            raise Refused(
                f"{len(others) + 1} parties on file are named {party.name}. Pick the one that is "
                "meant, or rename or merge them under People."
            )
    return stored


def one_on_file(change: Change, name: str) -> Party:
    [party] = put_on_file(change, [Party.named(name)]).values()
    return party


def add(change: Change, new: Sequence[Party]) -> list[Party]:
    """Add each as a new party, even if another has the same name."""
    new = [tidied(party) for party in new]
    ids = change.add_rows(t.parties, [row_of(party) for party in new])
    change.touched_parties.update(ids)
    return [replace(party, id=party_id) for party, party_id in zip(new, ids, strict=True)]


def complete(desk: Desk, party: Party) -> None:
    """Save any of the party's contact details that are blank on file."""
    known = find(desk, party.identity) if party.reach else None
    if known and (new := filled_in(known, party)) != known:
        with desk.change("Add contact details") as change:
            overwrite(change, new)
            change.audit(None, describe(known), describe(new))


def filled_in(party: Party, source: Party) -> Party:
    """The party, with its blank contact details taken from `source`."""
    values = {name: getattr(party, name) or getattr(source, name) for name in CONTACT_FIELDS}
    return tidied(replace(party, **values))


def overwrite(change: Change, party: Party) -> None:
    """Replace a party's name and details. The caller validates and audits the change."""
    change.db.execute(update(t.parties).where(t.parties.c.id == party.id).values(row_of(party)))
    change.touched_parties.add(party.id or 0)


def stored_id(db: Connection, party: Party, linked_before: Iterable[int | None]) -> int | None:
    """The id to store for a party. An old link is kept, so that undoing a merge takes it back."""
    old = select(t.parties.c.id).where(t.parties.c.id.in_(list(linked_before)))
    return db.scalar(old.where(t.parties.c.stands_for == party.id).limit(1)) or party.id


def other_names(db: Connection, party_ids: Collection[int]) -> dict[str, str]:
    """The current name for each name that those parties had before a rename or a merge."""
    query = select(_NAMES.c.name, t.parties.c.name).where(_NAMES.c.stands_for == t.parties.c.id)
    return dict(db.execute(query.where(t.parties.c.id.in_(party_ids))).all())


def delete_unused(change: Change, party_ids: Sequence[int]) -> None:
    """Delete any of those parties that nothing refers to."""
    referrers = (column.table.alias().c[column.name] for column in REFERENCES)
    is_unused = [~select(column).where(column == t.parties.c.id).exists() for column in referrers]
    for batch in batches(party_ids):
        change.db.execute(delete(t.parties).where(t.parties.c.id.in_(batch), *is_unused))
    change.touched_parties.update(party_ids)


def tidied(party: Party) -> Party:
    return replace(party, **{name: keys.tidy(getattr(party, name)) for name in TEXT_FIELDS})


def row_of(party: Party) -> dict[str, str]:
    return {"key": keys.name_key(party.name)} | {name: getattr(party, name) for name in TEXT_FIELDS}


def _known(db: Connection, names: Iterable[str]) -> dict[str, list[_Known]]:
    known = defaultdict(list)
    for batch in batches(set(map(keys.name_key, names))):
        for row in db.execute(_BY_KEYS, {"keys": batch}):
            known[row.key].append(_Known(row.name_id, case_loading.party_from(row)))
    return known


def _meant(wanted: Party, known: Sequence[_Known]) -> list[Party]:
    """Narrow the parties of one name by id, then to those so named today, then by contact."""
    by_id = [each for each in known if wanted.id in (each.name_id, each.party.id)]
    current = [each for each in known if each.name_id == each.party.id]
    found = list(dict.fromkeys(each.party for each in by_id or current or known))
    if len(found) < 2:
        return found
    given = set(map(keys.key, wanted.reach))
    return [party for party in found if given & set(map(keys.key, party.reach))] or found
