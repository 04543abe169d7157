"""The People screen: the people and firms on record."""

from typing import Any

from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import ToPermits
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.cases import lists
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party


def edit_party(parent: QWidget, desk: Desk, party: Party) -> None:
    def save(values: dict[str, Any]) -> None:
        parties.edit(desk, party, Party(**values))

    intro = "The change applies to all of their cases."
    RecordForm(parent, desk, party.name, specs_of(Party), save, values=party, intro=intro).start()


class PeopleScreen(Screen):
    """The searchable list of owners, applicants, contractors and consultants."""

    help_topic = HelpTopic.SEARCH

    find_box: QLineEdit
    total: QLabel
    edit_button: QPushButton
    cases_button: QPushButton
    export_button: QPushButton
    table: ListTable

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "people", PeopleScreen)
        self.find_box.textChanged.connect(self.refresh)
        self.table.opened.connect(self._edit)
        self.edit_button.clicked.connect(self._edit)
        self.cases_button.clicked.connect(self._list_cases)
        self.export_button.clicked.connect(self.export)
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self.retitled.emit("People", "Owners, applicants, contractors and consultants")
        typed = self.find_box.text()
        empty = "No name matches." if typed else "People are added as you take applications."
        self.table.show_listing(lists.people(self.desk, typed), empty, keep_place=not typed)
        self.total.setText(formatting.counted(self.table.total, "name"))
        for button in (self.edit_button, self.cases_button):
            button.setEnabled(bool(self.table.total))

    def export(self) -> None:
        files.export_table(self, "People", self.table.as_shown())

    def _edit(self) -> None:
        if party := parties.find(self.desk, self.table.current[1][0]):
            edit_party(self, self.desk, party)

    def _list_cases(self) -> None:
        self.go(ToPermits(self.table.current[1][0]))
