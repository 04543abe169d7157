"""A form that acts on one of several things: a charge, a receipt, a share of a surety."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.widgets import messages
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money.ledger import ON

T = TypeVar("T")


def act_on_one(
    parent: QWidget,
    desk: Desk,
    heading: str,
    *,
    options: Sequence[tuple[T, str]],
    if_none: str,
    specs: Mapping[str, FieldSpec],
    save: Callable[[T, dict[str, Any]], object],
    intro: str = "",
    values: Mapping[str, Any] | None = None,
) -> None:
    """The form asks which, and the date, before `asks`."""
    if not options:
        messages.tell(parent.window(), if_none)
        return
    choices = {str(place): text for place, (_, text) in enumerate(options)}
    which = FieldSpec("Which", FieldType.CHOICE, required=True, choices=choices)

    def save_it(entered: dict[str, Any]) -> None:
        save(options[int(entered.pop("which"))][0], entered)

    specs, values = {"which": which, "on": ON, **specs}, {"on": desk.today, **(values or {})}
    RecordForm(
        parent, desk, heading, specs, save_it, values=values, intro=intro, verb="Record"
    ).start()
