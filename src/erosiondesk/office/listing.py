"""A list that is sorted, filtered and paged in SQL. The screen and the export read the same one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select

from erosiondesk.law.asks import Shape
from erosiondesk.law.events import ZERO
from erosiondesk.office.desk import Desk

Cells = Sequence[Any]


@dataclass(frozen=True)
class Column:
    header: str
    shape: Shape = Shape.TEXT
    width: int = 14  # in characters
    shown: bool = True  # until the user chooses
    elastic: bool = False  # on screen, it takes spare room and gives way first

    @property
    def is_figure(self) -> bool:
        return self.shape in (Shape.MONEY, Shape.NUMBER, Shape.WHOLE)


@dataclass(frozen=True)
class Field:
    """A column, and where its values come from."""

    column: Column
    value: ColumnElement[Any]
    order: ColumnElement[Any] | None = None
    convert: Callable[[Any], Any] | None = None


@dataclass(frozen=True)
class Listing:
    desk: Desk
    title: str
    fields: Sequence[Field]
    #: Selects the id of each row that belongs in the list.
    ids: Select[Any]
    #: The order until the user picks a column.
    usual_order: Sequence[ColumnElement[Any]] = field(default_factory=tuple)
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
        money = [f for f in self.fields if f.column.shape is Shape.MONEY]
        rows = self.ids.add_columns(*(f.value.label(None) for f in money)).subquery()
        with self.desk.read() as db:
            sums = db.execute(select(*map(func.sum, list(rows.c)[1:]))).one()
        return {f.column.header: total or ZERO for f, total in zip(money, sums, strict=True)}

    def rows(self, start: int = 0, limit: int | None = None) -> Iterator[tuple[int, Cells]]:
        """Each row's id and cells."""
        query = self.ids.add_columns(*(f.value.label(None) for f in self.fields))
        converted = [(place, f.convert) for place, f in enumerate(self.fields) if f.convert]
        with self.desk.read() as db:
            found = db.execute(query.order_by(*self._order()).offset(start).limit(limit)).all()
        for row_id, *cells in found:
            for place, convert in converted:
                cells[place] = convert(cells[place])
            yield row_id, cells

    def _order(self) -> Sequence[ColumnElement[Any]]:
        if self.sort_column is None:
            return self.usual_order
        chosen = self.fields[self.sort_column]
        # The id breaks ties, so that no row repeats or goes missing between pages.
        order = (
            chosen.value if chosen.order is None else chosen.order,
            self.ids.selected_columns[0],
        )
        return [each.desc() if self.descending else each for each in order]
