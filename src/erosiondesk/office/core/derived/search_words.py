"""The texts by which a case or a party can be found, and the form in which they are stored.

Each row of a search table has one string of tokens, which `LIKE` can test on any database engine.
For each text it holds the text's words, then the whole text run together behind a `WHOLE` mark. A
number or a place also has its exact key, behind a mark of its own.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, func, select, union

from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.office.core import keys, numbering
from erosiondesk.office.core.records import ALL_ROLES, Case, Party
from erosiondesk.office.core.settings import as_json
from erosiondesk.store import tables as t

NUMBER, PLACE, WHOLE = "#@="


def _number_keys(mark: str, number: str) -> list[str]:
    """A long number is still exact when it is typed with no dashes."""
    bare = [keys.key(number)] if len(keys.key(number)) >= keys.SHORTEST_BARE_PARCEL else []
    return [mark + key for key in (keys.number_key(number), *bare)]


_EXACT_KEYS: dict[str, Callable[[str], list[str]]] = {
    "Number": partial(_number_keys, NUMBER),
    numbering.EARLIER: partial(_number_keys, NUMBER),
    "Parcel": partial(_number_keys, PLACE),
    "Address": lambda text: [PLACE + keys.address_key(x) for x in (text, text.partition(",")[0])],
}


class Text(NamedTuple):
    """Something that a search can match, with the label that says what it is."""

    label: str
    text: str

    @property
    def tokens(self) -> str:
        exact = _EXACT_KEYS[self.label](self.text) if self.label in _EXACT_KEYS else []
        words = keys.words(self.text)
        # so that "check 5512" finds it too
        noun = keys.words(self.label)[:1] if self.label.endswith(" number") else ()
        return " ".join([*noun, *words, WHOLE + "".join(words), *dict.fromkeys(exact)])


def row_of(texts: Iterable[Text]) -> dict[str, str]:
    """The `words` and `texts` of a search row. A text that repeats keeps its first label."""
    unique: dict[str, Text] = {}
    for each in texts:
        if each.text:
            unique.setdefault(each.tokens, Text(each.label, str(each.text)))
    return {"words": f" {' '.join(unique)} ", "texts": as_json(list(unique.values()))}


def of_case(case: Case) -> Iterator[Text]:
    details = case.details
    yield Text("Number", details.number)
    yield Text(numbering.EARLIER, case.extra.get(numbering.EARLIER, ""))
    yield Text("Address", details.address)
    yield from (Text("Parcel", parcel) for parcel in details.parcels)
    yield Text("Project", details.name)
    if lot := case.lot:
        yield Text("Lot", lot.label)
        yield Text("Development", lot.developer.details.name)
    for role, party in (*case.parties.items(), *sorted(details.parties.items())):
        yield Text(ALL_ROLES[role], party.name)
    yield Text("The work", details.description)
    for event in case.events:
        yield from (Text(event.label, name) for name in names_in(event))
        match event:
            case ev.Note():
                yield Text("Note", event.text)
            case ev.Email():
                yield from (Text("E-mail", text) for text in (event.sender, event.subject))
                yield Text("E-mail", "" if event.original else event.text)
            case ev.Complaint():
                yield Text("Complaint", event.about)
            case ev.Citation():
                yield Text("Citation number", event.number)
            case ev.CourtOrder() | ev.Judgment():
                yield Text("Court case", event.court_case)
        yield Text("Staff notes", event.remarks)
        yield Text("Remarks", event.message)


def of_money(db: Connection, cases: Sequence[Case]) -> Mapping[int, list[Text]]:
    """Each case's receipt, check and surety numbers, and its sureties' issuers, by case id."""
    if not (ids := [case.id for case in cases if case.ledger]):
        return {}
    found: dict[int, list[Text]] = defaultdict(list)
    entry = t.ledger.c
    query = (
        select(
            entry.case_id,
            t.receipts.c.number,
            func.coalesce(t.tenders.c.check_number, entry.check_number),
            *t.sureties.c["number", "issuer"],
        )
        .select_from(t.ledger.outerjoin(t.receipts).outerjoin(t.tenders).outerjoin(t.sureties))
        .where(entry.case_id.in_(ids))
    )
    labels = ("Receipt number", "Check number", "Surety number", "Issuer of a surety")
    for case_id, *numbers in db.execute(query.order_by(entry.id)):
        found[case_id] += map(Text, labels, numbers)
    return found


def of_parties(db: Connection, party_ids: Sequence[int]) -> Mapping[int, list[Text]]:
    """The texts of those parties, with the texts of any that were merged into them."""
    party = t.parties.c
    family = union(
        *(select(party.id).where(c.in_(party_ids)) for c in (party.id, party.stands_for))
    )
    rows = select(t.parties).where(party.id.in_(family))
    found: dict[int, list[Text]] = defaultdict(list)
    stands_for = {}
    for row in db.execute(rows.order_by(party.stands_for.is_not(None), party.id)):
        stands_for[row.id] = row.stands_for or row.id
        texts = [Text(spec.label, getattr(row, name)) for name, spec in specs_of(Party).items()]
        found[stands_for[row.id]] += (
            [Text("Also on file as", row.name), *texts[1:]] if row.stands_for else texts
        )
    contacts, notes = (
        db.execute(select(table).where(table.c.party_id.in_(family)).order_by(table.c.id)).all()
        for table in (t.contacts, t.call_notes)
    )
    for contact in contacts:
        found[stands_for[contact.party_id]] += [
            Text("Contact", contact.name),
            Text(f"Phone of {contact.name}", contact.phone),
            Text(f"Email of {contact.name}", contact.email),
        ]
    for note in notes:
        found[stands_for[note.party_id]].append(Text("Note of a call", note.text))
    return {party_id: found[party_id] for party_id in party_ids if party_id in found}
