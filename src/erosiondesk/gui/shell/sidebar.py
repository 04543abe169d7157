"""The sidebar: the office's name, its screens in groups, and who is at the desk."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from erosiondesk.gui.routes import ScreenId
from erosiondesk.gui.shell.screens import GROUPS, PART_OF
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import label
from erosiondesk.office.core.settings import Settings

#: A sidebar that is shorter than this has no room for the groups' names.
_TALL = 600


class _SidebarButton(QPushButton):
    """A sidebar button. It shrinks in height on a short screen."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setMinimumHeight(20)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), 29)


class Sidebar(QFrame):
    """A button for each screen. `commands` has the same for a menu, with their keys."""

    chosen = Signal(ScreenId)

    village: QLabel
    navigation: QVBoxLayout
    footer: QLabel

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "sidebar", Sidebar)
        self._buttons: dict[ScreenId, QPushButton] = {}
        self._headings: list[QLabel] = []
        self.commands: dict[ScreenId, QAction] = {}
        for name, screens in GROUPS.items():
            if name:
                self._add_heading(name)
            for screen_id, text in screens.items():
                self._add_screen(screen_id, text)
        self._badge = label(role="badge")
        self._badge.hide()
        row = QHBoxLayout(self._buttons[ScreenId.TODAY])
        row.addStrut(29)
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        row.setContentsMargins(0, 0, 8, 0)
        row.addWidget(self._badge, 0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def mark(self, screen_id: ScreenId) -> None:
        self._buttons[screen_id].setChecked(True)

    def show_office(self, settings: Settings) -> None:
        self.village.setText(settings.village.name)
        for screen_id, part in PART_OF.items():
            self._buttons[screen_id].setVisible(settings.uses(part))
            self.commands[screen_id].setVisible(settings.uses(part))

    def show_status(self, urgent: int, footer: str) -> None:
        self.footer.setText(footer)
        self._badge.setText(f"{urgent:,}")
        self._badge.setVisible(bool(urgent))
        self._buttons[ScreenId.TODAY].setAccessibleDescription(f"{urgent} urgent" * bool(urgent))

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        for heading in self._headings:
            heading.setVisible(self.height() >= _TALL)

    def _add_heading(self, name: str) -> None:
        heading = label(name.upper(), "group")
        heading.setContentsMargins(0, 8, 0, 0)
        heading.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        heading.setMinimumHeight(1)
        self.navigation.addSpacing(5)
        self.navigation.addWidget(heading)
        self._headings.append(heading)

    def _add_screen(self, screen_id: ScreenId, text: str) -> None:
        button = self._buttons[screen_id] = _SidebarButton(text)
        self.navigation.addWidget(button)
        command = self.commands[screen_id] = QAction(text, self)
        if len(self.commands) < 10:
            command.setShortcut(QKeySequence(f"Ctrl+{len(self.commands)}"))
        for signal in (button.clicked, command.triggered):
            signal.connect(partial(self._choose, screen_id))

    def _choose(self, screen_id: ScreenId) -> None:
        self.chosen.emit(screen_id)
