"""Figures that the law leaves to the village. None is "not set": never zero, never a guess."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated

from msgspec import Struct

from erosiondesk.law.asks import Ask, Shape, faults
from erosiondesk.problems import Problem

NOT_SET = "not set"
INTEREST_PERIODS = {"year": "A year", "month_or_part": "A month or part of one"}


class Figures(Struct, frozen=True, omit_defaults=True):
    permit_threshold_sq_ft: Annotated[
        Decimal | None, Ask("Area that needs a permit", Shape.AREA, NOT_SET)
    ] = None
    forfeiture_min: Annotated[Decimal | None, Ask("Minimum forfeiture", Shape.MONEY, NOT_SET)] = (
        None
    )
    forfeiture_max: Annotated[Decimal | None, Ask("Maximum forfeiture", Shape.MONEY, NOT_SET)] = (
        None
    )
    interest_percent: Annotated[
        Decimal | None, Ask("Interest, %", Shape.NUMBER, NOT_SET, most=100)
    ] = None
    interest_per: Annotated[
        str | None, Ask("Interest is per", Shape.CHOICE, NOT_SET, choices=INTEREST_PERIODS)
    ] = None

    routine_visit_days: Annotated[
        int | None, Ask("Days between routine visits", Shape.WHOLE, NOT_SET, least=1, most=365)
    ] = None

    def problems(self) -> Iterator[Problem]:
        yield from (found := list(faults(self)))
        least, most = self.forfeiture_min, self.forfeiture_max
        if (least is None) != (most is None):
            blank = "forfeiture_min" if least is None else "forfeiture_max"
            yield Problem("Give both ends of the forfeiture range, or neither.", blank)
        elif not found and least is not None and most is not None and least > most:
            yield Problem("The maximum cannot be below the minimum.", "forfeiture_max")
        if self.interest_percent is not None and self.interest_per is None:
            yield Problem("Say whether the interest is by the year or the month.", "interest_per")
