"""Rechecking an engineer's soil-loss arithmetic from the factors that the plan states.

No factor has a default, and no table of factors ships with the program.
"""

import math
from collections.abc import Iterator
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, validate
from erosiondesk.problems import Problem

DISCLAIMER = (
    "This rechecks the arithmetic from the factors that the plan states. It is not the DNR's "
    "soil loss spreadsheet, and it does not say whether those factors are the right ones."
)
EQUATIONS = {"usle": "USLE", "rusle": "RUSLE"}
MAX_PERIODS = 24
#: The length of the standard plot, in feet.
_UNIT_PLOT_FT = 72.6
_SHORTEST_RUSLE_FT = 15
#: USLE's slope-length exponent, by the percent slope that it applies below.
_USLE_EXPONENTS = ((1, 0.2), (3.5, 0.3), (5, 0.4), (math.inf, 0.5))
_TINY = Decimal("0.0001")


def _factor(label: str, most: int, least: Decimal = _TINY) -> FieldSpec:
    return FieldSpec(label, FieldType.NUMBER, required=True, minimum=least, maximum=most)


def _stated(label: str, most: int = 999_999) -> FieldSpec:
    return FieldSpec(label, FieldType.NUMBER, maximum=most)


class Period(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One stage of the work, with one kind of cover and one practice."""

    activity: Annotated[str, FieldSpec("Cover and practice")] = ""
    start: Annotated[date | None, FieldSpec("From", FieldType.DATE, " ", upcoming=True)] = None
    end: Annotated[date | None, FieldSpec("To", FieldType.DATE, " ", upcoming=True)] = None
    share_of_r: Annotated[
        Decimal, FieldSpec("Share of R", FieldType.FRACTION, required=True, maximum=5)
    ]
    c: Annotated[Decimal, _factor("C", 2, Decimal(0))]
    efficiency: Annotated[Decimal, FieldSpec("Efficiency", FieldType.FRACTION, maximum=1)] = (
        Decimal(0)
    )
    stated_tons: Annotated[Decimal | None, _stated("Plan's tons")] = None

    @property
    def dates(self) -> str:
        return formatting.period(self.start, self.end) if self.start and self.end else ""

    def __str__(self) -> str:
        share, efficiency = map(formatting.percent, (self.share_of_r, self.efficiency))
        factors = f"{share} of R, C {formatting.number(self.c)}, efficiency {efficiency}"
        return ", ".join(filter(None, [self.activity, self.dates, factors]))


class Worksheet(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A plan's soil-loss factors, its own results, and its construction schedule."""

    equation: Annotated[
        str, FieldSpec("Equation", FieldType.CHOICE, required=True, choices=EQUATIONS)
    ]
    r: Annotated[Decimal, _factor("Yearly R", 1000)]
    k: Annotated[Decimal, _factor("K", 10)]
    slope_percent: Annotated[Decimal, _factor("Slope, %", 1000, Decimal(0))]
    length_ft: Annotated[Decimal, _factor("Slope length, ft", 10_000)]
    baseline_share_of_r: Annotated[
        Decimal | None,
        FieldSpec(
            "Share of R with no controls",
            FieldType.FRACTION,
            "If it claims a shorter job",
            minimum=_TINY,
            maximum=5,
        ),
    ] = None
    periods: Annotated[tuple[Period, ...], FieldSpec("Periods", FieldType.LIST)] = ()
    stated_ls: Annotated[Decimal | None, _stated("Plan's LS")] = None
    stated_tons: Annotated[Decimal | None, _stated("Plan's tons an acre")] = None
    stated_reduction: Annotated[Decimal | None, _stated("Plan's reduction, %", 100)] = None
    work_starts: Annotated[
        date | None, FieldSpec("Schedule: work starts", FieldType.DATE, " ", upcoming=True)
    ] = None
    work_ends: Annotated[
        date | None, FieldSpec("Schedule: stabilized by", FieldType.DATE, " ", upcoming=True)
    ] = None

    def problems(self) -> Iterator[Problem]:
        """What keeps it from being calculated. A period's field is named like `c_0`."""
        found = validate(self)
        for index, period in enumerate(self.periods):
            found += [
                Problem(f"Period {index + 1}: {each.message}", f"{each.field}_{index}")
                for each in validate(period)
            ]
            if period.start and period.end and period.end < period.start:
                found.append(Problem(f"Period {index + 1} ends before it starts.", f"end_{index}"))
        yield from found
        if found:
            return
        if len(self.periods) > MAX_PERIODS:
            yield Problem(f"A worksheet can have at most {MAX_PERIODS} periods.")
        if not self.share_of_r:
            yield Problem("Enter at least one period with a share of R.", "share_of_r_0")
        if self.equation == "rusle" and self.length_ft < _SHORTEST_RUSLE_FT:
            message = f"RUSLE's LS needs a slope length of {_SHORTEST_RUSLE_FT} ft or more."
            yield Problem(message, "length_ft")

    @property
    def share_of_r(self) -> Decimal:
        return sum((period.share_of_r for period in self.periods), Decimal(0))


class SoilLoss:
    """The results of a worksheet that has no problems. Loads are in tons an acre."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self._sine = math.sin(math.atan(float(sheet.slope_percent) / 100))
        self._exponent, self._steepness, self._how = (
            self._usle() if sheet.equation == "usle" else self._rusle()
        )
        length = (float(sheet.length_ft) / _UNIT_PLOT_FT) ** self._exponent
        self.ls = Decimal(length * self._steepness)
        self._baseline = sheet.baseline_share_of_r or sheet.share_of_r
        left = [each.share_of_r * each.c * (1 - each.efficiency) for each in sheet.periods]
        bare_year = sheet.r * sheet.k * self.ls
        self.by_period = [bare_year * each for each in left]
        self.tons_per_acre = bare_year * sum(left)
        self.without_controls = bare_year * self._baseline
        # R, K and LS cancel out, so a plan that reaches its standard exactly is not rounded under.
        self.reduction_percent = 100 - 100 * sum(left) / self._baseline

    def __str__(self) -> str:
        return (
            f"LS is {two_places(self.ls)}. The discharge is {two_places(self.tons_per_acre)} tons "
            f"an acre, against {two_places(self.without_controls)} with no controls: a reduction "
            f"of {two_places(self.reduction_percent)}%."
        )

    def steps(self) -> Iterator[tuple[str, str]]:
        """Each step's name and its arithmetic."""
        sheet, number = self.sheet, formatting.number
        length = f"({number(sheet.length_ft)} ÷ {_UNIT_PLOT_FT})^{self._exponent:.3g}"
        product = f"LS = {length} × {self._steepness:.4f} = {self.ls:.3f}"
        angle = f"At {number(sheet.slope_percent)}%, sin t = {self._sine:.4f}."
        yield f"LS by {EQUATIONS[sheet.equation]}", f"{angle} {self._how} {product}"

        def bare(share: Decimal) -> str:
            rain = f"R {number(sheet.r)} × {formatting.percent(share)}"
            return f"{rain} × K {number(sheet.k)} × LS {self.ls:.3f}"

        for n, (period, tons) in enumerate(zip(sheet.periods, self.by_period, strict=True), 1):
            controls = f"C {number(period.c)} × (1 − {formatting.percent(period.efficiency)})"
            yield (
                formatting.dotted(f"Period {n}", period.activity, period.dates),
                f"{bare(period.share_of_r)} × {controls} = {two_places(tons)}",
            )
        total, without = two_places(self.tons_per_acre), two_places(self.without_controls)
        yield "Discharge", f"The periods add up to {total} tons an acre."
        yield "With no controls", f"{bare(self._baseline)} = {without} tons an acre"
        yield "Reduction", f"1 − {total} ÷ {without} = {two_places(self.reduction_percent)}%"

    def _usle(self) -> tuple[float, float, str]:
        sine = self._sine
        exponent = next(m for below, m in _USLE_EXPONENTS if self.sheet.slope_percent < below)
        how = (
            f"The exponent m is {exponent}; sources differ on where it changes. "
            "S = 65.41 sin²t + 4.56 sin t + 0.065."
        )
        return exponent, 65.41 * sine**2 + 4.56 * sine + 0.065, how

    def _rusle(self) -> tuple[float, float, str]:
        sine = self._sine
        rill_ratio = (sine / 0.0896) / (3 * sine**0.8 + 0.56)
        exponent = rill_ratio / (1 + rill_ratio)
        if self.sheet.slope_percent < 9:
            steepness, formula = 10.8 * sine + 0.03, "10.8 sin t + 0.03"
        else:
            steepness, formula = 16.8 * sine - 0.5, "16.8 sin t − 0.50"
        how = (
            f"b = (sin t ÷ 0.0896) ÷ (3 (sin t)^0.8 + 0.56) = {rill_ratio:.3f}, "
            f"and m = b ÷ (1 + b) = {exponent:.3f}. S = {formula}."
        )
        return exponent, steepness, how


def two_places(value: Decimal) -> str:
    return str(value.quantize(Decimal("0.01"), ROUND_HALF_UP))
