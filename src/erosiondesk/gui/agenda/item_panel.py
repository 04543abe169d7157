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
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law.events import Violation
from erosiondesk.law.explain.explanation import Explanation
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
        self.setProperty("role", "card")
        self.setMinimumWidth(296)
        self.setMaximumWidth(346)
        self._case_id: int | None = None

    def show_item(self, desk: Desk, item: AgendaItem | None, *, on_its_case: bool = False) -> None:
        from erosiondesk.office.agenda.explaining import explanations

        if not self.layout():  # It is an empty card until now, so that Today is shown sooner.
            load_form(self, "item_panel", ItemPanel)
            self.case_button.clicked.connect(lambda: self.case_wanted.emit(self._case_id))
        calculation = explanations(desk, [item], desk.today)[0] if item else _NO_SELECTION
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
