"""The Enforcement screen."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QTabWidget

from erosiondesk import formatting
from erosiondesk.gui.enforcement.tax_roll_tab import TaxRollTab
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import CaseTab, Command, EnforcementView, ToCase
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import ElidedLabel
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.enforcement import lists

_EMPTY = "Nothing to list. Start with New complaint or finding, or from a case's Enforcement tab."


class EnforcementScreen(Screen):
    """The screen of all enforcement in the village: cases, violations, appeals and the tax roll."""

    help_topic = HelpTopic.ENFORCEMENT

    tabs: QTabWidget
    cases: ListTable
    cases_shown: Choice
    cases_total: ElidedLabel
    cases_columns: QPushButton
    cases_export: QPushButton
    open_button: QPushButton
    violations: ListTable
    violations_shown: Choice
    violations_total: ElidedLabel
    violations_columns: QPushButton
    violations_export: QPushButton
    appeals: ListTable
    appeals_columns: QPushButton
    appeals_export: QPushButton
    tax_roll: TaxRollTab

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "enforcement", EnforcementScreen)
        self._tables = (self.cases, self.violations, self.appeals)
        for table, columns, export, view in (
            (self.cases, self.cases_columns, self.cases_export, EnforcementView.LADDER),
            (
                self.violations,
                self.violations_columns,
                self.violations_export,
                EnforcementView.FORFEITURES,
            ),
            (self.appeals, self.appeals_columns, self.appeals_export, EnforcementView.APPEALS),
        ):
            columns.setMenu(table.columns_menu)
            export.clicked.connect(self.export)
            table.opened.connect(partial(self._open, view))
        for shown, noun in ((self.cases_shown, "cases"), (self.violations_shown, "violations")):
            shown.offer([(True, f"Open {noun}"), (False, f"All {noun}")])
            shown.changed.connect(self.refresh)
        self.tax_roll.set_desk(desk)
        self.tax_roll.table.opened.connect(partial(self._open, EnforcementView.VILLAGE_WORK))
        self.open_button.clicked.connect(lambda: self.run(Command.NEW_COMPLAINT))
        self.tabs.currentChanged.connect(self.refresh)
        self.setFocusProxy(self.cases)

    def refresh(self) -> None:
        self.retitled.emit("Enforcement", "")
        page = self.tabs.currentWidget()
        if page is self.tax_roll:
            self.tax_roll.refresh()
        elif page.isAncestorOf(self.appeals):
            self.appeals.show_listing(lists.appeals(self.desk), "Nothing has been appealed.")
        elif page.isAncestorOf(self.cases):
            listing = lists.cases(self.desk, open_only=self.cases_shown.value())
            self.cases.show_listing(listing, _EMPTY, keep_place=True)
            self.cases_total.show_text(formatting.counted(self.cases.total, "case"))
        else:
            listing = lists.violations(self.desk, open_only=self.violations_shown.value())
            self.violations.show_listing(listing, _EMPTY, keep_place=True)
            count = formatting.counted(self.violations.total, "violation")
            self.violations_total.show_text(
                f"{count}. A possible forfeiture is not owed until a court orders it."
            )

    def export(self) -> None:
        if self.tabs.currentWidget() is self.tax_roll:
            self.tax_roll.export()
        else:
            table = self._tables[self.tabs.currentIndex()]
            files.export_table(self, f"{table.listing.title} {self.desk.today}", table.as_shown())

    def _open(self, view: EnforcementView, case_id: int) -> None:
        self.go(ToCase(case_id, CaseTab.ENFORCEMENT, view))
