"""A table over a `Listing`. It fetches only the pages that are looked at."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QByteArray, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from erosiondesk.gui import theme
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.theme import STATUS_TONES
from erosiondesk.gui.widgets import painting
from erosiondesk.gui.widgets.labels import tooltip
from erosiondesk.gui.widgets.line_list import Index
from erosiondesk.law.status import Status
from erosiondesk.office.core.listing import AnyListing, Cells, Column, StopWorkText
from erosiondesk.office.core.records import STOP_WORK, marked
from erosiondesk.reports.output.table import Table, inert, shown, table_of

_PAGE = 100
_PIXELS_PER_CHARACTER = 8
_MOST_SQUEEZE = 0.6
_ROLE = Qt.ItemDataRole


def _align(column: Column) -> Qt.AlignmentFlag:
    return painting.RIGHT if column.is_figure else painting.LEFT


class _TableModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.listing: AnyListing | None = None
        self.columns: list[Column] = []
        self._count = 0
        self._pages: dict[int, list[tuple[int, Cells]]] = {}

    def load(self, listing: AnyListing, count: int | None) -> None:
        first = list(listing.rows(0, _PAGE))
        count = len(first) if len(first) < _PAGE else count or listing.count()
        self.beginResetModel()
        self.listing, self.columns = listing, listing.columns
        self._count, self._pages = count, {0: first}
        self.endResetModel()

    def row(self, number: int) -> tuple[int | None, Cells]:
        page, place = divmod(number, _PAGE)
        if self.listing and page not in self._pages:
            self._pages[page] = list(self.listing.rows(page * _PAGE, _PAGE))
        rows = self._pages[page]
        # Another program may have shortened the list since it was counted.
        return rows[place] if place < len(rows) else (None, [None] * len(self.columns))

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _ROLE.TextAlignmentRole:
            return _align(self.columns[section])
        return self.columns[section].header if role == _ROLE.DisplayRole else None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> object:
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        cell = self.row(index.row())[1][index.column()]
        text = marked(shown(cell, self.columns[index.column()]), isinstance(cell, StopWorkText))
        return text if role == _ROLE.DisplayRole else tooltip(text)


class _CellDelegate(QStyledItemDelegate):
    """Paints straight from the cell: the usual way asks the model seven questions about each."""

    def __init__(self, model: _TableModel) -> None:
        super().__init__(model)
        self._model, self._font, self.colors = model, theme.font(13), theme.colors()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect: QRect = option.rect  # type: ignore[attr-defined]
        column = self._model.columns[place := index.column()]
        cell = self._model.row(index.row())[1][place]
        colors, inside = self.colors, rect.adjusted(6, 0, -6, 0)
        if option.state & QStyle.StateFlag.State_Selected:  # type: ignore[attr-defined]
            painter.fillRect(rect, colors.picked)
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, colors.rule)
        if isinstance(cell, StopWorkText):
            painting.pill(painter, inside, STOP_WORK, theme.Tone.DANGER)
            inside.setLeft(inside.left() + painting.pill_width(STOP_WORK) + 6)
        if isinstance(cell, Status):
            painting.pill(painter, inside, cell.label, STATUS_TONES[cell])
        elif text := shown(cell, column):
            painting.line_of_text(painter, inside, text, self._font, colors.text, _align(column))


class ListTable(QTableView):
    #: The id of a row that was double-clicked or entered.
    opened = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._model, self._empty = _TableModel(self), ""
        self._user_set_widths = self._arranging = False
        self.setModel(self._model)
        self._delegate = _CellDelegate(self._model)
        self.setItemDelegate(self._delegate)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(32)
        self.doubleClicked.connect(self.open_current)
        self.columns_menu = QMenu(self)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsMovable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        header.sectionMoved.connect(self._remember)
        header.sectionResized.connect(self._resized)

    @property
    def listing(self) -> AnyListing:
        """As it is now filtered and sorted."""
        assert self._model.listing
        return self._model.listing

    @property
    def total(self) -> int:
        return self._model.rowCount()

    @property
    def current(self) -> tuple[int | None, Cells]:
        index = self.currentIndex()
        return self._model.row(index.row()) if index.isValid() else (None, ())

    def shown_columns(self) -> list[int]:
        header = self.horizontalHeader()
        in_order = map(header.logicalIndex, range(header.count()))
        return [column for column in in_order if not self.isColumnHidden(column)]

    def as_shown(self) -> Callable[[], Table]:
        """Makes the table for an export, and can do so on another thread."""
        return partial(table_of, self.listing, self.shown_columns())

    def show_listing(
        self, listing: AnyListing, empty: str, *, keep_place: bool = False, total: int | None = None
    ) -> None:
        """`total` saves counting the rows, where their number is known."""
        is_first, header = listing.columns != self._model.columns, self.horizontalHeader()
        row, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        column = -1 if is_first else header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._empty, self._arranging = empty, True
        self._model.load(listing.sorted_by(column if column >= 0 else None, descending), total)
        self._arranging = False
        if is_first:
            self._set_up_columns()
        if self.total:
            self.selectRow(min(max(row, 0), self.total - 1) if keep_place else 0)
            self.verticalScrollBar().setValue(scrolled if keep_place else 0)

    def clear_sorting(self) -> None:
        """Show the next listing in its usual order, whichever column was sorted."""
        with QSignalBlocker(self.horizontalHeader()):
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def open_current(self) -> None:
        if (row_id := self.current[0]) is not None:
            self.opened.emit(row_id)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.open_current()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        self._delegate.colors = theme.colors()
        super().paintEvent(event)
        if not self.total:
            painting.empty_notice(self, self._empty)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._fit()

    def _copy(self) -> None:
        places, columns = self.shown_columns(), self._model.columns
        lines = [[columns[place].header for place in places]]
        chosen = self.selectionModel().selection()
        for span in sorted(map(chosen.at, range(chosen.count())), key=lambda span: span.top()):
            for _, cells in self.listing.rows(span.top(), span.height()):
                lines.append([inert(cells[p], shown(cells[p], columns[p])) for p in places])
        QGuiApplication.clipboard().setText("\n".join("\t".join(line) for line in lines))

    def _sort(self) -> None:
        if not self._arranging:
            self.show_listing(self.listing, self._empty, total=self.total)

    def _set_up_columns(self) -> None:
        saved, header = preferences(), self.horizontalHeader()
        state = saved.value(f"{self._key}/state")
        self._arranging, self._user_set_widths = True, False
        self.columns_menu.clear()
        if isinstance(state, QByteArray) and header.restoreState(state):
            self._user_set_widths = bool(saved.value(f"{self._key}/widths", False, bool))
        else:
            for place, column in enumerate(self._model.columns):
                header.moveSection(header.visualIndex(place), place)
                self.setColumnHidden(place, not column.shown)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._arranging = False
        for place, column in enumerate(self._model.columns):
            action = self.columns_menu.addAction(column.header)
            action.setCheckable(True)
            action.setChecked(not self.isColumnHidden(place))
            action.setEnabled(place > 0)
            action.toggled.connect(partial(self._show_column, place))
        self._fit()

    def _show_column(self, place: int, wanted: bool) -> None:
        self._arranging = True
        self.setColumnHidden(place, not wanted)
        self._arranging = self._user_set_widths = False
        self._fit()
        self._remember()

    def _fit(self) -> None:
        """Until the user sets a width, the columns that can give way share the room."""
        if self._user_set_widths or not self._model.listing:
            return
        columns = {place: self._model.columns[place] for place in self.shown_columns()}
        widths = {place: c.width * _PIXELS_PER_CHARACTER for place, c in columns.items()}
        elastic = [place for place, column in columns.items() if column.elastic]
        wanted = sum(widths[place] for place in elastic)
        room = self.viewport().width() - sum(widths.values()) + wanted
        # If the list has to scroll sideways anyway, nothing is gained by squeezing them.
        scale = room / wanted if elastic and room >= _MOST_SQUEEZE * wanted else 1
        self._arranging = True
        for place, width in widths.items():
            self.setColumnWidth(place, int(width * scale) if place in elastic else width)
        self._arranging = False

    def _resized(self) -> None:
        if not self._arranging:
            self._user_set_widths = True
            self._remember()

    def _remember(self) -> None:
        saved = preferences()
        saved.setValue(f"{self._key}/state", self.horizontalHeader().saveState())
        saved.setValue(f"{self._key}/widths", self._user_set_widths)

    @property
    def _key(self) -> str:
        """Forgotten if a later version changes the columns."""
        return f"columns/{self.listing.title}-{len(self._model.columns)}"
