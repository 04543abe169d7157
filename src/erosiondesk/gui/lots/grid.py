"""A grid with a tile for each lot, colored by its status."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.gui.theme import STATUS_TONES, Tone
from erosiondesk.gui.widgets import painting
from erosiondesk.gui.widgets.labels import tooltip
from erosiondesk.gui.widgets.line_list import Index
from erosiondesk.office.core.records import STOP_WORK
from erosiondesk.office.lots.lots import LotSummary

_TILE = QSize(216, 108)
_LINE = 20


def _trouble(lot: LotSummary) -> str:
    violations = formatting.counted(lot.open_violations, "violation") if lot.open_violations else ""
    return STOP_WORK if lot.stop_work else violations


def _details(lot: LotSummary) -> list[str]:
    held = f"{formatting.dollars(lot.surety_held)} held" if lot.surety_held else ""
    return [
        formatting.dotted(lot.number, lot.address),
        formatting.dotted(lot.builder or lot.owner, held),
    ]


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, grid: "LotGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _TILE

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        lot = self._grid.lots[index.row()]
        colors = theme.colors()
        tone = STATUS_TONES[lot.status]
        tile: QRect = option.rect.adjusted(3, 3, -3, -3)  # type: ignore[attr-defined]
        painter.save()
        if self._grid.selectionModel().isSelected(index):
            painting.box(painter, tile.adjusted(-3, -3, 3, 3), colors.accent, 8)
        painting.box(painter, tile, colors.fill_color(tone))
        line = QRect(tile.left() + 10, tile.top() + 10, tile.width() - 20, _LINE)
        title = QRect(line)
        if trouble := _trouble(lot):
            title.setRight(line.right() - painting.pill_width(trouble))
            painting.pill(painter, line.adjusted(title.width(), 0, 0, 0), trouble, Tone.DANGER)
        painting.line_of_text(painter, title, lot.label, theme.font(15, strong=True), colors.text)
        rest: list[tuple[str, QFont, QColor | str]] = [
            (lot.status.label, theme.font(13, strong=True), colors.text_color(tone))
        ]
        rest += ((text, theme.font(12), colors.text) for text in _details(lot))
        for text, font, color in rest:
            line.translate(0, _LINE + 1)
            painting.line_of_text(painter, line, text, font, color)
        painter.restore()


class LotGrid(QListWidget):
    """The lots' tiles. Several can be selected, with Ctrl or Shift."""

    #: The id of a lot that was opened with a double-click or Enter.
    opened = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.lots: Sequence[LotSummary] = []
        self.setItemDelegate(_TileDelegate(self))
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setUniformItemSizes(True)
        self.setSpacing(2)
        self.doubleClicked.connect(self._open)

    @property
    def selected(self) -> list[LotSummary]:
        return [self.lots[row] for row in sorted(index.row() for index in self.selectedIndexes())]

    def show_lots(self, lots: Sequence[LotSummary]) -> None:
        """Those that were selected stay selected."""
        were_selected = {lot.id for lot in self.selected}
        self.clear()
        self.lots = lots
        for row, lot in enumerate(lots):
            text = formatting.dotted(lot.label, lot.status.label, _trouble(lot), *_details(lot))
            self.addItem(text)
            self.item(row).setToolTip(tooltip(text))
            self.item(row).setSelected(lot.id in were_selected)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def _open(self) -> None:
        if self.currentRow() >= 0:
            self.opened.emit(self.lots[self.currentRow()].id)
