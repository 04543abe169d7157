"""How one deadline was calculated, and what can be done about it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QWidget,
)

from erosiondesk.gui.agenda.count_calendar import CountCalendar
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law.events import Violation
from erosiondesk.law.explain.explanation import Explanation
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import REMINDER, AgendaItem
from erosiondesk.office.core.desk import Desk

_NO_SELECTION = Explanation(
    "", "Select a line to see its rule and how the date was calculated.", ""
)


class ItemPanel(QFrame):
    """A panel with an agenda item's rule, how its date was calculated, and its next steps."""

    case_wanted = Signal(int)

    scroller: QScrollArea
    heading: QLabel
    rule: QLabel
    citation: QLabel
    days: CountCalendar
    other: Banner
    steps: QLabel
    act_button: StepButton
    case_button: QPushButton
    violation_button: StepButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "item_panel", ItemPanel)
        self._case_id: int | None = None
        self.case_button.clicked.connect(lambda: self.case_wanted.emit(self._case_id))

    def show_item(self, desk: Desk, item: AgendaItem | None, *, on_its_case: bool = False) -> None:
        calculation = agenda.explanations(desk, [item], desk.today)[0] if item else _NO_SELECTION
        self.heading.setText(calculation.heading)
        self.rule.setText(calculation.rule)
        self.citation.setText(calculation.citation)
        self.days.show_count(calculation.count, is_final=calculation.count_is_final)
        self.other.show_text(calculation.other_reading)
        self.steps.setText("\n".join(calculation.steps))
        self.scroller.verticalScrollBar().setValue(0)
        self._case_id = item.case_id if item else None
        self.case_button.setVisible(bool(self._case_id) and not on_its_case)
        self._offer_violation(desk, item)
        if item and item.clock is REMINDER:
            from erosiondesk.gui.agenda import reminders  # deferred, with all that a form needs

            self.act_button.offer(reminders.choices(desk, item), "Mark done or change")
        elif item and item.case_id and not item.outcome:
            from erosiondesk.law.explain.next_steps import steps_to_meet

            self.act_button.offer_events(desk, item.case_id, steps_to_meet(item.clock, desk.rules))
        else:
            self.act_button.hide()

    def _offer_violation(self, desk: Desk, item: AgendaItem | None) -> None:
        """Offer to record a missed duty as a violation. It is not one until it is recorded."""

        def record(parent: QWidget) -> None:
            from erosiondesk.gui.recording.violation_form import ViolationForm

            assert item
            assert item.case_id
            ViolationForm(parent, desk, item.case_id, Violation).start_from(item.clock.id)

        duties = (clock for provision in desk.rules.pack.provision for clock in provision.clocks)
        is_missed = item and item.clock.id in duties and item.is_overdue(desk.now)
        self.violation_button.offer({"Record it as a violation…": record} if is_missed else {}, "")


class ExplanationDialog(ViewDialog):
    """An `ItemPanel` in a dialog, for screens that have no space for the panel."""

    def __init__(self, parent: QWidget, desk: Desk, item: AgendaItem, *, on_its_case: bool) -> None:
        panel = ItemPanel()
        super().__init__(parent, item.title, panel, width=420, height=600)
        self.panel = panel
        panel.setMaximumWidth(self.maximumWidth())
        self.panel.show_item(desk, item, on_its_case=on_its_case)
        for button in (self.panel.act_button, self.panel.violation_button):
            button.owner = parent
            button.chosen.connect(self.close)
        self.panel.case_wanted.connect(self.close)
