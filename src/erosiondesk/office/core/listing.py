"""A list that is sorted, filtered and paged in SQL. The screen and the export read the same one."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Select, func, select, true

from erosiondesk.fields import FieldType
from erosiondesk.law.events import ZERO
from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t

Cells = Sequence[Any]
STOPPED = select(t.enforcement_rows.c.case_id).where(t.enforcement_rows.c.stop_work == true())


class Column(Struct, frozen=True):
    header: str
    field_type: FieldType = FieldType.TEXT
    width: int = 14  # in characters
    shown: bool = True  # until the user chooses
    elastic: bool = False  # on screen, it takes spare room and gives way first
    summed: bool = False  # a report with totals gives one for it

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
    #: The case that its cell speaks of, so that a stop-work order can be shown there.
    case_id: ColumnElement[Any] | None = None


class StopWorkText(str):
    """A cell's text, on a case that is under a stop-work order."""


class Listing(Struct, frozen=True):
    desk: Desk
    title: str
    fields: Sequence[ListingField]
    #: Selects the id of each row that belongs in the list.
    ids: Select[Any]
    #: The order until the user picks a column.
    usual_order: Sequence[ColumnElement[Any]] = field(default_factory=tuple)
    #: What tells rows apart, where several can have one id.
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
        """Of each money column, by its header."""
        money = [f for f in self.fields if f.column.field_type is FieldType.MONEY]
        rows = self.ids.add_columns(*(f.value.label(None) for f in money)).subquery()
        with self.desk.read() as db:
            sums = db.execute(select(*map(func.sum, list(rows.c)[1:]))).one()
        return {f.column.header: total or ZERO for f, total in zip(money, sums, strict=True)}

    def rows(self, start: int = 0, limit: int | None = None) -> Iterator[tuple[int, Cells]]:
        """Each row's id and cells."""
        query = self.ids.add_columns(*(f.value.label(None) for f in self.fields))
        converted = [(place, f.convert) for place, f in enumerate(self.fields) if f.convert]
        marked = {n: f.case_id for n, f in enumerate(self.fields) if f.case_id is not None}
        query = query.add_columns(*(case_id.label(None) for case_id in marked.values()))
        with self.desk.read() as db:
            found = db.execute(query.order_by(*self._order()).offset(start).limit(limit)).all()
            stopped = set(db.scalars(STOPPED)) if marked else set()
        for row_id, *cells in found:
            for place, convert in converted:
                cells[place] = convert(cells[place])
            for place in reversed(marked):
                case_id = cells.pop()
                if case_id in stopped:
                    cells[place] = StopWorkText(cells[place])
            yield row_id, cells

    def _order(self) -> Sequence[ColumnElement[Any]]:
        if self.sort_column is None:
            return self.usual_order
        chosen = self.fields[self.sort_column]
        # The id breaks ties, so that no row repeats or goes missing between pages.
        first = chosen.order if isinstance(chosen.order, tuple) else (chosen.order,)
        order = (*(first or [chosen.value]), self.ids.selected_columns[0], *self.ties)
        return [e.desc().nulls_last() if self.descending else e.asc().nulls_first() for e in order]


class InMemoryListing(Struct, frozen=True):
    """A short list whose rows were worked out, not queried. It shows and exports like any other."""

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
        found, place = self.found, self.sort_column
        if place is not None:
            found = sorted(found, key=lambda row: _rank(row[1][place]), reverse=self.descending)
        return iter(found[start : None if limit is None else start + limit])


AnyListing = Listing | InMemoryListing


def _rank(cell: object) -> tuple[int, Any]:
    """Blanks, then words such as "not set", then dates or figures."""
    return (0, 0) if cell is None else (1, cell.casefold()) if isinstance(cell, str) else (2, cell)
