"""The record of a case, and loading many cases in a few queries."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, datetime
from functools import cached_property
from typing import Annotated, Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace
from sqlalchemy import Connection, Row, Select, bindparam, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.replay.assessment import Assessment, assess
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.problems import Refused
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches

STOP_WORK = "Stop work"
ROLES = {
    "applicant": "Applicant",
    "owner": "Owner",
    "contractor": "Contractor",
    "consultant": "Consultant",
    "maintenance": "Maintenance contact",
}


class Party(Struct, frozen=True):
    """A person or a firm. Names that differ only in case or accents are the same party."""

    name: Annotated[str, FieldSpec("Name", required=True)]
    contact: Annotated[str, FieldSpec("Contact person", hint="If it is a firm")] = ""
    address: Annotated[str, FieldSpec("Mailing address")] = ""
    phone: Annotated[str, FieldSpec("Phone")] = ""
    email: Annotated[str, FieldSpec("Email")] = ""
    id: int | None = None


class CaseDetails(Struct, frozen=True):
    """The project's description, location and parties. Any of them may be missing."""

    number: Annotated[str, FieldSpec("Permit number")] = ""
    name: Annotated[str, FieldSpec("Project name", hint="If it has one")] = ""
    address: Annotated[str, FieldSpec("Site address", hint="A lot may have none")] = ""
    description: Annotated[
        str, FieldSpec("The work", FieldType.TEXT, "New house, parking lot…")
    ] = ""
    parcels: tuple[str, ...] = ()
    site: Site = field(default_factory=Site)
    parties: dict[str, Party] = field(default_factory=dict)  # by role

    def in_words(self) -> dict[str, str]:
        """The details as display text by label, for the audit trail."""
        described = describe(self)
        if self.parcels:
            described["Parcels"] = ", ".join(self.parcels)
        described |= describe(self.site)
        for role, party in self.parties.items():
            described[ROLES[role]] = party.name
        return described


class Entry(Struct, frozen=True):
    """An event as someone entered it. `earlier` is the entry that it corrects or voids."""

    id: int
    event: ev.Event
    entered_by: str
    entered_at: datetime  # UTC
    party: Party | None
    irregular_because: str
    is_void: bool
    reason: str
    earlier: "Entry | None" = None

    @property
    def versions(self) -> list[ev.Event]:
        """The current version of the event, then each earlier version, newest first."""
        return [self.event, *(self.earlier.versions if self.earlier else ())]


class Case(Struct, frozen=True, dict=True):
    """One case as loaded: its details, timeline and ledger, and the rules that apply to it."""

    id: int
    version: int
    details: CaseDetails
    #: The newest version of each event, voided ones included.
    entries: Sequence[Entry]
    ledger: Sequence[ev.LedgerEntry]
    extra: Mapping[str, str]
    rules: Rules

    @cached_property
    def events(self) -> list[ev.Event]:
        return [*[entry.event for entry in self.entries if not entry.is_void], *self.ledger]

    @cached_property
    def assessment(self) -> Assessment:
        return assess(self.details.site, self.events, self.rules)

    @cached_property
    def parties(self) -> dict[str, Party]:
        """The parties by role. The owner is the one named in the latest transfer, if any."""
        parties = self.details.parties
        transfers = [e for e in self.entries if type(e.event) is ev.Transferred and not e.is_void]
        if transfers:
            last = max(transfers, key=lambda entry: ev.chronological(entry.event))
            if last.party:
                parties = parties | {"owner": last.party}
        return {role: parties[role] for role in ROLES if role in parties}

    @property
    def next_order(self) -> int:
        """The `order` of the next event or ledger entry. The two share one sequence."""
        ever_entered = [*(entry.event for entry in self.entries), *self.ledger]
        return max((event.order for event in ever_entered), default=0) + 1

    @property
    def is_from_old_log(self) -> bool:
        return any(isinstance(event, ev.Imported) for event in self.events)

    @property
    def is_under_stop_work(self) -> bool:
        has_had_one = any(isinstance(event, ev.StopWorkPosted) for event in self.events)
        return has_had_one and self.assessment.result.summary_on(date.max).stop_work

    @property
    def title(self) -> str:
        return with_stop_work_label(self.plain_title, self.is_under_stop_work)

    @property
    def plain_title(self) -> str:
        """The title without the stop-work label."""
        details = self.details
        return title(details.number, details.name, details.address, ", ".join(details.parcels))

    @property
    def responsible(self) -> str:
        """The party named in the latest violation, or else the applicant or the owner."""
        named = [self.party_in(e) for e in self.events if isinstance(e, ev.Violation)]
        return next(filter(None, reversed(named)), self.applicant_or_owner)

    @property
    def applicant_or_owner(self) -> str:
        return self.name_of("applicant") or self.name_of("owner")

    def with_correction(self, entry: Entry, event: ev.Event | None) -> "Case":
        """A copy of the case with that entry corrected to `event`, or voided if it is None."""
        new = replace(entry, event=event or entry.event, is_void=event is None)
        return replace(
            self, entries=[new if each.id == entry.id else each for each in self.entries]
        )

    def village_work(self, on: date) -> VillageWorkAccount:
        return VillageWorkAccount(self.events, self.rules, on)

    def party_in(self, event: ev.Event) -> str:
        """The current name of the party that the event names, or an empty string."""
        named = (e.party.name for e in self.entries if e.party and e.event.order == event.order)
        return next(named, "")

    def name_of(self, role: str) -> str:
        return party.name if (party := self.parties.get(role)) else ""


def title(number: str, name: str, address: str, parcels: str) -> str:
    return formatting.dotted(number, name or address or (parcels and f"Parcel {parcels}"))


def with_stop_work_label(title: str, stop_work: bool | None) -> str:
    """The title, prefixed with STOP WORK if the case is under a stop-work order."""
    return formatting.dotted(STOP_WORK.upper() if stop_work else "", title)


def party_from(row: Row[*tuple[Any, ...]]) -> Party:
    return Party(row.name, row.contact, row.address, row.phone, row.email, row.party_id)


_IDS: Any = bindparam("ids", expanding=True)
PARTY_COLUMNS = (
    t.parties.c.id.label("party_id"),
    *t.parties.c["name", "contact", "address", "phone", "email"],
)
_CASES = select(t.cases).where(t.cases.c.id.in_(_IDS), ~t.cases.c.is_undone).order_by(t.cases.c.id)
_PARCELS = (
    select(t.case_parcels.c.case_id, t.parcels.c.key)
    .join(t.parcels)
    .where(t.case_parcels.c.case_id.in_(_IDS))
    .order_by(t.case_parcels.c.position)
)
_PARTIES = (
    select(t.case_parties.c.case_id, t.case_parties.c.role, *PARTY_COLUMNS)
    .join(t.parties)
    .where(t.case_parties.c.case_id.in_(_IDS))
)
_EVENTS = (
    select(t.events, *PARTY_COLUMNS[1:])
    .outerjoin(t.parties)
    .where(t.events.c.case_id.in_(_IDS))
    .order_by(t.events.c.id)
)
_LEDGER = select(t.ledger).where(t.ledger.c.case_id.in_(_IDS)).order_by(t.ledger.c.id)


def load(db: Connection, rules: Rules, ids: Collection[int]) -> Iterator[Case]:
    for batch in batches(ids):
        parcels, parties, events, ledger = (
            by_case(db, q, batch) for q in (_PARCELS, _PARTIES, _EVENTS, _LEDGER)
        )
        for row in db.execute(_CASES, {"ids": batch}).all():
            details = CaseDetails(
                row.number,
                row.name,
                row.address,
                row.description,
                parcels=tuple(parcel.key for parcel in parcels[row.id]),
                site=msgspec.json.decode(row.site, type=Site),
                parties={party.role: party_from(party) for party in parties[row.id]},
            )
            extra = msgspec.json.decode(row.extra)
            entries = _entries(events[row.id])
            money = [_ledger_entry(each) for each in ledger[row.id]]
            yield Case(row.id, row.version, details, entries, money, extra, rules.for_case(row.id))


def get(db: Connection, rules: Rules, case_id: int) -> Case:
    for case in load(db, rules, [case_id]):
        return case
    raise Refused("That case is not in this office.")


def load_for_update(change: Change, case: CaseVersion) -> Case:
    """Load the case and bump its version. Raises `StaleForm` if it changed after `case` loaded."""
    change.check_version(case)
    return get(change.db, change.settings.rules, case.id)


def by_case(
    db: Connection, query: Select[*tuple[Any, ...]], ids: list[int]
) -> dict[int, list[Row[*tuple[Any, ...]]]]:
    """Run a query that takes `ids`, and group its rows by case id."""
    rows = defaultdict(list)
    for row in db.execute(query, {"ids": ids}).all():
        rows[row.case_id].append(row)
    return rows


#: The fields of a ledger entry that have columns of the same name.
MONEY_COLUMNS = (
    "amount",
    "description",
    "account",
    "remarks",
    "charge",
    "surety",
    "receipt",
    "reverses",
    "bounced",
    "schedule",
    "expires",
    "renews",
    "authority",
    "payee",
)


def _ledger_entry(row: Row[*tuple[Any, ...]]) -> ev.LedgerEntry:
    columns = {name: value for name in MONEY_COLUMNS if (value := getattr(row, name)) is not None}
    fields = msgspec.json.decode(row.details) | columns | {"on": row.day, "order": row.position}
    entry = msgspec.convert(fields, ev.KINDS[row.kind])
    assert isinstance(entry, ev.LedgerEntry)
    return entry


def event_from(row: Row[*tuple[Any, ...]]) -> ev.Event:
    when = {"on": row.day, "at": row.time, "order": row.position}
    return msgspec.convert(msgspec.json.decode(row.details) | when, ev.KINDS[row.kind])


def _entries(rows: list[Row[*tuple[Any, ...]]]) -> list[Entry]:
    newest: dict[int, Entry] = {}
    for row in rows:
        newest[row.position] = Entry(
            row.id,
            event_from(row),
            row.entered_by,
            row.entered_at,
            party=party_from(row) if row.party_id else None,
            irregular_because=row.irregular_because,
            is_void=row.is_void,
            reason=row.reason,
            earlier=newest.get(row.position),
        )
    return list(newest.values())
