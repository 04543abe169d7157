"""Trying a soil-loss worksheet with another practice or date in one of its periods."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.review.soil_loss import Period, SoilLoss, Worksheet, two_places
from erosiondesk.problems import Problem, Refused, refuse_if_any

_EVEN_RAIN = "This assumes that the rain is spread evenly within each of the plan's periods."


class Trial(Struct, frozen=True):
    """A change to the period at `index`. A value of None stays as the plan has it."""

    index: int
    c: Annotated[Decimal | None, FieldSpec("Another C", FieldType.NUMBER, maximum=2)] = None
    efficiency: Annotated[
        Decimal | None, FieldSpec("Another efficiency", FieldType.FRACTION, maximum=1)
    ] = None
    end: Annotated[
        date | None, FieldSpec("Another end date", FieldType.DATE, " ", upcoming=True)
    ] = None

    def outcome(self, sheet: Worksheet) -> str:
        """What the change would give, in sentences. Blank if nothing is changed."""
        changes = [
            "" if self.c is None else f"C {formatting.number(self.c)}",
            "" if self.efficiency is None else f"efficiency {formatting.percent(self.efficiency)}",
            f"an end on {formatting.short_date(self.end)}" if self.end else "",
        ]
        if not any(changes):
            return ""
        loss = SoilLoss(self.applied_to(sheet))
        return (
            f"With {formatting.listed(filter(None, changes))} in period {self.index + 1}, the "
            f"discharge would be {two_places(loss.tons_per_acre)} tons an acre, a reduction of "
            f"{two_places(loss.reduction_percent)}%. {_EVEN_RAIN if self.end else ''}"
        ).strip()

    def applied_to(self, sheet: Worksheet) -> Worksheet:
        periods = list(sheet.periods)
        given = {"c": self.c, "efficiency": self.efficiency}
        periods[self.index] = replace(
            periods[self.index], **{name: x for name, x in given.items() if x is not None}
        )
        if self.end:
            pair = slice(self.index, self.index + 2)
            periods[pair] = _ending_on(self.end, *periods[pair])
        changed = replace(sheet, periods=tuple(periods))
        refuse_if_any(changed.problems())
        return changed


def _ending_on(day: date, period: Period, following: Period | None = None) -> list[Period]:
    """The period and the next, with the days between its old end and `day` moved between them.

    The days take their share of R along. The plan states none for days outside its periods.
    """
    if not (period.start and period.end):
        raise Refused(Problem("Enter that period's dates first.", "end"))
    latest = following.end if following and following.end else period.end
    if not period.start <= day <= latest:
        known = formatting.period(period.start, latest)
        raise Refused(Problem(f"Try a date from {known}. Other days need the engineer's R.", "end"))
    if following and day > period.end:
        moved = following.share_of_r * (day - period.end).days / (latest - period.end).days
    else:
        days = (period.end - period.start).days + 1
        moved = period.share_of_r * (day - period.end).days / days
    rest = (
        [replace(following, start=day, share_of_r=following.share_of_r - moved)]
        if following
        else []
    )
    return [replace(period, end=day, share_of_r=period.share_of_r + moved), *rest]
