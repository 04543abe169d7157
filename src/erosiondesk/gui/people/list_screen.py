"""The People screen: the people and firms on record."""

from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton

from erosiondesk import formatting
from erosiondesk.gui.forms.party_form import PartyForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import ToParty
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.office.people import overview


class PeopleScreen(Screen):
    """The searchable list of owners, applicants, contractors and consultants."""

    help_topic = HelpTopic.PEOPLE

    find_box: QLineEdit
    total: QLabel
    add_button: QPushButton
    open_button: QPushButton
    export_button: QPushButton
    table: ListTable

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "people", PeopleScreen)
        self.find_box.textChanged.connect(self.refresh)
        self.table.opened.connect(lambda party_id: self.go(ToParty(party_id)))
        self.add_button.clicked.connect(self._add)
        self.open_button.clicked.connect(self.table.open_current)
        self.export_button.clicked.connect(self.export)
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self.retitled.emit("People", "Owners, applicants, contractors and consultants")
        typed = self.find_box.text()
        empty = "No name matches." if typed else "People are added as you take applications."
        self.table.show_listing(overview.people(self.desk, typed), empty, keep_place=not typed)
        self.total.setText(formatting.counted(self.table.total, "name"))
        self.open_button.setEnabled(bool(self.table.total))

    def export(self) -> None:
        files.export_table(self, "People", self.table.as_shown())

    def _add(self) -> None:
        form = PartyForm(self, self.desk, Party(""))
        form.saved.connect(lambda party: self.go(ToParty(party.id)))
        form.start()
