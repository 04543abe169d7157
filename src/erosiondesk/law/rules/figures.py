"""Figures that the law leaves to the village. None is "not set": never zero, never a guess."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of, validate
from erosiondesk.law.rules.pack import NOT_SET, OpenFigure, Pack
from erosiondesk.problems import Problem

INTEREST_PERIODS = {"year": "A year", "month_or_part": "A month or part of one"}
FORFEITURE_UNITS = {"day": "Each day of a violation", "violation": "Each violation, once"}
_MONTHS = {name.lower(): name for name in formatting.MONTHS}


def _money(label: str) -> FieldSpec:
    return FieldSpec(label, FieldType.MONEY, NOT_SET)


def _days(label: str, most: int = 365) -> FieldSpec:
    return FieldSpec(label, FieldType.WHOLE, NOT_SET, minimum=1, maximum=most)


def _one_of(label: str, choices: dict[str, str]) -> FieldSpec:
    return FieldSpec(label, FieldType.CHOICE, NOT_SET, choices=choices)


class Figures(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The amounts and periods that an office sets for itself."""

    forfeiture_min: Annotated[Decimal | None, _money("Minimum forfeiture")] = None
    forfeiture_max: Annotated[Decimal | None, _money("Maximum forfeiture")] = None
    forfeiture_per: Annotated[str | None, _one_of("A forfeiture is for", FORFEITURE_UNITS)] = None
    permit_threshold_sq_ft: Annotated[
        Decimal | None, FieldSpec("Area that needs a permit", FieldType.AREA, NOT_SET)
    ] = None
    routine_visit_days: Annotated[int | None, _days("Days between routine visits")] = None
    interest_percent: Annotated[
        Decimal | None, FieldSpec("Interest, %", FieldType.NUMBER, NOT_SET, maximum=100)
    ] = None
    interest_per: Annotated[str | None, _one_of("Interest is per", INTEREST_PERIODS)] = None
    cut_off_month: Annotated[str | None, _one_of("Tax roll cutoff, month", _MONTHS)] = None
    cut_off_day: Annotated[int | None, _days("Tax roll cutoff, day", most=31)] = None
    days_to_pay: Annotated[int | None, _days("Days to pay a bill")] = None
    days_to_appeal: Annotated[int | None, _days("Days to appeal")] = None

    def cut_off_in(self, year: int) -> date | None:
        if not (self.cut_off_month and self.cut_off_day):
            return None
        month = list(_MONTHS).index(self.cut_off_month) + 1
        return date(year, month, min(self.cut_off_day, monthrange(year, month)[1]))

    def problems(self) -> Iterator[Problem]:
        found = validate(self)
        yield from found
        least, most = self.forfeiture_min, self.forfeiture_max
        if (least is None) != (most is None):
            blank = "forfeiture_min" if least is None else "forfeiture_max"
            yield Problem("Enter both ends of the forfeiture range, or neither.", blank)
        elif not found and least is not None and most is not None and least > most:
            yield Problem("The maximum cannot be below the minimum.", "forfeiture_max")
        if self.interest_percent is not None and self.interest_per is None:
            yield Problem("Say whether the interest is by the year or the month.", "interest_per")
        if (self.cut_off_month is None) != (self.cut_off_day is None):
            blank = "cut_off_day" if self.cut_off_month else "cut_off_month"
            yield Problem("Enter both the month and the day of the cutoff, or neither.", blank)


class PastFigures(Struct, frozen=True):
    """The office's figures as they were until the day before `until`."""

    until: date
    figures: Figures


def open_figures(pack: Pack) -> list[OpenFigure]:
    """The figures that the pack leaves to the village, in their declared order."""
    return sorted(pack.open_figure, key=lambda figure: list(specs_of(Figures)).index(figure.id))
