"""The chart model, and helpers that total figures by day or month."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.office.board.trends import Rows
from erosiondesk.office.core.listing import Column, InMemoryListing, Listing

#: Okabe and Ito's colors, which people with the common kinds of color blindness can tell apart.
COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8A8F93")
_MAX_NAMED_IN_A_TOTAL = 3
_EPOCH = date(1970, 1, 1).toordinal()


class Series(Struct, frozen=True):
    """How one column of a chart's data is drawn.

    The "bars" style is stacked, and "beside" is side by side. A "band" rises from the column named
    by `floor`.
    """

    name: str
    style: Literal["bars", "beside", "line", "dashes", "dots", "band"]
    color: int = 0
    floor: str = ""
    label: str = ""  # for the legend, if it differs from the name


class Chart(Struct, frozen=True):
    """A chart's data and labels, and a way to list the cases behind each row."""

    title: str
    #: A row for each day, month or group, and a column for each series. Money is in whole cents.
    frame: pd.DataFrame
    series: Sequence[Series]
    field_type: FieldType
    #: The label of the value axis.
    unit: str
    #: A caption: what the chart leaves out, and how to read it.
    note: str
    #: The message to show if there is nothing to draw.
    if_empty: str
    #: Lists the cases behind a row, limited to one series if a name is given.
    cases_behind: Callable[[int, str | None], Listing]
    #: The enforcement steps to mark, by day.
    marks: Mapping[date, str] = field(default_factory=dict)
    #: The columns that its total adds up. By default, those of its series.
    summed: Sequence[str] = ()
    #: Whether each row is a balance. Then the last row stands in for a total.
    is_balance: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.frame.fillna(0).to_numpy().any()

    @property
    def step(self) -> str:
        """What each row is: "Day", "Month", or the name of the grouping."""
        return str(self.frame.index.name)

    @property
    def is_dated(self) -> bool:
        return isinstance(self.frame.index, pd.PeriodIndex)

    def label(self, row: int) -> date | str:
        """A row's label: a date for a day, or the name of a month or group."""
        period = self.frame.index[row]
        if self.step == "Day":
            return date(period.year, period.month, period.day)
        return (
            f"{formatting.MONTHS[period.month - 1][:3]} {period.year}"
            if self.is_dated
            else str(period)
        )

    def edges(self) -> list[float]:
        """The x position where each row starts, then where the last ends. Dates are ordinals."""
        index = self.frame.index
        if not isinstance(index, pd.PeriodIndex):
            return list(range(len(index) + 1))
        starts = pd.period_range(index[0], periods=len(index) + 1).asfreq("D", "S")
        return [float(n + _EPOCH) for n in starts.astype("int64")]

    def figures(self, row: int) -> list[Decimal | None]:
        return [self._exact(value) for value in self.frame.iloc[row]]

    def totals(self) -> dict[str, Decimal | None]:
        return {name: self._exact(self.frame[name].sum()) for name in self.frame.columns}

    @property
    def total_in_words(self) -> str:
        figures = (
            dict(zip(self.frame.columns, self.figures(-1), strict=True))
            if self.is_balance
            else self.totals()
        )
        names = self.summed or [series.name for series in self.series]
        spec = FieldSpec("", self.field_type)
        parts = [
            f"{formatting.lower_first(name)} {spec.format(figures[name] or Decimal(0))}"
            for name in names
        ]
        if len(names) > 1 and all(series.style == "bars" for series in self.series):
            total = spec.format(sum((figures[name] or Decimal(0) for name in names), Decimal(0)))
            parts = [total, *parts] if len(names) <= _MAX_NAMED_IN_A_TOTAL else [total]
        return f"{'At the end' if self.is_balance else 'In all'}: {'; '.join(parts)}."

    def drawn(self, name: str) -> list[float]:
        """A column's values in the units of the axis: dollars rather than cents."""
        return (self.frame[name] / (100 if self.field_type is FieldType.MONEY else 1)).tolist()

    def listing(self) -> InMemoryListing:
        """The chart's figures as a table. Each row's id is its index."""
        columns = [Column(self.step, FieldType.DATE if self.step == "Day" else FieldType.TEXT, 14)]
        columns += [
            Column(name, self.field_type, max(len(name), 9) + 2, elastic=True)
            for name in self.frame.columns
        ]
        rows = enumerate(self.frame.to_numpy().tolist())
        return InMemoryListing(
            self.title, columns, [(n, (self.label(n), *map(self._exact, row))) for n, row in rows]
        )

    def _exact(self, value: float) -> Decimal | None:
        if pd.isna(value):
            return None
        return (
            Decimal(int(value)).scaleb(-2)
            if self.field_type is FieldType.MONEY
            else Decimal(f"{value:.1f}")
        )


def frame_of(rows: Rows, *columns: str) -> pd.DataFrame:
    return pd.DataFrame([tuple(row) for row in rows], columns=list(columns))


def months(first: date, last: date) -> pd.PeriodIndex:
    return pd.period_range(first, last, freq="M", name="Month")


def days(first: date, last: date) -> pd.PeriodIndex:
    return pd.period_range(first, last, freq="D", name="Day")


def month_of(dates: "pd.Series[date]") -> pd.PeriodIndex:
    return pd.DatetimeIndex(dates).to_period("M")


def by_month(rows: Rows, first: date, last: date) -> "pd.Series[int]":
    """The monthly totals of (day, figure) rows."""
    found = frame_of(rows, "day", "figure")
    sums = found["figure"].groupby(month_of(found["day"])).sum()
    return sums.reindex(months(first, last), fill_value=0).astype("int64")


def span(index: pd.Index, row: int, first: date, last: date) -> tuple[date, date]:
    """The first and last day of a row, clipped to the period."""
    return max(index[row].start_time.date(), first), min(index[row].end_time.date(), last)


def per_day(spans: pd.DataFrame, amounts: object, first: date, last: date) -> "pd.Series[int]":
    """For each day, the sum of the amounts whose spans (of date ordinals) cover it.

    A span adds its amount on its first day and subtracts it after its last, so the cost is
    proportional to spans plus days, not spans times days.
    """
    start, length = first.toordinal(), (last - first).days + 1
    changes = np.zeros(length + 1, dtype=np.int64)
    each = np.asarray(amounts, dtype=np.int64)
    np.add.at(changes, (spans["first"].to_numpy(np.int64) - start).clip(0, length), each)
    np.add.at(changes, (spans["last"].to_numpy(np.int64) + 1 - start).clip(0, length), -each)
    return pd.Series(changes[:-1].cumsum(), days(first, last))
