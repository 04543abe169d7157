"""Checking that an office's records are as they were saved, and agree with each other."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, except_, func, select

from erosiondesk import formatting
from erosiondesk.law.money.account import account_of, effect_of
from erosiondesk.office.backups import backup_heads, damage
from erosiondesk.office.core import settings
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.treasury import checking as treasury
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Damaged, Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import archives, engine
from erosiondesk.store import tables as t
from erosiondesk.store.chunks import CHUNK, chunks_of, hash_of
from erosiondesk.store.seals import chain, checking

CHECKED = "the storage, the seals, the attachments, the audit trail, the ledger and the deadlines"
_BALANCES = ("owed", "credit", "held", "cash")


def find_problems(desk: Desk, progress: Progress = no_progress) -> list[str]:
    office = desk.settings
    heads = backup_heads.on_this_pc(desk.location, office.office_id)
    with engine.single_transaction(desk.location, writes=False) as db:
        problems = [
            *_without_settings(db, progress),
            *damage.against_backups(db, heads),
            *damage.attempt(db, partial(_audit_problems, db), "The audit trail cannot be read."),
            *damage.attempt(db, partial(treasury.problems, db), "The receipts cannot be read."),
            *damage.in_party_search(db),
        ]
        try:
            rules = settings.load(db, None).rules
        except Exception:  # Damaged data can raise anything.
            return [*problems, "The settings cannot be read, so no case could be checked."]
        problems += damage.in_cases(db, rules, progress, damage.stale_rows, _ledger_problems)
    return list(dict.fromkeys([*problems, *_attachment_problems(desk, progress)]))


def problems_of_unopened(location: OfficeLocation) -> list[str]:
    """Whatever can be found in an office that is too damaged to open."""
    try:
        with engine.single_transaction(location, writes=False) as db:
            return _without_settings(db, no_progress)
    except Damaged:
        return []


def compare_with(desk: Desk, backup: Path, passphrase: str | None = None) -> list[str]:
    """Check that the history includes everything that one backup saw."""
    manifest = archives.manifest_of(backup, passphrase)
    if not manifest.head:
        raise Refused(f"{backup.name} was made before the records were sealed.")
    with desk.read() as db:
        if chain.has_seal(db, manifest.head):
            return []
        was_restarted = chain.head_of(db).restarts > manifest.head.restarts
    if manifest.office_id != desk.settings.office_id:
        why = "It is of another office, or this one has been rewritten."
    elif was_restarted:
        why = "The office has since been restored from an earlier backup, or rewritten."
    else:
        why = "It has been rewritten, or the office has been replaced by an older copy."
    when = formatting.full_date(manifest.made_at)
    return [f"The history does not include the backup of {when}. {why}"]


def history_notes(desk: Desk) -> list[str]:
    """The head of the chain, what it was compared with, and where it took the records on trust."""
    heads = backup_heads.on_this_pc(desk.location, desk.settings.office_id).values()
    with desk.read() as db:
        head = chain.head_of(db)
        notes = [
            f"{formatting.full_date(desk.local(datetime.fromisoformat(seal.made_at)))}: "
            + (seal.note or "The history was restarted, and no reason was recorded.")
            for seal in checking.restarts(db)
            if seal.note or seal.restarts or seal.number > 1
        ]
    compared = formatting.counted(sum(each.restarts >= head.restarts for each in heads), "backup")
    return [
        f"The history was compared with {compared} on this PC.",
        f"The newest seal is number {head.number}: {head.sha256}",
        *notes,
    ]


def _without_settings(db: Connection, progress: Progress) -> list[str]:
    return [*damage.in_storage(db), *damage.in_structure(db), *damage.in_sealed_rows(db, progress)]


def _attachment_problems(desk: Desk, progress: Progress) -> Iterator[str]:
    """Each chunk is read in a transaction of its own, since this can take minutes."""
    contents, chunks = t.contents.c, t.content_chunks.c
    count = select(func.count()).where(chunks.sha256 == contents.sha256).scalar_subquery()
    try:
        with desk.read() as db:
            files = db.execute(select(contents.sha256, contents.size, count)).all()
    except Damaged:
        yield "The stored files cannot be listed."
        return
    for done, (sha256, size, chunk_count) in enumerate(files):
        progress(done, len(files))
        try:
            is_intact = hash_of(chunks_of(desk.read, sha256)) == sha256
            is_intact &= chunk_count == -(-size // CHUNK)
        except (Damaged, TypeError):
            is_intact = False
        if not is_intact:
            with desk.read() as db:
                cases = damage.cases_that_have(db, t.contents, sha256)
            yield f"{cases}: the stored file {str(sha256)[:12]} has changed since it was saved."


def _audit_problems(db: Connection) -> Iterator[str]:
    audit = t.audit.c
    for case_id in db.scalars(except_(select(t.cases.c.id), select(audit.case_id))):
        yield f"Case {case_id} has no audit rows."
    for table in (t.events, t.ledger):
        unaudited = except_(select(table.c.entered_at), select(audit.made_at))
        for (when,) in db.execute(unaudited):
            yield (
                f"Nothing in the audit trail matches the {table.name} "
                f"of {formatting.iso(when)} UTC."
            )
    if not db.scalar(select(func.max(audit.id))):
        yield "The audit trail is empty."


def _ledger_problems(db: Connection, cases: list[Case]) -> Iterator[str]:
    entries = damage.rows_by_case(db, t.ledger, [case.id for case in cases])
    for case in cases:
        number = case.details.number
        sums = [tuple(getattr(row, name) for name in _BALANCES) for row in entries[case.id]]
        if sums != [tuple(getattr(effect_of(e), name) for name in _BALANCES) for e in case.ledger]:
            yield f"{number}: a ledger entry's balances do not follow from its amount."
        if _is_overdrawn(case):
            yield f"{number}: more was taken from a charge or a surety than it held."


def _is_overdrawn(case: Case) -> bool:
    account = account_of(case.ledger)
    is_overpaid = any(charge.owed < 0 for charge in account.charges.values())
    return is_overpaid or any(share.held < 0 for share in account.shares.values())
