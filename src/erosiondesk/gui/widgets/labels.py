"""Labels and link buttons that show plain text, never HTML."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QSizePolicy, QWidget

from erosiondesk.gui import theme
from erosiondesk.gui.theme import Tone


def label(text: str = "", role: str = "") -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    widget.setProperty("role", role)
    return widget


def tooltip(text: str) -> str:
    """The text as escaped HTML, because a tooltip has no plain-text mode."""
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """The text for a menu or a button, where a single & would mark the Alt key."""
    return text.replace("&", "&&")


def link_button(text: str, menu: QMenu | None = None) -> QPushButton:
    button = QPushButton(menu_text(text), autoDefault=False)
    button.setProperty("role", "link")
    if menu:
        button.setProperty("drops", True)
        button.setMenu(menu)
    return button


class Banner(QLabel):
    """A colored notice, hidden while its text is empty."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.hide()

    def show_text(self, text: str, tone: Tone = Tone.WARNING) -> None:
        self.setText(text)
        theme.restyle(self, tone=tone.value)
        self.setVisible(bool(text))


def what_follows_text(effects: Iterable[object]) -> str:
    """A banner's list of what saving a form would do. It is blank if there is nothing to list."""
    lines = [f"•  {effect}" for effect in effects]
    return "\n".join(["What follows", *lines]) if lines else ""


class ElidedLabel(QLabel):
    """A one-line label that cuts its text with an ellipsis instead of widening the window."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._aside = ""

    def show_text(self, text: str, aside: str = "") -> None:
        """Show `text`, followed by `aside` in a muted color."""
        self._aside = aside
        self.setText(text)
        self.setToolTip(tooltip(text))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent, /) -> None:
        metrics = self.fontMetrics()
        text = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        baseline = (self.height() - metrics.height()) // 2 + metrics.ascent()
        with QPainter(self) as painter:
            painter.drawText(0, baseline, text)
            painter.setFont(theme.font(14))
            painter.setPen(theme.colors().muted)
            left = metrics.horizontalAdvance(text) + 12
            available = self.width() - left
            aside = painter.fontMetrics().elidedText(
                self._aside, Qt.TextElideMode.ElideRight, available
            )
            painter.drawText(left, baseline, aside)
