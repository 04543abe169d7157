"""One area for everything that a screen must warn of."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import Banner, link_button

_UNFOLDED = 2
_GRAVEST_FIRST = (Tone.DANGER, Tone.WARNING, Tone.INFO, Tone.GOOD, Tone.NEUTRAL)


class Notice(NamedTuple):
    """A warning, and perhaps a button that deals with it."""

    text: str
    tone: Tone = Tone.WARNING
    button: str = ""
    action: Callable[[], object] = lambda: None


class Notices(QWidget):
    """Shows the gravest notices, and folds the rest behind a button. A red one is never folded."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._notices: list[Notice] = []
        self._rows: list[QWidget] = []
        self._column = QVBoxLayout()
        self._column.setSpacing(4)
        self._fold = link_button("")
        self._fold.setAccessibleName("More notices")
        self._fold.clicked.connect(self._toggle)
        self._is_unfolded = False
        whole = QHBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addLayout(self._column, 1)
        whole.addWidget(self._fold, alignment=Qt.AlignmentFlag.AlignTop)

    def show_notices(self, notices: Iterable[Notice]) -> None:
        self._notices = sorted(notices, key=lambda each: _GRAVEST_FIRST.index(each.tone))
        always = max(sum(each.tone is Tone.DANGER for each in self._notices), _UNFOLDED)
        for row in self._rows:
            row.hide()
            row.deleteLater()
        self._rows = [*map(self._add_row, self._notices[: None if self._is_unfolded else always])]
        more = len(self._notices) - always
        self._fold.setText("Fewer" if self._is_unfolded else f"{more} more")
        self._fold.setVisible(more > 0)
        self.setVisible(bool(self._notices))

    def _add_row(self, notice: Notice) -> QWidget:
        row, banner = QWidget(), Banner()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(banner, 1)
        banner.show_text(notice.text, notice.tone)
        if notice.button:
            layout.addWidget(button := link_button(notice.button))
            button.clicked.connect(lambda: notice.action())  # noqa: PLW0108
        self._column.addWidget(row)
        row.show()
        return row

    def _toggle(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.show_notices(self._notices)
