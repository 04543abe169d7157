"""Reminders that staff add, on a case or for the office as a whole."""

from datetime import date
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, insert, select, update

from erosiondesk.fields import FieldSpec, FieldType, describe, validate
from erosiondesk.office.core import keys
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import refuse_if_any
from erosiondesk.store.tables import reminders


class Reminder(Struct, frozen=True):
    """A note to do something by a date, on one case or for the whole office."""

    text: Annotated[str, FieldSpec("Remind us to", required=True)]
    due: Annotated[date, FieldSpec("Date", FieldType.DATE, required=True, upcoming=True)]
    done_on: Annotated[date | None, FieldSpec("Done on", FieldType.DATE)] = None
    case_id: int | None = None
    id: int | None = None


def add(desk: Desk, reminder: Reminder, form_token: str | None = None) -> None:
    refuse_if_any(validate(reminder))
    with desk.change("Add a reminder") as change:
        if change.already_saved(reminders, form_token):
            return
        row = {"text": keys.tidy(reminder.text), "due": reminder.due, "case_id": reminder.case_id}
        added_on = min(change.today, reminder.due)
        change.db.execute(insert(reminders).values(**row, added_on=added_on, form_token=form_token))
        change.audit(reminder.case_id, {}, describe(reminder))


def get(desk: Desk, reminder_id: int) -> Reminder:
    with desk.read() as db:
        return _get(db, reminder_id)


def edit(desk: Desk, original: Reminder, new: Reminder, action: str = "Edit a reminder") -> None:
    """Save changes to a reminder. `original` is the reminder as the form loaded it."""
    refuse_if_any(validate(new))
    with desk.change(action) as change:
        if _get(change.db, original.id) != original:
            raise StaleForm("This reminder")
        values = {"text": keys.tidy(new.text), "due": new.due, "done_on": new.done_on}
        change.db.execute(update(reminders).where(reminders.c.id == original.id).values(values))
        change.audit(original.case_id, describe(original), describe(new))


def mark_done(desk: Desk, original: Reminder) -> None:
    edit(desk, original, replace(original, done_on=desk.today), "Mark a reminder done")


def _get(db: Connection, reminder_id: int | None) -> Reminder:
    columns = reminders.c["text", "due", "done_on", "case_id", "id"]
    return Reminder(*db.execute(select(*columns).where(reminders.c.id == reminder_id)).one())
