"""A window for looking at one thing: its title, a few controls, and Close."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from erosiondesk.gui.help.shortcut import help_on_f1
from erosiondesk.gui.widgets.keyboard import follow_layout
from erosiondesk.gui.widgets.labels import Banner, label

_MARGIN = 40


class ViewDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, content: QWidget, width: int = 1240, height: int = 1000
    ) -> None:
        """It is no larger than the window beneath, and its content has the focus."""
        super().__init__(window := parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        help_on_f1(self)
        self.notice, self._controls, page = Banner(), QHBoxLayout(), QVBoxLayout(self)
        self._controls.addWidget(label(title, "heading"), 1)
        self._controls.addWidget(close := QPushButton("Close", default=True))
        close.clicked.connect(self.close)
        page.addLayout(self._controls)
        page.addWidget(self.notice)
        page.addWidget(content, 1)
        content.setFocus()
        self.resize(min(width, window.width() - _MARGIN), min(height, window.height() - _MARGIN))

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        follow_layout(self)

    def add_control(self, control: QWidget) -> None:
        self._controls.insertWidget(self._controls.count() - 1, control)

    def add_button(self, text: str, action: Callable[[], object]) -> None:
        self.add_control(button := QPushButton(text))
        button.clicked.connect(action)
