"""Message boxes. They never block the caller, and never treat their text as HTML."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QMessageBox, QPushButton, QStatusBar, QWidget

from erosiondesk.gui.widgets.labels import ElidedLabel


def tell(parent: QWidget | None, text: str) -> QMessageBox:
    box = _box(parent, text)
    box.addButton("OK", QMessageBox.ButtonRole.AcceptRole)
    box.open()
    return box


def ask(parent: QWidget, text: str, yes: str, no: str, then: Callable[[], object]) -> None:
    """Ask a question, and call `then` if the answer is `yes`. Enter and Escape both mean `no`."""
    box = _box(parent, text)
    box.addButton(yes, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())  # noqa: PLW0108
    box.setDefaultButton(box.addButton(no, QMessageBox.ButtonRole.RejectRole))
    box.open()


def mention(
    parent: QWidget, text: str, dismiss: str, offer: tuple[str, Callable[[], object]] | None = None
) -> None:
    """Say that something is done. In the main window it goes at the foot, and needs no answer."""
    window = parent.window()
    if not isinstance(window, QMainWindow):
        if offer:
            ask(parent, text, offer[0], dismiss, offer[1])
        else:
            tell(parent, text)
        return
    bar, label = QStatusBar(sizeGripEnabled=False), ElidedLabel()
    bar.setContentsMargins(12, 0, 6, 0)
    label.show_text(text)
    bar.addWidget(label, 1)
    for name, action in filter(None, [offer, (dismiss, lambda: None)]):
        button = QPushButton(name, autoDefault=True)
        button.setProperty("role", "link")
        button.clicked.connect(bar.hide)
        button.clicked.connect(lambda _=False, action=action: action())
        bar.addPermanentWidget(button)
    window.setStatusBar(bar)


def clear_mention(window: QMainWindow) -> None:
    for bar in window.findChildren(QStatusBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
        bar.hide()


def _box(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "ErosionDesk", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box
