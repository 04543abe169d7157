"""What any chart is: a frame of figures, how each column is drawn, and the cases behind a row."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.office.board.trends import Rows
from erosiondesk.office.core.listing import Column, InMemoryListing, Listing

#: Okabe and Ito's colors, which people with the common kinds of color blindness can tell apart.
COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8A8F93")
_EPOCH = date(1970, 1, 1).toordinal()


class Series(Struct, frozen=True):
    """Bars are stacked, unless they stand `beside` each other. A band runs up from `floor`."""

    name: str
    style: Literal["bars", "beside", "line", "dashes", "dots", "band"]
    color: int = 0
    floor: str = ""
    label: str = ""  # in the legend, if that is not its name


class Chart(Struct, frozen=True):
    title: str
    #: A row for each day, month or group, and a column for each series. Money is in whole cents.
    frame: pd.DataFrame
    series: Sequence[Series]
    field_type: FieldType
    #: What the figures are, for the axis.
    unit: str
    #: What it leaves out, and how to read it.
    note: str
    #: What to say if there is nothing to draw.
    if_empty: str
    #: The cases behind a row, and behind one series of it if that is given.
    behind: Callable[[int, str | None], Listing]
    #: Steps of enforcement, by day.
    marks: Mapping[date, str] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not self.frame.fillna(0).to_numpy().any()

    @property
    def step(self) -> str:
        """ "Day", "Month", or the name of its groups."""
        return str(self.frame.index.name)

    @property
    def is_dated(self) -> bool:
        return isinstance(self.frame.index, pd.PeriodIndex)

    def label(self, row: int) -> date | str:
        """A day is itself; a month is its name."""
        at = self.frame.index[row]
        if self.step == "Day":
            return date(at.year, at.month, at.day)
        return f"{formatting.MONTHS[at.month - 1][:3]} {at.year}" if self.is_dated else str(at)

    def edges(self) -> list[float]:
        """Where each row starts, and where the last ends. A date is at its ordinal."""
        if not isinstance(index := self.frame.index, pd.PeriodIndex):
            return list(range(len(index) + 1))
        starts = pd.period_range(index[0], periods=len(index) + 1).asfreq("D", "S")
        return [float(n + _EPOCH) for n in starts.astype("int64")]

    def figures(self, row: int) -> list[Decimal | None]:
        return [self._exact(value) for value in self.frame.iloc[row]]

    def totals(self) -> dict[str, Decimal | None]:
        return {name: self._exact(self.frame[name].sum()) for name in self.frame.columns}

    def drawn(self, name: str) -> list[float]:
        """In the units of the axis."""
        return (self.frame[name] / (100 if self.field_type is FieldType.MONEY else 1)).tolist()

    def listing(self) -> InMemoryListing:
        """The same figures as a table. A row's id is its place."""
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
    """The sum of rows of a day and a figure."""
    found = frame_of(rows, "day", "figure")
    sums = found["figure"].groupby(month_of(found["day"])).sum()
    return sums.reindex(months(first, last), fill_value=0).astype("int64")


def span(index: pd.Index, row: int, first: date, last: date) -> tuple[date, date]:
    """The days of a row that are in the period."""
    return max(index[row].start_time.date(), first), min(index[row].end_time.date(), last)


def per_day(spans: pd.DataFrame, amounts: object, first: date, last: date) -> "pd.Series[int]":
    """Each day's sum of the amounts whose spans of ordinals cover it.

    A span adds its amount on its first day and takes it off after its last, so the work grows with
    the spans plus the days, never with the two multiplied.
    """
    start, length = first.toordinal(), (last - first).days + 1
    changes = np.zeros(length + 1, dtype=np.int64)
    each = np.asarray(amounts, dtype=np.int64)
    np.add.at(changes, (spans["first"].to_numpy(np.int64) - start).clip(0, length), each)
    np.add.at(changes, (spans["last"].to_numpy(np.int64) + 1 - start).clip(0, length), -each)
    return pd.Series(changes[:-1].cumsum(), days(first, last))
