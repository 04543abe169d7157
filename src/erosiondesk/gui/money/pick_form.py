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
    """Open a form that asks for one of `options`, a date, and then the fields in `specs`.

    With no options, it shows the message `if_none` instead.
    """
    if not options:
        messages.tell(parent.window(), if_none)
        return
    choices = {str(index): text for index, (_, text) in enumerate(options)}
    which = FieldSpec("Which", FieldType.CHOICE, required=True, choices=choices)

    def save_chosen(entered: dict[str, Any]) -> None:
        chosen, _ = options[int(entered.pop("which"))]
        save(chosen, entered)

    specs = {"which": which, "on": ON, **specs}
    values = {"on": desk.today, **(values or {})}
    RecordForm(
        parent, desk, heading, specs, save_chosen, values=values, intro=intro, verb="Record"
    ).start()
