"""One figure under its caption."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout

from erosiondesk.gui.widgets.labels import ElidedLabel


class Tile(QPushButton):
    def __init__(self, caption: str, role: str = "figure") -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._caption, self._words, self._figure = caption, ElidedLabel(), ElidedLabel()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 9, 8, 9)
        layout.setSpacing(0)
        for part, its_role in ((self._words, "muted"), (self._figure, role)):
            part.setProperty("role", its_role)
            layout.addWidget(part)

    def show_figure(self, text: str, about: str = "") -> None:
        self._words.show_text(caption := f"{self._caption}, {about}" if about else self._caption)
        self._figure.show_text(text)
        self.setAccessibleName(f"{caption}: {text}")
