"""The checklist items that are worked out from a plan's figures."""

from collections.abc import Callable
from decimal import ROUND_FLOOR, Decimal
from typing import Annotated, Literal, NamedTuple

from msgspec import Struct

from erosiondesk.law import words
from erosiondesk.law.asks import Ask, Shape

Mark = Literal["met", "not_met", "not_applicable"]
MARKS: dict[Mark, str] = {"met": "Met", "not_met": "Not met", "not_applicable": "N/A"}
#: Sheet flow slower than this in the 10-year, 24-hour storm need not be diverted; in ft/s.
SLOW_FLOW = Decimal("0.5")
_TINY = Decimal("0.0001")


class PlanFigures(Struct, frozen=True, omit_defaults=True):
    load_without: Annotated[
        Decimal | None, Ask("Load with no controls", Shape.NUMBER, "tons a year", least=_TINY)
    ] = None
    load_with: Annotated[Decimal | None, Ask("Load with controls", Shape.NUMBER, "tons a year")] = (
        None
    )
    stricter_percent: Annotated[
        Decimal | None, Ask("Stricter standard, %", Shape.NUMBER, "If one is set", most=100)
    ] = None
    explained: Annotated[bool, Ask("It explains a shortfall", Shape.FLAG)] = False
    scale_ft: Annotated[Decimal | None, Ask("Feet to the inch", Shape.NUMBER, least=_TINY)] = None
    contour_ft: Annotated[
        Decimal | None, Ask("Contour interval, ft", Shape.NUMBER, least=_TINY)
    ] = None
    margin_ft: Annotated[Decimal | None, Ask("Shown around the site, ft", Shape.NUMBER)] = None
    bare_at_once: Annotated[Decimal | None, Ask("Disturbed at one time", Shape.AREA)] = None
    channel_starts: Annotated[bool, Ask("A channel starts there", Shape.FLAG)] = False
    has_basin: Annotated[bool, Ask("It shows a basin", Shape.FLAG)] = False
    has_fence: Annotated[bool, Ask("It shows a perimeter fence", Shape.FLAG)] = False
    upslope_sq_ft: Annotated[Decimal | None, Ask("Area upslope", Shape.AREA)] = None
    velocity: Annotated[Decimal | None, Ask("10-year velocity, ft/s", Shape.NUMBER)] = None
    diverted: Annotated[bool, Ask("The flow is diverted", Shape.FLAG)] = False
    slope_percent: Annotated[Decimal | None, Ask("Steepest slope, %", Shape.NUMBER)] = None
    pile_distance_ft: Annotated[
        Decimal | None, Ask("Nearest pile to road or water, ft", Shape.NUMBER)
    ] = None


class Verdict(NamedTuple):
    #: None leaves it to the reviewer.
    mark: Mark | None = None
    working: str = ""


class PlanCheck(Struct, frozen=True):
    work_out: Callable[[PlanFigures, Decimal], Verdict]
    fields: tuple[str, ...]


def _passes(is_met: bool, working: str) -> Verdict:
    return Verdict("met" if is_met else "not_met", working)


def _sediment_reduction(f: PlanFigures, limit: Decimal) -> Verdict:
    if not f.load_without or f.load_with is None:
        return Verdict()
    # No more than the limit is ever asked, unless the village has set a stricter standard.
    needed, percent = (
        max(limit, f.stricter_percent or limit),
        100 - 100 * f.load_with / f.load_without,
    )
    shown = words.number(percent.quantize(Decimal("0.01"), ROUND_FLOOR))
    sum_ = f"1 − {words.number(f.load_with)} ÷ {words.number(f.load_without)} = {shown}%"
    if percent >= needed:
        return Verdict("met", f"{sum_}, which reaches {words.number(needed)}%.")
    excuse = "and the plan explains why" if f.explained else "with no written explanation"
    return _passes(f.explained, f"{sum_}, short of {words.number(needed)}%, {excuse}.")


def _measure(field: str, unit: str, *, at_most: bool) -> PlanCheck:
    def work_out(f: PlanFigures, limit: Decimal) -> Verdict:
        if (value := getattr(f, field)) is None:
            return Verdict()
        is_met = value <= limit if at_most else value >= limit
        return _passes(is_met, f"The plan has {words.number(value)} {unit}.")

    return PlanCheck(work_out, (field,))


def _basin_or_fence(f: PlanFigures, acres: Decimal) -> Verdict:
    is_large = f.bare_at_once is not None and f.bare_at_once >= acres * words.SQ_FT_PER_ACRE
    if f.channel_starts or is_large:
        why = (
            "A channel starts in the disturbed area"
            if f.channel_starts
            else f"{acres} acres or more are bare at once"
        )
        return _passes(f.has_basin, f"{why}, so a sediment basin is needed.")
    if f.bare_at_once is None:
        return Verdict()
    # The ordinance lets a site meet either of the two.
    is_met = f.has_fence or f.has_basin
    return _passes(
        is_met, f"With {words.area(f.bare_at_once)} bare at once, a perimeter fence will do."
    )


def _diversion(f: PlanFigures, sq_ft: Decimal) -> Verdict:
    if f.upslope_sq_ft is None:
        return Verdict()
    upslope = f"{words.area(f.upslope_sq_ft)} drains across the site"
    if f.upslope_sq_ft <= sq_ft:
        return Verdict("not_applicable", f"Only {upslope}.")
    if f.velocity is not None and f.velocity < SLOW_FLOW:
        return Verdict("met", f"{upslope}, but at under {SLOW_FLOW} ft/s.")
    return _passes(
        f.diverted,
        f"{upslope}, and is not shown to be under {SLOW_FLOW} ft/s, so it must be diverted.",
    )


def _steep_slope(f: PlanFigures, percent: Decimal) -> Verdict:
    if f.slope_percent is None:
        return Verdict()
    slope = f"The steepest slope is {words.number(f.slope_percent)}%"
    if f.slope_percent < percent:
        return Verdict("not_applicable", f"{slope}.")
    return Verdict(None, f"{slope}, so the inspector may ask for more.")


def _stockpile_distance(f: PlanFigures, feet: Decimal) -> Verdict:
    if f.pile_distance_ft is None:
        return Verdict()
    pile = f"The nearest pile is {words.number(f.pile_distance_ft)} ft away"
    if f.pile_distance_ft >= feet:
        return Verdict("met", f"{pile}.")
    return Verdict(None, f"{pile}, so the inspector may ask for more.")


PLAN_CHECKS = {
    "sediment_reduction": PlanCheck(
        _sediment_reduction, ("load_without", "load_with", "stricter_percent", "explained")
    ),
    "map_scale": _measure("scale_ft", "ft to the inch", at_most=True),
    "contours": _measure("contour_ft", "ft between contours", at_most=True),
    "map_margin": _measure("margin_ft", "ft around the site", at_most=False),
    "basin_or_fence": PlanCheck(
        _basin_or_fence, ("bare_at_once", "channel_starts", "has_basin", "has_fence")
    ),
    "diversion": PlanCheck(_diversion, ("upslope_sq_ft", "velocity", "diverted")),
    "steep_slope": PlanCheck(_steep_slope, ("slope_percent",)),
    "stockpile_distance": PlanCheck(_stockpile_distance, ("pile_distance_ft",)),
}
