"""The main button: the likely next step, or a short menu when there are several."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from erosiondesk.gui import theme
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.law.events import Event
from erosiondesk.law.explain.next_steps import DECISIONS
from erosiondesk.office.core.desk import Desk

#: Given the widget that any form should open over.
Step = Callable[[QWidget], object]


class StepButton(QPushButton):
    chosen = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.owner: QWidget = self
        self._steps: Mapping[str, Step] = {}
        self._menu = QMenu(self)
        self.clicked.connect(self._take_the_only)

    def offer_events(self, desk: Desk, case_id: int, kinds: Sequence[type[Event]]) -> None:
        steps = {kind.action: partial(record_event, desk, case_id, kind) for kind in kinds}
        self.offer(steps, "Record the decision" if tuple(kinds) == DECISIONS else "Record")

    def offer(self, steps: Mapping[str, Step], several: str) -> None:
        """`several` is the button's text if there is more than one step."""
        self._steps = steps
        self._menu.clear()
        for text, step in steps.items():
            self._menu.addAction(text, partial(self._take, step))
        add_mnemonics(self._menu)
        drops = len(steps) > 1
        self.setMenu(self._menu if drops else None)  # type: ignore[arg-type]
        self.setText(several if drops else next(iter(steps), ""))
        theme.restyle(self, drops=drops)
        self.setVisible(bool(steps))

    def _take_the_only(self) -> None:
        if len(self._steps) == 1:  # Enter clicks a button even as it drops its menu.
            self._take(*self._steps.values())

    def _take(self, step: Step) -> None:
        self.chosen.emit()
        step(self.owner)
