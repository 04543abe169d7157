"""The main button: the likely next step, or a short menu when there are several."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from erosiondesk.gui import theme
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.gui.widgets.labels import menu_text
from erosiondesk.law.events import Event
from erosiondesk.office.core.desk import Desk

#: An action. It is called with the parent widget for any form that it opens.
Step = Callable[[QWidget], object]


class StepButton(QPushButton):
    """A button that runs one step, opens a menu of several, or hides if there are none."""

    chosen = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.owner: QWidget = self
        self._steps: Mapping[str, Step] = {}
        self._menu = QMenu(self)
        self.clicked.connect(self._run_single_step)

    def offer_events(self, desk: Desk, case_id: int, kinds: Sequence[type[Event]]) -> None:
        from erosiondesk.gui.recording.record_event import record_event
        from erosiondesk.law.explain.next_steps import ANSWERS, in_words

        steps = {kind.action: partial(record_event, desk, case_id, kind) for kind in kinds}
        self.offer(steps, in_words(tuple(kinds)) if tuple(kinds) in ANSWERS else "Choose the step")

    def offer(self, steps: Mapping[str, Step], several: str) -> None:
        """Set the steps, by label. `several` is the button's text if there is more than one."""
        self._steps = steps
        self._menu.clear()
        for text, step in steps.items():
            self._menu.addAction(menu_text(text), partial(self._run_step, step))
        add_mnemonics(self._menu)
        has_menu = len(steps) > 1
        self.setMenu(self._menu if has_menu else None)  # type: ignore[arg-type]
        self.setText(menu_text(several if has_menu else next(iter(steps), "")))
        theme.restyle(self, drops=has_menu)
        self.setVisible(bool(steps))

    def _run_single_step(self) -> None:
        if len(self._steps) == 1:  # Enter emits `clicked` even when it opens the menu.
            self._run_step(*self._steps.values())

    def _run_step(self, step: Step) -> None:
        self.chosen.emit()
        step(self.owner)
