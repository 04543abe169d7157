"""Adding, renaming and removing a party, and keeping its contacts and the notes of its calls."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import delete, insert, select, update

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe, specs_of, validate
from erosiondesk.office.core import keys, parties
from erosiondesk.office.core.change import Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t

NOTE = FieldSpec("Note of the call", FieldType.TEXT, "Who called, and what was said", required=True)
#: What keeps a party from being removed, by the table that refers to it.
_USES = {
    t.case_parties: "a case",
    t.event_parties: "a case's timeline",
    t.letters: "a letter",
    t.skipped_letters: "a letter",
    t.records_requests: "a records request",
    t.tenders: "a receipt",
    t.sureties: "a surety",
}


class Contact(Struct, frozen=True):
    """One of a firm's people."""

    name: Annotated[str, FieldSpec("Name", required=True)]
    title: Annotated[str, FieldSpec("Job", hint="Site foreman, bookkeeper…")] = ""
    phone: Annotated[str, FieldSpec("Phone")] = ""
    email: Annotated[str, FieldSpec("Email")] = ""
    id: int | None = None


class CallNote(Struct, frozen=True):
    """What staff wrote down about a call or a visit to the counter."""

    id: int
    text: str
    entered_by: str
    entered_at: datetime  # UTC


class NameInUse(Refused):
    """The refusal of a name that another party has. Confirming it overrides this."""


def add(desk: Desk, party: Party, *, confirmed: bool = False) -> Party:
    refuse_if_any(validate(party))
    with desk.change("Add a person or firm") as change:
        if not confirmed:
            _refuse_name_in_use(desk, party)
        [added] = parties.add(change, [party])
        change.audit(None, {}, describe(added))
        return added


def edit(desk: Desk, original: Party, new: Party, *, confirmed: bool = False) -> Party:
    """Save changes to a party. `original` is the party as the form loaded it."""
    new = parties.tidied(replace(new, id=original.id))
    refuse_if_any(validate(new))
    with desk.change("Edit a person or firm") as change:
        check_unchanged(change, original)
        if new == original:
            return new
        if not confirmed and keys.name_key(new.name) != keys.name_key(original.name):
            _refuse_name_in_use(desk, new)
        parties.overwrite(change, new)
        if new.name == original.name:
            change.audit(None, describe(original), describe(new))
        else:
            _keep_former_name(change, original, new)
            audit_on_cases(change, original, describe(original), describe(new))
        return new


def remove(desk: Desk, party: Party) -> None:
    """Remove a party that nothing uses, with its other names, its contacts and its notes."""
    with desk.change("Remove a person or firm") as change:
        check_unchanged(change, party)
        if why := why_in_use(desk, party):
            raise Refused(why)
        removed = [*map(describe, contacts_of(desk, party)), *map(_in_words, notes_of(desk, party))]
        for texts in (describe(party), *removed):
            change.audit(None, texts, {})
        ids = change.db.scalars(t.ids_of_party(party.id or 0)).all()
        for column in (t.contacts.c.party_id, t.call_notes.c.party_id, t.parties.c.id):
            change.db.execute(delete(column.table).where(column.in_(ids)))
        change.touched_parties.update(ids)


def why_in_use(desk: Desk, party: Party) -> str:
    """Why the party cannot be removed, or an empty string if it can."""
    ids = t.ids_of_party(party.id or 0)
    with desk.read() as db:
        uses = [
            _USES[column.table]
            for column in parties.REFERENCES
            if column.table in _USES and db.scalar(select(column).where(column.in_(ids)).limit(1))
        ]
    advice = "If it is a duplicate, merge it instead."
    return f"{party.name} is named on {formatting.listed(uses)}. {advice}" if uses else ""


def contacts_of(desk: Desk, party: Party) -> list[Contact]:
    query = select(*t.contacts.c[Contact.__struct_fields__]).order_by(t.contacts.c.id)
    with desk.read() as db:
        rows = db.execute(query.where(t.contacts.c.party_id.in_(t.ids_of_party(party.id or 0))))
        return [Contact(*row) for row in rows]


def save_contact(desk: Desk, party: Party, original: Contact | None, new: Contact | None) -> None:
    """Add a contact if there is no `original`, remove it if there is no `new`, or else edit it."""
    row = {name: keys.tidy(getattr(new, name)) for name in specs_of(Contact)} if new else {}
    refuse_if_any(validate(new) if new else ())
    with desk.change("Edit a firm's contacts") as change:
        party = _touched(change, party)
        if original and original not in contacts_of(desk, party):
            raise StaleForm(original.name)
        is_original = t.contacts.c.id == (original and original.id)
        if not original:
            change.db.execute(insert(t.contacts), row | {"party_id": party.id})
        elif new:
            change.db.execute(update(t.contacts).where(is_original).values(row))
        else:
            change.db.execute(delete(t.contacts).where(is_original))
        before, after = ({"Firm": party.name} | describe(c) if c else {} for c in (original, new))
        change.audit(None, before, after)


def notes_of(desk: Desk, party: Party) -> list[CallNote]:
    """Newest first."""
    notes = t.call_notes.c
    query = select(*notes[CallNote.__struct_fields__]).order_by(notes.id.desc())
    with desk.read() as db:
        rows = db.execute(query.where(notes.party_id.in_(t.ids_of_party(party.id or 0))))
        return [CallNote(*row) for row in rows]


def add_note(desk: Desk, party: Party, text: str) -> None:
    if problem := NOTE.problem("text", text := keys.tidy(text)):
        raise Refused(problem)
    with desk.change("Note a call") as change:
        party = _touched(change, party)
        row = {"text": text, "entered_by": change.user, "entered_at": change.utc}
        change.db.execute(insert(t.call_notes), row | {"party_id": party.id})
        change.audit(None, {}, {"Name": party.name, NOTE.label: text})


def remove_note(desk: Desk, party: Party, note: CallNote) -> None:
    """Remove a note. The audit trail keeps its text."""
    with desk.change("Remove the note of a call") as change:
        party = _touched(change, party)
        if note not in notes_of(desk, party):
            raise Refused("That note has already been removed.")
        change.db.execute(delete(t.call_notes).where(t.call_notes.c.id == note.id))
        change.audit(None, {"Name": party.name} | _in_words(note), {})


def check_unchanged(change: Change, party: Party) -> None:
    if parties.get(change.db, party.id or 0) != party:
        raise StaleForm(party.name)


def audit_on_cases(
    change: Change, party: Party, before: Mapping[str, str], after: Mapping[str, str]
) -> None:
    """Audit a change on each case that names the party, and have its derived rows rewritten."""
    named = select(t.party_rows.c.case_id).where(t.party_rows.c.party_id == party.id)
    case_ids = list(change.db.scalars(named))
    change.touched.update(case_ids)
    audited: list[int | None] = [*case_ids] or [None]
    for case_id in audited:
        change.audit(case_id, before, after)


def _touched(change: Change, party: Party) -> Party:
    current = parties.get(change.db, party.id or 0)
    change.touched_parties.add(current.id or 0)
    return current


def _in_words(note: CallNote) -> dict[str, str]:
    return {NOTE.label: note.text, "Written by": note.entered_by}


def _refuse_name_in_use(desk: Desk, party: Party) -> None:
    if others := [each for each in parties.named(desk, party.name) if each.id != party.id]:
        other = formatting.dotted(others[0].name, *others[0].reach[:1])
        raise NameInUse(Problem(f"{other} is already on file.", "name"))


def _keep_former_name(change: Change, original: Party, new: Party) -> None:
    names = t.parties.c
    is_restored = names.is_former_name & (names.merged_into == new.id) & (names.name == new.name)
    change.db.execute(delete(t.parties).where(is_restored))
    former = {"merged_into": new.id, "stands_for": new.id, "is_former_name": True}
    change.db.execute(insert(t.parties), parties.row_of(Party(original.name)) | former)
