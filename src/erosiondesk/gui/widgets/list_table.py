"""A table view of a `Listing`. It fetches only the pages that are displayed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QByteArray, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QFontMetrics,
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
from erosiondesk.gui.widgets.labels import menu_text, tooltip
from erosiondesk.gui.widgets.line_list import Index
from erosiondesk.law.status import Status
from erosiondesk.office.core.listing import AnyListing, Cells, Column, StopWorkText
from erosiondesk.office.core.records import STOP_WORK, with_stop_work_label
from erosiondesk.reports.output.table import Table, escape_formula, shown, table_of

_PAGE_SIZE = 100
_ROWS_MEASURED = 20
_CELL_PADDING = 15
_WIDEST_COLUMN = 300
_MIN_COLUMN_SCALE = 0.6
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
        first = list(listing.rows(0, _PAGE_SIZE))
        count = len(first) if len(first) < _PAGE_SIZE else count or listing.count()
        self.beginResetModel()
        self.listing = listing
        self.columns = listing.columns
        self._count = count
        self._pages = {0: first}
        self.endResetModel()

    def row(self, number: int) -> tuple[int | None, Cells]:
        page, position = divmod(number, _PAGE_SIZE)
        if self.listing and page not in self._pages:
            self._pages[page] = list(self.listing.rows(page * _PAGE_SIZE, _PAGE_SIZE))
        rows = self._pages[page]
        # Another program may have shortened the list since it was counted.
        return rows[position] if position < len(rows) else (None, [None] * len(self.columns))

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
        text = with_stop_work_label(
            shown(cell, self.columns[index.column()]), isinstance(cell, StopWorkText)
        )
        return text if role == _ROLE.DisplayRole else tooltip(text)


class _CellDelegate(QStyledItemDelegate):
    """Paints straight from the cell. Qt's default delegate queries seven roles for each."""

    def __init__(self, model: _TableModel) -> None:
        super().__init__(model)
        self._model = model
        self._font = theme.font(13)
        self.colors = theme.colors()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect: QRect = option.rect  # type: ignore[attr-defined]
        position = index.column()
        column = self._model.columns[position]
        cell = self._model.row(index.row())[1][position]
        colors = self.colors
        inside = rect.adjusted(6, 0, -6, 0)
        if option.state & QStyle.StateFlag.State_Selected:  # type: ignore[attr-defined]
            painter.fillRect(rect, colors.picked)
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, colors.rule)
        if isinstance(cell, StopWorkText):
            has_room = inside.width() > 2 * painting.pill_width(STOP_WORK)
            label = STOP_WORK if has_room else STOP_WORK.split()[0]
            painting.pill(painter, inside, label, theme.Tone.DANGER)
            inside.setLeft(inside.left() + painting.pill_width(label) + 6)
        if isinstance(cell, Status):
            painting.pill(painter, inside, cell.label, STATUS_TONES[cell])
        elif text := shown(cell, column):
            painting.line_of_text(painter, inside, text, self._font, colors.text, _align(column))


class ListTable(QTableView):
    """A sortable table of a `Listing`. It remembers the user's column order and widths."""

    #: The id of a row that was opened with a double-click or Enter.
    opened = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._model = _TableModel(self)
        self._empty_text = ""
        self._user_set_widths = False
        self._widths: dict[int, int] = {}
        #: The columns whose widths have been measured for the present rows.
        self._measured: set[int] = set()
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
        header.sectionMoved.connect(self._save_columns)
        header.sectionResized.connect(self._resized)

    @property
    def listing(self) -> AnyListing:
        """The listing as currently filtered and sorted."""
        assert self._model.listing
        return self._model.listing

    @property
    def total(self) -> int:
        return self._model.rowCount()

    @property
    def current(self) -> tuple[int | None, Cells]:
        """The id and cells of the current row."""
        index = self.currentIndex()
        return self._model.row(index.row()) if index.isValid() else (None, ())

    def shown_columns(self) -> list[int]:
        header = self.horizontalHeader()
        in_order = map(header.logicalIndex, range(header.count()))
        return [column for column in in_order if not self.isColumnHidden(column)]

    def as_shown(self) -> Callable[[], Table]:
        """A function that builds the table as shown, for export. Any thread may call it."""
        return partial(table_of, self.listing, self.shown_columns())

    def show_listing(
        self, listing: AnyListing, empty: str, *, keep_place: bool = False, total: int | None = None
    ) -> None:
        """Show the listing, or the `empty` notice if it has no rows.

        `keep_place` keeps the selected row and scroll position. Pass `total` if the number of rows
        is known, to avoid counting them.
        """
        has_new_columns = listing.columns != self._model.columns
        header = self.horizontalHeader()
        row = self.currentIndex().row()
        scrolled = self.verticalScrollBar().value()
        column = -1 if has_new_columns else header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._empty_text = empty
        with self._arranging():
            self._model.load(listing.sorted_by(column if column >= 0 else None, descending), total)
        self._measured.clear()
        if has_new_columns:
            self._widths.clear()
            self._set_up_columns()
        else:
            self._fit_columns()
        if self.total:
            self.selectRow(min(max(row, 0), self.total - 1) if keep_place else 0)
            self.verticalScrollBar().setValue(scrolled if keep_place else 0)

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
            painting.empty_notice(self, self._empty_text)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _copy(self) -> None:
        positions = self.shown_columns()
        columns = self._model.columns
        lines = [[columns[position].header for position in positions]]
        chosen = self.selectionModel().selection()
        for span in sorted(map(chosen.at, range(chosen.count())), key=lambda span: span.top()):
            for _, cells in self.listing.rows(span.top(), span.height()):
                lines.append(
                    [escape_formula(cells[i], shown(cells[i], columns[i])) for i in positions]
                )
        QGuiApplication.clipboard().setText("\n".join("\t".join(line) for line in lines))

    def _sort(self) -> None:
        self.show_listing(self.listing, self._empty_text, total=self.total)

    @contextmanager
    def _arranging(self) -> Iterator[None]:
        """Change the header in silence, so that it is not taken as the user's input.

        The table is then laid out at once. Left to Qt's timer, it would be painted twice.
        """
        with QSignalBlocker(self.horizontalHeader()):
            yield
        self.doItemsLayout()

    def _set_up_columns(self) -> None:
        saved = preferences()
        header = self.horizontalHeader()
        state = saved.value(f"{self._preferences_key}/state")
        self._user_set_widths = False
        self.columns_menu.clear()
        with self._arranging():
            if isinstance(state, QByteArray) and header.restoreState(state):
                self._user_set_widths = bool(
                    saved.value(f"{self._preferences_key}/widths", False, bool)
                )
            else:
                for position, column in enumerate(self._model.columns):
                    header.moveSection(header.visualIndex(position), position)
                    self.setColumnHidden(position, not column.shown)
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for position, column in enumerate(self._model.columns):
            action = self.columns_menu.addAction(menu_text(column.header))
            action.setCheckable(True)
            action.setChecked(not self.isColumnHidden(position))
            action.setEnabled(position > 0)
            action.toggled.connect(partial(self._show_column, position))
        self._fit_columns()

    def _show_column(self, position: int, visible: bool) -> None:
        with self._arranging():
            self.setColumnHidden(position, not visible)
        self._user_set_widths = False
        self._fit_columns()
        self._save_columns()

    def _fit_columns(self) -> None:
        """Share the spare width among the elastic columns, unless the user has set a width."""
        if self._user_set_widths or not self._model.listing:
            return
        columns = {position: self._model.columns[position] for position in self.shown_columns()}
        widths = {position: self._width_needed(position) for position in columns}
        elastic = [position for position, column in columns.items() if column.elastic]
        preferred = sum(widths[position] for position in elastic)
        available = self.viewport().width() - sum(widths.values()) + preferred
        # If the list has to scroll sideways anyway, nothing is gained by squeezing them.
        scale = (
            available / preferred if elastic and available >= _MIN_COLUMN_SCALE * preferred else 1
        )
        with self._arranging():
            for position, width in widths.items():
                self.setColumnWidth(position, int(width * scale) if position in elastic else width)

    def _width_needed(self, position: int) -> int:
        """That of the heading or the widest of the first cells. It never shrinks as rows change."""
        if position in self._measured:
            return self._widths[position]
        self._measured.add(position)
        column = self._model.columns[position]
        width = QFontMetrics(theme.font(13)).horizontalAdvance
        needed = width(column.header) + 2 * _CELL_PADDING
        for row in range(min(self.total, _ROWS_MEASURED)):
            cell = self._model.row(row)[1][position]
            text = (
                painting.pill_width(cell.label)
                if isinstance(cell, Status)
                else width(shown(cell, column))
            )
            pill = painting.pill_width(STOP_WORK) + 6 if isinstance(cell, StopWorkText) else 0
            needed = max(needed, pill + text + _CELL_PADDING)
        widest = max(min(needed, _WIDEST_COLUMN), self._widths.get(position, 0))
        self._widths[position] = widest
        return widest

    def _resized(self) -> None:
        self._user_set_widths = True
        self._save_columns()

    def _save_columns(self) -> None:
        saved = preferences()
        saved.setValue(f"{self._preferences_key}/state", self.horizontalHeader().saveState())
        saved.setValue(f"{self._preferences_key}/widths", self._user_set_widths)

    @property
    def _preferences_key(self) -> str:
        """The key of the saved layout. It is not reused if the number of columns changes."""
        return f"columns/{self.listing.title}-{len(self._model.columns)}"
