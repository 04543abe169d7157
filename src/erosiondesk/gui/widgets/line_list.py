"""A list widget with wrapped rows, used for Today, the agenda, timelines and details."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import painting
from erosiondesk.gui.widgets.first_paint import after_first_paint
from erosiondesk.gui.widgets.labels import tooltip

Index = QModelIndex | QPersistentModelIndex
_PAD = 7
_GAP = 14
_ROW_HEIGHT = 34
_DRAWING_HEIGHT = 22
#: In a list narrower than this, a line's `place` text moves beneath its title.
_MIN_WIDTH_FOR_PLACE = 620
_ROOM_FOR_A_TITLE = 275
_MOST_ROWS_IN_VIEW = 30


class Line(Struct, frozen=True):
    """One row of a `LineList`.

    Its columns, left to right, are `lead`, `title` (with `detail` beneath), `place` and `trail`.
    """

    title: str
    lead: str = ""
    detail: str = ""
    place: str = ""
    trail: str = ""
    tone: Tone | None = None  # draws the lead as a colored pill
    strong: bool = False
    struck: bool = False
    is_heading: bool = False
    #: Paints a strip beneath the text.
    drawing: Callable[[QPainter, QRect], None] | None = None
    #: The object that the line represents, which the list's signals carry.
    value: Any = None
    #: The lines that it stands for until it is clicked. Its value then only identifies it.
    folded: Sequence["Line"] = ()

    def __str__(self) -> str:
        return formatting.dotted(self.lead, self.title, self.detail, self.place, self.trail)


def heading(text: str) -> Line:
    return Line(text, is_heading=True)


def sectioned(sections: Mapping[str, Sequence[Line]]) -> list[Line]:
    """The lines of each section under its heading. Empty sections are left out."""
    lines: list[Line] = []
    for name, section in sections.items():
        if section:
            lines.append(heading(name))
            lines.extend(section)
    return lines


class _LineModel(QAbstractListModel):
    lines: Sequence[Line] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.lines)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or self.lines[index.row()].is_heading:
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        line = self.lines[index.row()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return str(line)
        return tooltip(line.place) if role == Qt.ItemDataRole.ToolTipRole else None


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, view: "LineList") -> None:
        super().__init__(view)
        self._view = view
        #: Measuring text is slow, so the rows out of sight wait until the list has been shown.
        self.rows_to_measure: float = _MOST_ROWS_IN_VIEW
        self._small_font = theme.font(13)
        self._lead_width = self._place_width = self._trail_width = 0
        self._sizes: dict[tuple[int, int], QSize] = {}
        self._title_width = cache(
            lambda available, *has: self._columns(QRect(0, 0, available, _ROW_HEIGHT), *has)[
                1
            ].width()
        )

    def measure(self, lines: Sequence[Line]) -> None:
        """Size each side column to fit its widest text."""
        self._sizes.clear()
        self._title_width.cache_clear()
        width = QFontMetrics(self._small_font).horizontalAdvance
        leads = {(line.lead, bool(line.tone)) for line in lines}
        self._lead_width = max(
            (painting.pill_width(text) if is_pill else width(text) for text, is_pill in leads),
            default=0,
        )
        self._place_width = max(map(width, {line.place for line in lines}), default=0)
        strong_width = QFontMetrics(theme.font(13, strong=True)).horizontalAdvance
        self._trail_width = max(map(strong_width, {line.trail for line in lines}), default=0)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._view.lines[index.row()]
        if line.is_heading or index.row() >= self.rows_to_measure:
            return QSize(1, _ROW_HEIGHT)
        # Qt asks again for every row at each step of laying a window out.
        key = index.row(), self._view.viewport().width()
        if key not in self._sizes:
            self._sizes[key] = self._size(line, key[1])
        return self._sizes[key]

    def _size(self, line: Line, available: int) -> QSize:
        width = self._title_width(available, bool(line.place), bool(line.trail))
        heights = [_height(text, font, width) for text, font, _ in self._paragraphs(line)]
        if line.drawing:
            heights.append(_DRAWING_HEIGHT)
        return QSize(1, max(_ROW_HEIGHT, sum(heights) + 2 * len(heights) + 15))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line = self._view.lines[index.row()]
        colors = theme.colors()
        rect: QRect = option.rect  # type: ignore[attr-defined]
        painter.save()
        if line.is_heading:
            area = rect.adjusted(_PAD, 10, 0, 0)
            font = theme.font(11, strong=True)
            painting.line_of_text(painter, area, line.title.upper(), font, colors.muted)
        else:
            if self._view.selectionModel().isSelected(index):
                painting.box(painter, rect, colors.picked)
            else:
                painter.setPen(QColor(colors.rule))
                painter.drawLine(rect.topLeft(), rect.topRight())
            self._paint_line(painter, rect, line)
        painter.restore()

    def _paint_line(self, painter: QPainter, rect: QRect, line: Line) -> None:
        muted = theme.colors().muted
        lead, middle, place, trail = self._columns(rect, bool(line.place), bool(line.trail))
        if line.tone:
            painting.pill(painter, lead, line.lead, line.tone)
        else:
            painting.line_of_text(painter, lead, line.lead, self._small_font, muted)
        painting.line_of_text(painter, place, line.place, self._small_font, theme.colors().text)
        is_amount = line.trail.lstrip("-").startswith("$")
        color = theme.colors().text if is_amount else muted
        font = theme.font(13, strong=is_amount and line.strong)
        painting.line_of_text(painter, trail, line.trail, font, color, painting.RIGHT)
        top = rect.top() + 8
        for text, font, color in self._paragraphs(line):
            height = _height(text, font, middle.width())
            painter.setFont(font)
            painter.setPen(color)
            painter.drawText(
                QRect(middle.left(), top, middle.width(), height), painting.WRAPPED, text
            )
            top += height + 2
        if line.drawing:
            line.drawing(
                painter,
                QRect(middle.left(), top, rect.right() - middle.left() - _PAD, _DRAWING_HEIGHT),
            )

    def _paragraphs(self, line: Line) -> list[tuple[str, QFont, str]]:
        colors = theme.colors()
        font = theme.font(14, strong=line.strong, struck=line.struck)
        title = (line.title, font, colors.muted if line.struck else colors.text)
        detail = formatting.dotted(line.place, line.detail) if self._is_cramped else line.detail
        return [each for each in (title, (detail, self._small_font, colors.muted)) if each[0]]

    @property
    def _is_cramped(self) -> bool:
        return bool(self._place_width) and self._view.viewport().width() < _MIN_WIDTH_FOR_PLACE

    def _columns(self, rect: QRect, has_place: bool, has_trail: bool) -> list[QRect]:
        """The lead, title, place and trail columns. The title extends over blank ones."""
        available = max(rect.width() - 2 * _PAD, 1)
        place = self._place_width if has_place else 0
        spare = available - self._lead_width - self._trail_width - _ROOM_FOR_A_TITLE
        trail = self._trail_width if has_place or has_trail else 0
        sides = (self._lead_width, 0, 0) if self._is_cramped else (self._lead_width, place, trail)
        lead, place, trail = (
            min(width + 2, int(available * share)) if width else 0
            for width, share in zip(sides, (0.36, max(0.32, spare / available), 0.36), strict=True)
        )
        middle = available - sum(width + _GAP for width in (lead, place, trail) if width)
        columns = []
        left = rect.left() + _PAD
        for width in (lead, max(middle, 40), place, trail):
            columns.append(QRect(left, rect.top(), width, _ROW_HEIGHT))
            left += width + _GAP if width else 0
        return columns


@lru_cache(maxsize=2048)  # Many lines have the same text.
def _height(text: str, font: QFont, width: int) -> int:
    return QFontMetrics(font).boundingRect(0, 0, width, 0, painting.WRAPPED, text).height()


class LineList(QListView):
    """A list view of `Line`s, which shows a notice when it is empty."""

    #: The value of the line that became current; None when there is none.
    picked = Signal(object)
    #: The value of a line that was opened with a double-click or Enter.
    opened = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._model = _LineModel(self)
        self._delegate = _LineDelegate(self)
        self._empty_text = ""
        self._given: Sequence[Line] = ()
        self._unfolded: set[object] = set()
        self.setViewport(QWidget())  # For one that Qt made, PySide would load every widget class.
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(16)
        self.selectionModel().selectionChanged.connect(self._emit_picked)
        self.doubleClicked.connect(self._open)
        self.clicked.connect(self._follow_click)
        self._is_second_click = False
        after_first_paint(self.viewport(), self._measure_every_row)

    @property
    def lines(self) -> Sequence[Line]:
        return self._model.lines

    @property
    def value(self) -> Any:
        """The value of the selected line, or None."""
        return line.value if (line := self._picked_line) and not line.folded else None

    @property
    def _picked_line(self) -> Line | None:
        chosen = self.selectedIndexes()
        return self.lines[chosen[0].row()] if chosen else None

    def show_lines(self, lines: Sequence[Line], empty: str = "", *, pick: bool = False) -> None:
        """Replace the lines. `empty` is the notice to show if there are none.

        With `pick`, the selected line stays selected if it is still there; otherwise the first line
        with a value is selected.
        """
        before = self._picked_line.value if self._picked_line else None
        self._given = lines
        lines = [shown for line in lines for shown in self._as_shown(line)]
        scrolled = self.verticalScrollBar().value()
        self._empty_text = empty
        self._model.beginResetModel()
        self._model.lines = lines
        self._delegate.measure(lines)
        self._model.endResetModel()
        rows = [row for row, line in enumerate(lines) if line.value is not None]
        if pick and rows:
            if scrolled:
                self.doItemsLayout()
                self.verticalScrollBar().setValue(scrolled)
            self.pick(next((row for row in rows if lines[row].value == before), rows[0]))
        else:
            self._emit_picked()
        if self.isVisible():
            self.executeDelayedItemsLayout()  # Left to the paint, it would cause a second one.

    def pick(self, row: int) -> None:
        # Scrolling a hidden list would lay it out at the wrong width.
        self.setAutoScroll(self.isVisible())
        self.setCurrentIndex(self._model.index(row))
        self.setAutoScroll(True)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle_fold()
            self._open()
        elif event.key() == Qt.Key.Key_Home and self.lines:
            self.pick(int(self.lines[0].is_heading))
            self.scrollToTop()
        elif event.matches(QKeySequence.StandardKey.Copy) and self.currentIndex().isValid():
            QGuiApplication.clipboard().setText(str(self.lines[self.currentIndex().row()]))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self._is_second_click = False
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        super().mouseDoubleClickEvent(event)
        self._is_second_click = True

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        if not self.lines:
            painting.empty_notice(self, self._empty_text)

    def _measure_every_row(self) -> None:
        self._delegate.rows_to_measure = math.inf
        if len(self.lines) > _MOST_ROWS_IN_VIEW:
            self.doItemsLayout()

    def _as_shown(self, line: Line) -> Sequence[Line]:
        if not line.folded:
            return [line]
        if line.value in self._unfolded:
            return [replace(line, trail="Hide"), *line.folded]
        return [replace(line, trail="Show")]

    def _follow_click(self) -> None:
        if not self._is_second_click:  # A double-click would fold the line again.
            self._toggle_fold()

    def _toggle_fold(self) -> None:
        if (line := self._picked_line) and line.folded:
            self._unfolded ^= {line.value}
            self.show_lines(self._given, self._empty_text, pick=True)

    def _emit_picked(self) -> None:
        self.picked.emit(self.value)

    def _open(self) -> None:
        if self.value is not None:
            self.opened.emit(self.value)
