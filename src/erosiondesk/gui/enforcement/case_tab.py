"""The Enforcement tab of a case."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from erosiondesk.gui.enforcement.appeals_view import AppealsView
from erosiondesk.gui.enforcement.forfeitures_view import ForfeituresView
from erosiondesk.gui.enforcement.ladder_view import LadderView
from erosiondesk.gui.enforcement.work_view import WorkView
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import EnforcementView
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case


class EnforcementTab(QWidget):
    """The tab that shows a case's enforcement in four views. Only the visible one is filled."""

    help_topic = HelpTopic.ENFORCEMENT

    case_wanted = Signal(int)

    views: QStackedWidget
    ladder: LadderView
    forfeitures: ForfeituresView
    work: WorkView
    appeals: AppealsView
    ladder_button: QPushButton
    forfeitures_button: QPushButton
    work_button: QPushButton
    appeals_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "enforcement_tab", EnforcementTab)
        self._views: dict[EnforcementView, tuple[QPushButton, QWidget]] = {
            EnforcementView.LADDER: (self.ladder_button, self.ladder),
            EnforcementView.FORFEITURES: (self.forfeitures_button, self.forfeitures),
            EnforcementView.VILLAGE_WORK: (self.work_button, self.work),
            EnforcementView.APPEALS: (self.appeals_button, self.appeals),
        }
        for view, (button, _) in self._views.items():
            button.clicked.connect(partial(self._switch_to, view))
        self.ladder.case_wanted.connect(self.case_wanted)

    def pick(self, view: EnforcementView) -> None:
        """Bring a view to the front. It is filled by the next `show_case`."""
        button, widget = self._views[view]
        button.setChecked(True)
        self.setFocusProxy(button)
        self.views.setCurrentWidget(widget)

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._case = case
        self.work_button.setText(ev.VillageWork.label)
        view = self.views.currentWidget()
        assert isinstance(view, LadderView | ForfeituresView | WorkView | AppealsView)
        view.show_case(desk, case)

    def _switch_to(self, view: EnforcementView) -> None:
        self.pick(view)
        self.show_case(self._desk, self._case)
