"""Merging a duplicate into another party, and undoing that."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, func, intersect, select, update

from erosiondesk import formatting
from erosiondesk.fields import describe, specs_of
from erosiondesk.law.events.named_parties import with_names
from erosiondesk.law.explain.assessment_diff import consequences_of
from erosiondesk.law.parties import party_id
from erosiondesk.office.core import case_loading, parties
from erosiondesk.office.core.case_loading import PARTY_COLUMNS
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Party
from erosiondesk.office.people import editing
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

MERGE = "Merge two parties"
_PARTIES = t.parties.c
_WHAT_FOLLOWS = {
    "case": t.party_rows.c.party_id,
    "receipt": t.tenders.c.payer_id,
    "surety": t.sureties.c.depositor_id,
    "violation": t.violation_rows.c.party_id,
    "contact": t.contacts.c.party_id,
    "note": t.call_notes.c.party_id,
}


class MergePreview(Struct, frozen=True):
    """What merging a duplicate would do, in words."""

    #: What the duplicate has, such as "2 cases".
    follows: Sequence[str]
    #: What happens to each of its contact details.
    details: Sequence[str]
    #: The deadlines and forfeitures that change on the cases that name both.
    consequences: Sequence[str]


def preview(desk: Desk, duplicate: Party, kept: Party) -> MergePreview:
    _refuse_the_same(duplicate, kept)
    ids = t.ids_of_party(duplicate.id or 0)
    named = t.party_rows.c
    both = (select(named.case_id).where(named.party_id == p.id) for p in (duplicate, kept))
    with desk.read() as db:
        counts = {
            noun: db.scalar(select(func.count()).where(column.in_(ids)))
            for noun, column in _WHAT_FOLLOWS.items()
        }
        shared = list(case_loading.load(db, desk.rules, db.scalars(intersect(*both)).all()))
    consequences = [
        f"{case.details.number}: {consequence}"
        for case in shared
        for consequence in consequences_of(
            case.assessment, _as_merged(case, duplicate, kept).assessment, desk.today
        )
    ]
    follows = [formatting.counted(count, noun) for noun, count in counts.items() if count]
    return MergePreview(follows, list(_details(duplicate, kept)), consequences)


def merge(desk: Desk, duplicate: Party, kept: Party) -> None:
    """Make everything of the duplicate's belong to `kept`. Sent letters stay as they were."""
    _refuse_the_same(duplicate, kept)
    with desk.change(MERGE) as change:
        change.require_clerk("merge two parties")
        for party in (duplicate, kept):
            editing.check_unchanged(change, party)
        filled = parties.filled_in(kept, duplicate)
        gave = [x for x in parties.CONTACT_FIELDS if getattr(filled, x) != getattr(kept, x)]
        parties.overwrite(change, filled)
        _point(change, duplicate, kept.id, " ".join(gave))
        _audit(change, duplicate, describe(duplicate), {"Merged into": kept.name})


def merged_into(desk: Desk, party: Party) -> list[Party]:
    """The duplicates that were merged into that party, as they were then."""
    query = select(*PARTY_COLUMNS).where(_PARTIES.merged_into == party.id, ~_PARTIES.is_former_name)
    with desk.read() as db:
        rows = db.execute(query.where(_PARTIES.stands_for == party.id).order_by(_PARTIES.id))
        return [case_loading.party_from(row) for row in rows]


def undo(desk: Desk, duplicate: Party, kept: Party) -> None:
    """Separate the two again. What was recorded since the merge stays with `kept`."""
    with desk.change("Undo a merge") as change:
        change.require_clerk("undo a merge")
        editing.check_unchanged(change, kept)
        if duplicate not in merged_into(desk, kept):
            raise Refused("That merge has already been undone.")
        gave = change.db.scalar(select(_PARTIES.gave).where(_PARTIES.id == duplicate.id)) or ""
        unedited = (x for x in gave.split() if getattr(kept, x) == getattr(duplicate, x))
        parties.overwrite(change, replace(kept, **dict.fromkeys(unedited, "")))
        _point(change, duplicate, None, "")
        _audit(change, kept, {"Merged": f"{duplicate.name} into {kept.name}"}, describe(duplicate))


def _point(change: Change, duplicate: Party, kept_id: int | None, gave: str) -> None:
    """Point the duplicate at another party, or at none. Whatever points at it goes along."""
    db = change.db
    followers = update(t.parties).where(_PARTIES.id.in_(_merged_below(db, duplicate.id or 0)))
    db.execute(followers.values(stands_for=kept_id or duplicate.id))
    itself = update(t.parties).where(_PARTIES.id == duplicate.id)
    db.execute(itself.values(merged_into=kept_id, stands_for=kept_id, gave=gave))
    change.touched_parties.add(duplicate.id or 0)


def _merged_below(db: Connection, top: int) -> list[int]:
    direct = db.scalars(select(_PARTIES.id).where(_PARTIES.merged_into == top)).all()
    return [each for below in direct for each in (below, *_merged_below(db, below))]


def _audit(change: Change, party: Party, before: dict[str, str], after: dict[str, str]) -> None:
    """Forms that are open on the party's cases become stale, since a case's results may change."""
    editing.audit_on_cases(change, party, before, after)
    named = select(t.party_rows.c.case_id).where(t.party_rows.c.party_id == party.id)
    stale = update(t.cases).where(t.cases.c.id.in_(named))
    change.db.execute(stale.values(version=t.cases.c.version + 1))


def _refuse_the_same(duplicate: Party, kept: Party) -> None:
    if duplicate.id == kept.id:
        raise Refused(Problem("That is this same party. Pick the other one.", "other"))


def _as_merged(case: Case, duplicate: Party, kept: Party) -> Case:
    def merged(name: str) -> str:
        return kept.identity if party_id(name) == duplicate.id else name

    entries = [replace(entry, event=with_names(entry.event, merged)) for entry in case.entries]
    return replace(case, entries=entries)


def _details(duplicate: Party, kept: Party) -> Iterator[str]:
    for name in parties.CONTACT_FIELDS:
        label = specs_of(Party)[name].label
        theirs, ours = getattr(duplicate, name), getattr(kept, name)
        if theirs and not ours:
            yield f"{label} becomes {theirs}."
        elif theirs and theirs != ours:
            yield f"{label} stays {ours}. The other, {theirs}, is kept under Merged."
