"""Lists that are sorted, filtered and paged in SQL. A screen and its export share one listing."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Select, func, select, true, union

from erosiondesk.fields import FieldType
from erosiondesk.law.events import ZERO
from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t

Cells = Sequence[Any]
_Query = Select[*tuple[Any, ...]]
#: Selects the ids of the cases that are under a stop-work order.
STOPPED = (
    select(t.enforcement_rows.c.case_id)
    .where(t.enforcement_rows.c.stop_work == true())
    .correlate(None)
)
#: The same, with the lots of any development that is under one.
STOPPED_WITH_LOTS = union(
    STOPPED, select(t.lots.c.case_id).where(t.lots.c.development_id.in_(STOPPED))
)


class Column(Struct, frozen=True):
    """How one column of a list is titled, formatted and sized."""

    header: str
    field_type: FieldType = FieldType.TEXT
    width: int = 14  # in characters
    shown: bool = True  # the default, until the user chooses columns
    elastic: bool = False  # on screen, it takes spare width and is the first to shrink
    summed: bool = False  # whether reports show a total for it
    #: `erosiondesk export` puts it last, so that a script can read the older columns by position.
    is_newer: bool = False

    @property
    def is_figure(self) -> bool:
        return self.field_type in (FieldType.MONEY, FieldType.NUMBER, FieldType.WHOLE)


class ListingField(Struct, frozen=True):
    """A column, and where its values come from."""

    column: Column
    value: ColumnElement[Any]
    #: What it sorts by, if not by its value.
    order: ColumnElement[Any] | tuple[ColumnElement[Any], ...] = ()
    convert: Callable[[Any], Any] | None = None
    #: The case that the cell refers to, so that a stop-work order can be shown there.
    case_id: ColumnElement[Any] | None = None


class StopWorkText(str):
    """A cell's text, marked as belonging to a case that is under a stop-work order."""


class Listing(Struct, frozen=True):
    """A list whose rows come from a SQL query."""

    desk: Desk
    title: str
    fields: Sequence[ListingField]
    #: Selects the id of each row that belongs in the list.
    ids: Select[Any]
    #: The order until the user picks a column.
    usual_order: Sequence[ColumnElement[Any]] = field(default_factory=tuple)
    #: Extra sort keys that break ties when several rows can have the same id.
    ties: Sequence[ColumnElement[Any]] = ()
    sort_column: int | None = None
    descending: bool = False

    @property
    def columns(self) -> list[Column]:
        return [each.column for each in self.fields]

    def sorted_by(self, column: int | None, descending: bool) -> "Listing":
        return replace(self, sort_column=column, descending=descending)

    def count(self) -> int:
        with self.desk.read() as db:
            return db.scalar(select(func.count()).select_from(self.ids.subquery())) or 0

    def totals(self) -> dict[str, Decimal]:
        """The total of each money column, by its header."""
        money = [f for f in self.fields if f.column.field_type is FieldType.MONEY]
        rows = self.ids.add_columns(*(f.value.label(None) for f in money)).subquery()
        with self.desk.read() as db:
            sums = db.execute(select(*map(func.sum, list(rows.c)[1:]))).one()
        return {f.column.header: total or ZERO for f, total in zip(money, sums, strict=True)}

    def rows(self, start: int = 0, limit: int | None = None) -> Iterator[tuple[int, Cells]]:
        """Each row's id and cells."""
        query = self.ids.add_columns(*(f.value.label(None) for f in self.fields))
        converted = [(index, f.convert) for index, f in enumerate(self.fields) if f.convert]
        case_id_columns = {n: f.case_id for n, f in enumerate(self.fields) if f.case_id is not None}
        query = query.add_columns(*(case_id.label(None) for case_id in case_id_columns.values()))
        with self.desk.read() as db:
            found = db.execute(self._page(query, start, limit)).all()
            stopped = set(db.scalars(STOPPED_WITH_LOTS)) if case_id_columns else set()
        for row_id, *cells in found:
            for index, convert in converted:
                cells[index] = convert(cells[index])
            for index in reversed(case_id_columns):
                case_id = cells.pop()
                if case_id in stopped:
                    cells[index] = StopWorkText(cells[index])
            yield row_id, cells

    def _page(self, query: _Query, start: int, limit: int | None) -> _Query:
        order = self._order()
        if limit is None or self.sort_column is None or self.ties:
            return query.order_by(*order).offset(start).limit(limit)
        # A sort with no index goes through every row, which is quicker without the cells.
        page = self.ids.order_by(*order).offset(start).limit(limit).correlate(None)
        return query.where(self.ids.selected_columns[0].in_(page)).order_by(*order)

    def _order(self) -> Sequence[ColumnElement[Any]]:
        if self.sort_column is None:
            return self.usual_order
        chosen = self.fields[self.sort_column]
        sort_keys = chosen.order if isinstance(chosen.order, tuple) else (chosen.order,)
        sort_keys = sort_keys or (chosen.value,)
        # The id breaks ties, so that no row repeats or goes missing between pages.
        order = (*sort_keys, self.ids.selected_columns[0], *self.ties)
        return [e.desc().nulls_last() if self.descending else e.asc().nulls_first() for e in order]


class InMemoryListing(Struct, frozen=True):
    """A short list whose rows are computed in Python. It shows and exports like a `Listing`."""

    title: str
    columns: list[Column]
    found: Sequence[tuple[int, Cells]]
    sort_column: int | None = None
    descending: bool = False

    def sorted_by(self, column: int | None, descending: bool) -> "InMemoryListing":
        return replace(self, sort_column=column, descending=descending)

    def count(self) -> int:
        return len(self.found)

    def totals(self) -> dict[str, Decimal]:
        money = {n: c.header for n, c in enumerate(self.columns) if c.field_type is FieldType.MONEY}
        return {
            name: Decimal(sum(cells[n] or 0 for _, cells in self.found))
            for n, name in money.items()
        }

    def rows(self, start: int = 0, limit: int | None = None) -> Iterator[tuple[int, Cells]]:
        found = self.found
        column = self.sort_column
        if column is not None:
            found = sorted(found, key=lambda row: _rank(row[1][column]), reverse=self.descending)
        return iter(found[start : None if limit is None else start + limit])


AnyListing = Listing | InMemoryListing


def _rank(cell: object) -> tuple[int, Any]:
    """A cell's sort key: blanks first, then text such as "not set", then dates or numbers."""
    if cell is None:
        return 0, 0
    if isinstance(cell, str):
        return 1, cell.casefold()
    return 2, cell
