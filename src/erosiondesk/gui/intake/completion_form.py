"""Filling in a missing parcel number or address from the county's list."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.office.cases import completing, parcels
from erosiondesk.office.cases.completing import Completion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Refused

_NO_LIST = "No parcel list has been imported. Get one from the county, and choose File, Import."


def complete_case(parent: QWidget, desk: Desk, case: Case) -> None:
    found = list(filter(None, [completing.of_case(desk, case)]))
    _offer(parent, desk, "The county's list has no single match for this site.", found)


def complete_office(parent: QWidget, desk: Desk) -> None:
    offer = partial(_offer, parent, desk, "No case has a gap that the county's list can fill.")
    in_background(parent, "Looking through the cases…", lambda _: completing.of_office(desk), offer)


def _offer(parent: QWidget, desk: Desk, if_none: str, found: Sequence[Completion]) -> None:
    if found:
        FromParcelsForm(parent, desk, found).start()
    else:
        messages.tell(parent.window(), if_none if parcels.is_loaded(desk) else _NO_LIST)


class FromParcelsForm(FormDialog):
    """The form that lists what the county's list would fill in, for the clerk to check."""

    help_topic = HelpTopic.PARCELS

    def __init__(self, parent: QWidget, desk: Desk, found: Sequence[Completion]) -> None:
        intro = (
            "Uncheck any that is wrong, as where a parcel was split since. Owners do not change."
        )
        if len(found) == completing.MOST_AT_ONCE:
            intro += f" These are the newest {len(found)}. Run this again for the rest."
        super().__init__(parent, "Fill in from the parcel list", intro, "Fill in", width=680)
        self._desk = desk
        self._found = found
        self._boxes = CheckBoxList()
        self._boxes.offer({n: f"{x.case.details.number}: {x}" for n, x in enumerate(found)})
        self._boxes.set_value(range(len(found)))
        spec = FieldSpec("Cases", FieldType.LIST)
        self.add_fields().add("cases", spec, editor=self._boxes, captioned=False)
        self.body.addStretch()

    def save(self) -> None:
        if not (chosen := [self._found[number] for number in self._boxes.value()]):
            raise Refused("Check at least one case.")
        self.work("Saving…", lambda _: completing.save(self._desk, chosen), lambda _: self.accept())
