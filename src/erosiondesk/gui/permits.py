"""The Permits screen: the list of all cases."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton

from erosiondesk import formatting
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import Command, Route, ToPermits
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.law.status import ENDED, IN_FORCE, WITH_APPLICANT, Status
from erosiondesk.office.cases import lists
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk

_FILTERS = [
    ((), "Any status"),
    (tuple(status for status in Status if status not in ENDED), "Not closed or withdrawn"),
    (tuple(sorted(WITH_APPLICANT)), "Waiting on the applicant"),
    (tuple(sorted(IN_FORCE)), "In force"),
    *(((status,), status.label) for status in Status),
]
_NO_PERMITS = (
    "No permits yet.\n\nEnter one with New application, or use Import to add your old permit log."
)
_NO_MATCH = "No case matches. Try fewer words, or clear the filters."


class PermitsScreen(Screen):
    """The list of cases, filtered by search text, status and year."""

    help_topic = HelpTopic.SEARCH

    find_box: QLineEdit
    status: Choice
    year: Choice
    total: QLabel
    import_button: QPushButton
    columns_button: QPushButton
    export_button: QPushButton
    table: ListTable

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "permits", PermitsScreen)
        self._shown_filters: object = None
        self.status.offer(_FILTERS)
        self.find_box.setMaxLength(keys.LONGEST_SEARCH)
        self.find_box.textChanged.connect(self.refresh)
        self.status.changed.connect(self.refresh)
        self.year.changed.connect(self.refresh)
        self.columns_button.setMenu(self.table.columns_menu)
        self.import_button.clicked.connect(lambda: self.run(Command.IMPORT_RECORDS))
        self.export_button.clicked.connect(self.export)
        self.table.opened.connect(self.case_wanted)
        self.setFocusProxy(self.table)

    def follow_route(self, route: Route) -> None:
        assert isinstance(route, ToPermits)
        with QSignalBlocker(self.find_box), QSignalBlocker(self.status), QSignalBlocker(self.year):
            self.find_box.setText(route.search)
            self.status.set_value(route.statuses)
            self.year.set_value(None)

    def refresh(self) -> None:
        self.retitled.emit("Permits", "")
        self.year.offer([(None, "Any year"), *((y, str(y)) for y in lists.years(self.desk))])
        filters = self.find_box.text().strip(), self.status.value(), self.year.value()
        empty = _NO_MATCH if any(filters) else _NO_PERMITS
        listing = lists.permits(self.desk, *filters)
        self.table.show_listing(listing, empty, keep_place=filters == self._shown_filters)
        self._shown_filters = filters
        self.total.setText(formatting.counted(self.table.total, "case"))

    def export(self) -> None:
        files.export_table(self, f"Permits {self.desk.today}", self.table.as_shown())
