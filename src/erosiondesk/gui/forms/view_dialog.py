"""A dialog for viewing one thing."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from erosiondesk.gui.help.shortcut import help_on_f1
from erosiondesk.gui.widgets.keyboard import follow_layout
from erosiondesk.gui.widgets.labels import Banner, label

_MARGIN = 40


class ViewDialog(QDialog):
    """A dialog that shows one widget under a title, a few controls and a Close button."""

    def __init__(
        self, parent: QWidget, title: str, content: QWidget, width: int = 1240, height: int = 1000
    ) -> None:
        """The size is limited to the parent window's, and `content` gets the focus."""
        window = parent.window()
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        help_on_f1(self)
        self.notice = Banner()
        self._controls = QHBoxLayout()
        page = QVBoxLayout(self)
        self._controls.addWidget(label(title, "heading"), 1)
        close = QPushButton("Close", default=True)
        self._controls.addWidget(close)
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
        button = QPushButton(text)
        self.add_control(button)
        button.clicked.connect(action)
