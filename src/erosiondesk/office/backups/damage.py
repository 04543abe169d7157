"""Finding damage: anything that is not as the program saved it. No fault stops the search."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from functools import partial
from random import random
from typing import Any

from sqlalchemy import Connection, Select, Table, func, inspect, select

from erosiondesk import formatting
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.derived import derived_rows
from erosiondesk.office.core.records import Case
from erosiondesk.progress import Progress
from erosiondesk.store import engine, structure
from erosiondesk.store import tables as t
from erosiondesk.store.batches import BATCH, batches
from erosiondesk.store.seals import chain
from erosiondesk.store.seals.checking import SealedRows
from erosiondesk.store.seals.row_hashes import SEALED

#: Describes what is wrong with a case that could be read.
CaseCheck = Callable[[Connection, list[Case]], Iterable[str]]
_SAMPLED_CASES = 500
_NOUNS = {
    t.audit: "an entry in the audit trail",
    t.call_notes: "the note of a call",
    t.case_parcels: "the link to a parcel",
    t.case_parties: "the link to a party",
    t.cases: "the case itself",
    t.closings: "a closed month",
    t.deposits: "a deposit",
    t.contacts: "a contact at a firm",
    t.contents: "a stored file",
    t.content_texts: "the searchable text of a stored file",
    t.documents: "a document",
    t.event_parties: "the party to an event",
    t.events: "an event",
    t.import_items: "the record of an import",
    t.imports: "the record of an import",
    t.ledger: "a ledger entry",
    t.letters: "a letter",
    t.lots: "the link to a development",
    t.map_layers: "a layer of the map",
    t.map_pins: "a site's pin on the map",
    t.packets: "a board packet",
    t.parcel_facts: "a line of the county's parcel list",
    t.parcels: "a parcel",
    t.parties: "a party",
    t.plan_revisions: "the plan that a round of review was of",
    t.rain: "a rain reading",
    t.receipts: "a receipt",
    t.records_requests: "a records request",
    t.requested_cases: "the link to a records request",
    t.skipped_letters: "the decision not to send a letter",
    t.reminders: "a reminder",
    t.review_marks: "a mark in a plan review",
    t.seals: "a seal",
    t.settings: "a setting",
    t.sheet_scales: "the scale of a plan sheet",
    t.sureties: "a surety",
    t.tenders: "the payer or check number of a receipt",
}
_NAMING = (
    t.closings.c["last_day", "entered_by"],
    t.deposits.c["number", "day", "amount"],
    t.documents.c["name", "caption"],
    t.events.c["kind", "day"],
    t.ledger.c["description", "day", "amount"],
    t.letters.c["title", "sent_on"],
    t.parties.c["name", "address"],
    t.records_requests.c["requester", "received_on"],
    t.receipts.c["number", "day", "amount"],
    t.sureties.c["issuer", "number"],
    t.tenders.c["payer", "check_number"],
)
#: For the tables that have no `case_id`: the columns through which a case refers to their rows.
_REFERRERS = {
    t.contents: (t.documents.c.sha256, t.letters.c.sha256),
    t.content_texts: (t.documents.c.sha256,),
    t.event_parties: (t.events.c.id,),
    t.parcels: (t.case_parcels.c.parcel_id,),
    t.parties: (t.case_parties.c.party_id,),
    t.receipts: (t.ledger.c.receipt,),
    t.sureties: (t.ledger.c.surety,),
    t.tenders: (t.ledger.c.receipt,),
}


def attempt(db: Connection, check: Callable[[], Iterable[str]], failure: str) -> list[str]:
    """What the check finds, followed by `failure` if it could not finish."""
    found: list[str] = []
    try:
        with db.begin_nested():
            found.extend(check())
    except Exception as error:  # Damaged data can raise anything.
        if engine.is_interruption(error):
            raise
        found.append(failure)
    return found


def in_storage(db: Connection) -> list[str]:
    return attempt(db, partial(structure.storage_faults, db), "The file is damaged.")


def in_structure(db: Connection) -> list[str]:
    checks = structure.table_faults, structure.guard_faults
    unreadable = "The list of tables cannot be read."
    return [fault for check in checks for fault in attempt(db, partial(check, db), unreadable)]


def in_sealed_rows(db: Connection, progress: Progress, *, is_older: bool = False) -> list[str]:
    """Describe each break in the chain, and each row that differs from what was sealed.

    An office in an older format may lack some of today's tables.
    """
    sealed = SealedRows(db)
    with engine.reading_damaged_text(db):
        found = attempt(db, sealed.read_chain, "The seals cannot be read.")
        if not sealed.is_read:
            return found
        for done, table in enumerate((*SEALED, t.seals)):
            progress(done, len(SEALED))
            if is_older and not inspect(db).has_table(table.name):
                continue
            check = partial(_row_faults, db, sealed, table)
            found += attempt(db, check, f"The table {table.name} cannot be read.")
    return found


def against_backups(db: Connection, heads: Mapping[datetime, chain.Head]) -> list[str]:
    """Check that the history still includes what each backup since the last restart saw."""

    def check() -> Iterator[str]:
        restarts = chain.head_of(db).restarts
        lost = [
            when
            for when, head in heads.items()
            if head.restarts >= restarts and not chain.has_seal(db, head)
        ]
        if lost:
            yield (
                f"The history no longer includes the backup of {formatting.full_date(min(lost))}. "
                "It has been rewritten, or the office has been replaced by an older copy."
            )

    return attempt(db, check, "The seals cannot be compared with the backups.")


def in_cases(db: Connection, rules: Rules, progress: Progress, *checks: CaseCheck) -> list[str]:
    """Read every case and run the checks on it."""

    def check(ids: list[int]) -> list[str]:
        cases = list(case_loading.load(db, rules, ids))
        return [fault for each in checks for fault in each(db, cases)]

    found: list[str] = []
    all_ids = _look_up(db, select(t.cases.c.id))
    for number, batch in enumerate(batches(all_ids)):
        progress(number * BATCH, len(all_ids))
        faults = attempt(db, partial(check, batch), "")
        if all(faults):
            found += faults
            continue
        for case_id in batch:  # Find out which of them could not be read.
            unreadable = f"{_number_of(db, case_id)}: its records cannot be read."
            found += attempt(db, partial(check, [case_id]), unreadable)
    return found


def stale_rows(db: Connection, cases: list[Case]) -> Iterator[str]:
    """The `CaseCheck` that the stored deadlines and list rows follow from the records."""
    ids = [case.id for case in cases]
    stored = {table: rows_by_case(db, table, ids) for table in t.DERIVED_BY_CASE}
    for case, fresh in zip(cases, derived_rows.rows_of(db, cases), strict=True):
        if stale := [
            table.name
            for table in t.DERIVED_BY_CASE
            if [row._asdict() for row in stored[table][case.id]]
            != list(map(_as_stored, fresh.get(table, [])))
        ]:
            yield (
                f"{case.details.number}: what the lists and the calendar show does not follow "
                f"from its records ({', '.join(stale)})."
            )


def in_party_search(db: Connection) -> list[str]:
    """Check that what a search finds people by follows from their records."""
    fault = "What the search finds people by does not follow from their records."

    def check() -> Iterator[str]:
        ids = db.scalars(select(t.parties.c.id)).all()
        fresh = [row for batch in batches(ids) for row in derived_rows.rows_of_parties(db, batch)]
        stored = db.execute(select(t.party_search_rows).order_by("party_id")).mappings()
        if list(stored) != fresh:
            yield fault

    return attempt(db, check, fault)


def some_stale_rows(db: Connection, cases: list[Case]) -> Iterator[str]:
    """`stale_rows`, for a random sample of a large office, since replaying every case is slow."""
    total = db.scalar(select(func.count()).select_from(t.cases)) or 1
    return stale_rows(db, [case for case in cases if random() < _SAMPLED_CASES / total])


def rows_by_case(db: Connection, table: Table, ids: list[int]) -> Mapping[int, list[Any]]:
    query = select(table).where(table.c.case_id.in_(ids)).order_by(*table.primary_key)
    return case_loading.by_case(db, query, ids)


def cases_that_have(db: Connection, table: Table, key: object) -> str:
    """The numbers of the cases that refer to a row, or "The office" if none does."""
    referrers = _REFERRERS.get(table, ())
    queries = [select(column.table.c.case_id).where(column == key) for column in referrers]
    ids = dict.fromkeys(case_id for query in queries for case_id in _look_up(db, query))
    return ", ".join(_number_of(db, case_id) for case_id in ids) or "The office"


def _row_faults(db: Connection, sealed: SealedRows, table: Table) -> Iterator[str]:
    for fault in sealed.faults_in(table):
        if fault.case_id is None:
            cases = cases_that_have(db, table, fault.key[0])
        else:
            cases = _number_of(db, fault.case_id)
        row = f"{table.name} {', '.join(map(str, fault.key))[:40]}"
        name = _name_of(db, table, fault.key[0])
        yield f"{cases}: {_NOUNS[table]} ({row}) was {fault.how} outside ErosionDesk.{name}"


def _name_of(db: Connection, table: Table, key: object) -> str:
    """A sentence by which a clerk can find the row on paper, if it is still there."""
    for columns in (each for each in _NAMING if each[0].table is table):
        is_the_row = table.primary_key.columns[0] == key
        found = (_look_up(db, select(column).where(is_the_row)) for column in columns)
        if words := [str(value).replace("_", " ")[:60] for values in found for value in values]:
            return f" It now reads: {', '.join(words)}."
    return ""


def _number_of(db: Connection, case_id: object) -> str:
    """A case's number, which its list row still has if the case was removed."""
    queries = (
        select(t.cases.c.number).where(t.cases.c.id == case_id),
        select(t.case_rows.c.number).where(t.case_rows.c.case_id == case_id),
    )
    return next((n for query in queries for n in _look_up(db, query)), f"Case {case_id}")


def _look_up(db: Connection, query: Select[Any]) -> list[Any]:
    """The query's values, or as many as can be read."""
    return list(filter(None, attempt(db, partial(db.scalars, query), "")))


def _as_stored(row: dict[str, Any]) -> dict[str, Any]:
    """The row with decimals rounded as its columns store them. An area may have extra places."""
    return {name: round(v, 2) if isinstance(v, Decimal) else v for name, v in row.items()}
