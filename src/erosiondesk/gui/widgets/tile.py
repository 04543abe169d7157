"""A tile that shows one figure under a caption."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout

from erosiondesk.gui.widgets.labels import ElidedLabel


class Tile(QPushButton):
    """A button that shows one figure under its caption."""

    def __init__(self, caption: str, role: str = "figure") -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._caption = caption
        self._caption_label = ElidedLabel()
        self._figure_label = ElidedLabel()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 9, 8, 9)
        layout.setSpacing(0)
        for part, part_role in ((self._caption_label, "muted"), (self._figure_label, role)):
            part.setProperty("role", part_role)
            layout.addWidget(part)

    def show_figure(self, text: str, about: str = "") -> None:
        caption = f"{self._caption}, {about}" if about else self._caption
        self._caption_label.show_text(caption)
        self._figure_label.show_text(text)
        self.setAccessibleName(f"{caption}: {text}")
