"""The Lots tab of a development, which each of its lots has too."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.lots import forms
from erosiondesk.gui.lots.add_form import AddLotsForm
from erosiondesk.gui.lots.grid import LotGrid
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.law.status import Status
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.lots import lots


class LotsTab(QWidget):
    """The tab that shows a development's lots in a grid, and acts on those that are selected."""

    help_topic = HelpTopic.LOTS

    case_wanted = Signal(int)

    status: Choice
    all_button: QPushButton
    whole_button: QPushButton
    chosen_button: QPushButton
    add_button: QPushButton
    grid: LotGrid

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "lots_tab", LotsTab)
        menu = QMenu(self)
        for text, form in forms.ON_LOTS.items():
            menu.addAction(text, partial(self._open_form, form))
        add_mnemonics(menu)
        self.chosen_button.setMenu(menu)
        self.chosen_button.setEnabled(False)
        self.status.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.status.changed.connect(self._show_lots)
        self.all_button.clicked.connect(self.grid.selectAll)
        self.whole_button.clicked.connect(lambda: self.case_wanted.emit(self._developer.id))
        self.add_button.clicked.connect(
            lambda: AddLotsForm(self, self._desk, self._developer).start()
        )
        self.grid.opened.connect(self.case_wanted)
        self.grid.itemSelectionChanged.connect(
            lambda: self.chosen_button.setEnabled(bool(self.grid.selectedIndexes()))
        )

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._developer = lots.developer_of(case)
        self._lots = lots.of_development(desk, self._developer.id)
        counts = Counter(lot.status for lot in self._lots)
        by_status = ((each, f"{each.label}: {counts[each]}") for each in Status if counts[each])
        self.status.offer([(None, f"All {formatting.counted(len(self._lots), 'lot')}"), *by_status])
        self.whole_button.setVisible(bool(case.lot))
        self._show_lots()

    def _show_lots(self) -> None:
        self.grid.show_lots(
            [lot for lot in self._lots if self.status.value() in (None, lot.status)]
        )

    def _open_form(self, form: forms.LotsForm) -> None:
        form(self, self._desk, self._developer, self.grid.selected)
