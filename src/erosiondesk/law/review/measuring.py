"""Lengths, areas and slopes on a plan sheet. A place is in points from the sheet's top left."""

import math
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations, pairwise

from erosiondesk import formatting

Place = tuple[float, float]
POINTS_PER_INCH = 72
#: An outline drawn by hand is not expected to come closer than this to the true area.
_AREA_TOLERANCE = Decimal("0.05")


def inches_along(path: Sequence[Place]) -> Decimal:
    return Decimal(sum(math.dist(*leg) for leg in pairwise(path))) / POINTS_PER_INCH


def length_ft(path: Sequence[Place], feet_per_inch: Decimal) -> Decimal:
    return round(inches_along(path) * feet_per_inch, 1)


def slope_percent(path: Sequence[Place], feet_per_inch: Decimal, drop_ft: Decimal) -> Decimal:
    return round(100 * drop_ft / (inches_along(path) * feet_per_inch), 1)


def area_sq_ft(outline: Sequence[Place], feet_per_inch: Decimal) -> Decimal:
    twice = sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in _sides(outline))
    return round(Decimal(abs(twice) / 2) * (feet_per_inch / POINTS_PER_INCH) ** 2, 0)


def crosses_itself(outline: Sequence[Place]) -> bool:
    """If so, its parts would be subtracted from each other, and it has no area to give."""

    def turn(a: Place, b: Place, c: Place) -> float:
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    return any(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in combinations(_sides(outline), 2)
    )


def area_disagreement(measured: Decimal, applied_for: Decimal | None) -> str:
    """A sentence on how far the measured area is from the application's. Blank if they agree."""
    if not applied_for or abs(measured - applied_for) <= applied_for * _AREA_TOLERANCE:
        return ""
    difference = formatting.percent(round(abs(measured - applied_for) / applied_for, 2))
    return (
        f"If this is the disturbed area, it is {difference} "
        f"{'more' if measured > applied_for else 'less'} than the application's "
        f"{formatting.area(applied_for)}."
    )


def _sides(outline: Sequence[Place]) -> list[tuple[Place, Place]]:
    return list(pairwise([*outline, *outline[:1]]))
