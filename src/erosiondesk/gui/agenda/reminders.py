"""Adding and changing reminders."""

from typing import Any
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk.fields import specs_of
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.recording.step_button import Step
from erosiondesk.office.agenda import reminders
from erosiondesk.office.agenda.agenda import AgendaItem
from erosiondesk.office.agenda.reminders import Reminder
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case


def add(parent: QWidget, desk: Desk, case: Case | None = None) -> None:
    token = uuid4().hex

    def save(values: dict[str, Any]) -> None:
        reminders.add(desk, Reminder(**values, case_id=case.id if case else None), token)

    specs = {name: spec for name, spec in specs_of(Reminder).items() if name != "done_on"}
    intro = case.title if case else "For the office as a whole. It shows on Today and the calendar."
    RecordForm(parent, desk, "Add a reminder", specs, save, intro=intro).start()


def choices(desk: Desk, item: AgendaItem) -> dict[str, Step]:
    """The steps to offer for a reminder, by their labels."""
    reminder = reminders.get(desk, item.handle)

    def change(parent: QWidget) -> None:
        def save(values: dict[str, Any]) -> None:
            reminders.edit(desk, reminder, replace(reminder, **values))

        RecordForm(
            parent, desk, "Change the reminder", specs_of(Reminder), save, values=reminder
        ).start()

    steps: dict[str, Step] = {}
    if not item.outcome:
        steps["Mark done"] = lambda parent: reminders.mark_done(desk, reminder)
    steps["Change…"] = change
    return steps
