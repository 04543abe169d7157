"""The form for a party's name and contact details."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.office.people import editing, names
from erosiondesk.problems import Problem, Refused

_NAME_IN_USE = "If this is someone else, save again. If it is the same, cancel and merge the two."


class PartyForm(FormDialog):
    """The form that adds a party or, if the party has an id, edits it."""

    help_topic = HelpTopic.PEOPLE

    #: The party as it was saved.
    saved = Signal(object)

    def __init__(
        self, parent: QWidget, desk: Desk, party: Party, *, is_namesake: bool = False
    ) -> None:
        heading, intro = "Add a person or firm", ""
        if party.id:
            heading = party.name
            intro = "The change applies to all of their cases. Sent letters stay as they were."
        elif is_namesake:
            intro = "Enter a phone number or an address, so that the two can be told apart."
        super().__init__(parent, heading, intro, width=580)
        self._desk = desk
        self._party = party
        self._confirmed_name = party.name if is_namesake else None
        self.fields = self.add_fields()
        self.fields.add_all(specs_of(Party))
        self.fields.fill(party)
        self.similar = Banner()
        self.body.addWidget(self.similar)
        self.body.addStretch()

    def follow_input(self) -> None:
        name = self.fields.value("name")
        similar = [] if self._party.id else names.similar(self._desk, name)[:3]
        known = (formatting.dotted(each.name, *each.reach[:1]) for each in similar)
        self.similar.show_text("\n".join(["Already on file", *known]) if similar else "")

    def save(self) -> None:
        new = Party(**self.fields.values())
        confirmed = new.name == self._confirmed_name
        try:
            if self._party.id:
                saved = editing.edit(self._desk, self._party, new, confirmed=confirmed)
            else:
                saved = editing.add(self._desk, new, confirmed=confirmed)
        except editing.NameInUse as refusal:
            self._confirmed_name = new.name
            raise Refused(Problem(f"{refusal} {_NAME_IN_USE}", "name")) from refusal
        self.accept()
        self.saved.emit(saved)
