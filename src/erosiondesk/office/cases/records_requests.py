"""The log of public records requests."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated

from msgspec import Struct
from sqlalchemy import Connection, delete, insert, select, update

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe, validate
from erosiondesk.law.parties import PartyName, party_id
from erosiondesk.office.core import case_loading, parties
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.store import tables as t

_REQUESTS = t.records_requests.c
_COVERED = t.requested_cases.c
_STORED = ("requester", "contact", "received_on", "asked_for", "answered_on", "withheld", "reasons")


class RecordsRequest(Struct, frozen=True, kw_only=True):
    """One request. It covers the cases that it lists, and every case of its party if it has one."""

    requester: Annotated[str, FieldSpec("Requested by", hint="They need not say")] = ""
    contact: Annotated[str, FieldSpec("Where to send it")] = ""
    received_on: Annotated[date, FieldSpec("Received on", FieldType.DATE, required=True)]
    answered_on: Annotated[date | None, FieldSpec("Answered on", FieldType.DATE, "Not yet")] = None
    asked_for: Annotated[str, FieldSpec("What was asked for", FieldType.LONG_TEXT, required=True)]
    party: Annotated[str, FieldSpec("All the cases of", FieldType.PARTY, "A person or firm")] = ""
    withheld: Annotated[str, FieldSpec("What was withheld", FieldType.LONG_TEXT)] = ""
    reasons: Annotated[str, FieldSpec("Reasons for withholding", FieldType.LONG_TEXT)] = ""
    case_ids: tuple[int, ...] = ()
    id: int = 0

    @property
    def title(self) -> str:
        return f"Records request from {self.requester}" if self.requester else "Records request"


def log(desk: Desk) -> list[RecordsRequest]:
    """Newest first."""
    with desk.read() as db:
        return _read(db)


def cases_of(desk: Desk, request: RecordsRequest) -> list[Case]:
    theirs = select(t.party_rows.c.case_id).where(
        t.party_rows.c.party_id == party_id(request.party)
    )
    with desk.read() as db:
        return list(case_loading.load(db, desk.rules, {*request.case_ids, *db.scalars(theirs)}))


def save(desk: Desk, request: RecordsRequest, original: RecordsRequest | None) -> RecordsRequest:
    """Log a request, or save changes to `original` as it was loaded. Returns it as stored."""
    party = parties.find(desk, request.party) if request.party else None
    refuse_if_any([*validate(request), *_problems(request, desk.today, is_on_file=bool(party))])
    row = {name: getattr(request, name) for name in _STORED} | {"party_id": party and party.id}
    with desk.change("Edit a records request" if original else "Log a records request") as change:
        db = change.db
        if original and original not in _read(db):
            raise StaleForm("This request")
        if original:
            number = original.id
            db.execute(update(t.records_requests).where(_REQUESTS.id == number), row)
            db.execute(delete(t.requested_cases).where(_COVERED.request_id == number))
        else:
            number = db.execute(
                insert(t.records_requests).returning(_REQUESTS.id), row
            ).scalar_one()
        for case_id in set(request.case_ids):
            db.execute(insert(t.requested_cases), {"request_id": number, "case_id": case_id})
        saved = next(each for each in _read(db) if each.id == number)
        change.audit(None, _in_words(db, original) if original else {}, _in_words(db, saved))
        return saved


def _problems(request: RecordsRequest, today: date, *, is_on_file: bool) -> Iterator[Problem]:
    if request.party and not is_on_file:
        yield Problem("Pick one person or firm that is on file.", "party")
    if request.received_on > today:
        yield Problem("That is in the future.", "received_on")
    if request.answered_on and not request.received_on <= request.answered_on <= today:
        yield Problem("That is before the request, or in the future.", "answered_on")
    if request.withheld and not request.reasons:
        yield Problem("Give the reasons for what is withheld.", "reasons")


def _read(db: Connection) -> list[RecordsRequest]:
    covered = db.execute(select(t.requested_cases).order_by(_COVERED.case_id)).all()
    query = (
        select(t.records_requests, t.parties.c.name, t.parties.c.id.label("current_party"))
        .outerjoin_from(t.records_requests, t.parties, t.is_party(_REQUESTS.party_id))
        .order_by(_REQUESTS.received_on.desc(), _REQUESTS.id.desc())
    )
    return [
        RecordsRequest(
            **{name: getattr(row, name) for name in _STORED},
            party=PartyName(row.name, row.current_party) if row.current_party else "",
            case_ids=tuple(each.case_id for each in covered if each.request_id == row.id),
            id=row.id,
        )
        for row in db.execute(query)
    ]


def _in_words(db: Connection, request: RecordsRequest) -> dict[str, str]:
    numbers = db.scalars(select(t.cases.c.number).where(t.cases.c.id.in_(request.case_ids)))
    return describe(request) | {"Cases": formatting.listed(sorted(numbers)) or "None"}
