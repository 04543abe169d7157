"""Looking up a parcel in the county's list, or else in its latest case."""

from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import ColumnElement, CompoundSelect, false, func, or_, select, true, union

from erosiondesk.office.core import case_loading, keys, records
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column, Listing, ListingField
from erosiondesk.store import tables as t

_FACTS = t.parcel_facts.c
_NEWER = t.parcel_facts.alias().c
#: True for the most recently imported row of each parcel.
IS_NEWEST = _FACTS.id == (
    select(func.max(_NEWER.id)).where(_NEWER.number_key == _FACTS.number_key).scalar_subquery()
)


class Parcel(Struct, frozen=True):
    """A parcel's number, site address, owner and owner's mailing address."""

    number: str
    address: str
    owner: str
    mailing: str


def is_numbered(number: str) -> ColumnElement[bool]:
    """SQL for whether a row of `parcels` is that parcel. See `keys.is_same_parcel`."""
    loose, exact = keys.key(number), keys.number_key(number)
    stored = t.parcels.c
    if len(loose) < keys.SHORTEST_BARE_PARCEL:
        return (stored.loose_key == loose) & (stored.number_key == exact)
    is_typed_bare = true() if exact == loose else false()
    return (stored.loose_key == loose) & (is_typed_bare | stored.number_key.in_([exact, loose]))


def listed(desk: Desk, number: str) -> list[Parcel]:
    """The parcels in the county's list that a parcel or tax number could mean."""
    key = keys.key(number)
    query = select(*_FACTS["number", "address", "owner", "mailing", "tax_number"]).where(
        IS_NEWEST, or_(_FACTS.loose_key == key, _FACTS.tax_number_key == key)
    )
    with desk.read() as db:
        rows = db.execute(query).all()
    exact = [row for row in rows if keys.number_key(row.number) == keys.number_key(number)]
    found = exact or [
        row
        for row in rows
        if any(keys.is_same_parcel(number, each) for each in (row.number, row.tax_number))
    ]
    return [Parcel(*row[:4]) for row in found]


def by_number(desk: Desk, number: str) -> Parcel | None:
    """The parcel with that parcel or tax number, from the county's list or its latest case."""
    if not keys.key(number):
        return None
    if found := listed(desk, number):
        return found[0] if len(found) == 1 else None
    links = t.case_parcels.c
    cases_on_parcel = select(links.case_id).join(t.parcels).where(is_numbered(number))
    with desk.read() as db:
        if case_id := db.scalar(cases_on_parcel.order_by(links.case_id.desc())):
            case = case_loading.get(db, desk.rules, case_id)
            owner = case.parties.get("owner", records.Party(""))
            return Parcel(number, case.details.address, owner.identity, owner.address)
    return None


def by_address(desk: Desk, address: str) -> Parcel | None:
    """The listed parcel at that address, or None if there is not exactly one."""
    if not (key := street_key(address)):
        return None
    query = select(*_FACTS["number", "address", "owner", "mailing"]).where(IS_NEWEST)
    with desk.read() as db:
        rows = db.execute(query.where(_FACTS.address_key == key).limit(2)).all()
    return Parcel(*rows[0]) if len(rows) == 1 else None


def street_key(address: str) -> str:
    """The address key, without the town and ZIP code that a county's list may add."""
    return keys.address_key(address.partition(",")[0])


def cases_at(address: str, numbers: Iterable[str]) -> CompoundSelect[int]:
    """Select the ids of the cases at that address, or on any of those parcels."""
    on_parcel = select(t.case_parcels.c.case_id).join(t.parcels)
    whole, street = keys.address_key(address), street_key(address)
    at_address: ColumnElement[bool] = t.cases.c.address_key.in_(list(filter(None, {whole, street})))
    if whole and whole == street:  # The case on file may have the town after a comma.
        longer = t.cases.c.address_key.between(street, f"{street}zzz")
        at_address |= longer & t.cases.c.address.contains(",")
    return union(
        on_parcel.where(or_(false(), *map(is_numbered, numbers))),
        select(t.cases.c.id).where(at_address),
    )


def suggest_numbers(desk: Desk, typed: str) -> list[str]:
    if not (term := keys.key(typed)):
        return []
    in_use = t.parcels.c.id.in_(select(t.case_parcels.c.parcel_id))
    found = union(
        select(t.parcels.c.key).where(t.parcels.c.loose_key.contains(term), in_use),
        select(_FACTS.number).where(_FACTS.loose_key.between(term, f"{term}~")),
    )
    with desk.read() as db:
        return list(db.scalars(found.order_by("key").limit(keys.SUGGESTIONS)))


def suggest_addresses(desk: Desk, typed: str) -> list[str]:
    if not (term := street_key(typed)):
        return []
    found = select(_FACTS.address).where(_FACTS.address_key.between(term, f"{term}~"), IS_NEWEST)
    with desk.read() as db:
        return list(db.scalars(found.distinct().order_by(_FACTS.address).limit(keys.SUGGESTIONS)))


def matching(desk: Desk, typed: str, most: int) -> list[Parcel]:
    """The listed parcels that have every typed word in their number, address or owner."""
    texts = _FACTS["loose_key", "address_key", "owner"]
    terms = (
        or_(
            _FACTS.owner.icontains(word, autoescape=True),  # It is stored with its punctuation.
            *(func.lower(text).contains(each) for text in texts for each in keys.spellings(term)),
        )
        for word in typed[: keys.LONGEST_SEARCH].split()
        if (term := keys.key(word))
    )
    query = select(*_FACTS["number", "address", "owner", "mailing"]).where(*terms, IS_NEWEST)
    with desk.read() as db:
        found = [Parcel(*row) for row in db.execute(query.order_by(_FACTS.number).limit(most))]
    return sorted(found, key=lambda parcel: keys.sort_key(parcel.number))


def is_loaded(desk: Desk) -> bool:
    with desk.read() as db:
        return db.scalar(select(_FACTS.id).limit(1)) is not None


def listing(desk: Desk) -> Listing:
    """The county's list of parcels, as it was last imported."""
    fields = [
        ListingField(Column(header, width=width), _FACTS[name])
        for name, header, width in (
            ("number", "Parcel", 22),
            ("address", "Address", 28),
            ("owner", "Owner", 30),
            ("mailing", "Mailing address", 40),
            ("tax_number", "Tax parcel number", 22),
        )
    ]
    return Listing(desk, "Parcels", fields, select(_FACTS.id).where(IS_NEWEST), (_FACTS.number,))
