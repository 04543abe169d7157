"""The checklist items that are calculated from a plan's figures."""

from collections.abc import Callable
from decimal import ROUND_FLOOR, Decimal
from typing import Annotated, Literal, NamedTuple

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType

ChecklistMark = Literal["met", "not_met", "not_applicable"]
MARKS: dict[ChecklistMark, str] = {"met": "Met", "not_met": "Not met", "not_applicable": "N/A"}
#: Sheet flow slower than this in the 10-year, 24-hour storm need not be diverted; in ft/s.
SLOW_FLOW = Decimal("0.5")
_TINY = Decimal("0.0001")


class PlanFigures(Struct, frozen=True, omit_defaults=True):
    """The figures that a reviewer copies from a plan."""

    load_without: Annotated[
        Decimal | None,
        FieldSpec("Load with no controls", FieldType.NUMBER, "tons a year", minimum=_TINY),
    ] = None
    load_with: Annotated[
        Decimal | None, FieldSpec("Load with controls", FieldType.NUMBER, "tons a year")
    ] = None
    stricter_percent: Annotated[
        Decimal | None,
        FieldSpec("Stricter standard, %", FieldType.NUMBER, "If one is set", maximum=100),
    ] = None
    explained: Annotated[bool, FieldSpec("The plan explains any shortfall", FieldType.FLAG)] = False
    scale_ft: Annotated[
        Decimal | None, FieldSpec("Feet to the inch", FieldType.NUMBER, minimum=_TINY)
    ] = None
    contour_ft: Annotated[
        Decimal | None, FieldSpec("Contour interval, ft", FieldType.NUMBER, minimum=_TINY)
    ] = None
    margin_ft: Annotated[
        Decimal | None, FieldSpec("Shown around the site, ft", FieldType.NUMBER)
    ] = None
    bare_at_once: Annotated[Decimal | None, FieldSpec("Disturbed at one time", FieldType.AREA)] = (
        None
    )
    channel_starts: Annotated[bool, FieldSpec("A channel starts there", FieldType.FLAG)] = False
    has_basin: Annotated[bool, FieldSpec("The plan shows a basin", FieldType.FLAG)] = False
    has_fence: Annotated[bool, FieldSpec("The plan shows a perimeter fence", FieldType.FLAG)] = (
        False
    )
    upslope_sq_ft: Annotated[Decimal | None, FieldSpec("Area upslope", FieldType.AREA)] = None
    velocity: Annotated[Decimal | None, FieldSpec("10-year velocity, ft/s", FieldType.NUMBER)] = (
        None
    )
    diverted: Annotated[bool, FieldSpec("The flow is diverted", FieldType.FLAG)] = False
    slope_percent: Annotated[Decimal | None, FieldSpec("Steepest slope, %", FieldType.NUMBER)] = (
        None
    )
    pile_distance_ft: Annotated[
        Decimal | None, FieldSpec("Nearest stockpile to road or water, ft", FieldType.NUMBER)
    ] = None


class Verdict(NamedTuple):
    """The mark that a check calculated, and how."""

    #: None leaves it to the reviewer.
    mark: ChecklistMark | None = None
    calculation: str = ""


class PlanCheck(Struct, frozen=True):
    """A calculation that marks a checklist item, and the figures that it reads."""

    calculate: Callable[[PlanFigures, Decimal], Verdict]
    fields: tuple[str, ...]


def _passes(is_met: bool, calculation: str) -> Verdict:
    return Verdict("met" if is_met else "not_met", calculation)


def _sediment_reduction(figures: PlanFigures, limit: Decimal) -> Verdict:
    if not figures.load_without or figures.load_with is None:
        return Verdict()
    # No more than the limit is ever asked, unless the village has set a stricter standard.
    needed = max(limit, figures.stricter_percent or limit)
    percent = 100 - 100 * figures.load_with / figures.load_without
    shown = formatting.number(percent.quantize(Decimal("0.01"), ROUND_FLOOR))
    ratio = f"{formatting.number(figures.load_with)} ÷ {formatting.number(figures.load_without)}"
    arithmetic = f"1 − {ratio} = {shown}%"
    goal = f"{formatting.number(needed)}%"
    if needed > limit:
        goal = f"the village's stricter standard of {goal}"
    if percent >= needed:
        return Verdict("met", f"{arithmetic}, which reaches {goal}.")
    excuse = "and the plan explains why" if figures.explained else "with no written explanation"
    return _passes(figures.explained, f"{arithmetic}, short of {goal}, {excuse}.")


def _measure(field: str, unit: str, *, at_most: bool) -> PlanCheck:
    def calculate(figures: PlanFigures, limit: Decimal) -> Verdict:
        if (value := getattr(figures, field)) is None:
            return Verdict()
        is_met = value <= limit if at_most else value >= limit
        return _passes(is_met, f"The plan has {formatting.number(value)} {unit}.")

    return PlanCheck(calculate, (field,))


def _basin_or_fence(figures: PlanFigures, acres: Decimal) -> Verdict:
    is_large = (
        figures.bare_at_once is not None
        and figures.bare_at_once >= acres * formatting.SQ_FT_PER_ACRE
    )
    if figures.channel_starts or is_large:
        why = (
            "A channel starts in the disturbed area"
            if figures.channel_starts
            else f"{acres} acres or more are bare at once"
        )
        return _passes(figures.has_basin, f"{why}, so a sediment basin is needed.")
    if figures.bare_at_once is None:
        return Verdict()
    # The ordinance lets a site meet either of the two.
    is_met = figures.has_fence or figures.has_basin
    return _passes(
        is_met,
        f"With {formatting.area(figures.bare_at_once)} bare at once, a perimeter fence is enough.",
    )


def _diversion(figures: PlanFigures, sq_ft: Decimal) -> Verdict:
    if figures.upslope_sq_ft is None:
        return Verdict()
    upslope = f"{formatting.area(figures.upslope_sq_ft)} drains across the site"
    if figures.upslope_sq_ft <= sq_ft:
        return Verdict("not_applicable", f"Only {upslope}.")
    if figures.velocity is not None and figures.velocity < SLOW_FLOW:
        return Verdict("met", f"{upslope}, but at under {SLOW_FLOW} ft/s.")
    return _passes(
        figures.diverted,
        f"{upslope}, and is not shown to be under {SLOW_FLOW} ft/s, so it must be diverted.",
    )


def _steep_slope(figures: PlanFigures, percent: Decimal) -> Verdict:
    if figures.slope_percent is None:
        return Verdict()
    slope = f"The steepest slope is {formatting.number(figures.slope_percent)}%"
    if figures.slope_percent < percent:
        return Verdict("not_applicable", f"{slope}.")
    return Verdict(None, f"{slope}, so the inspector may ask for more.")


def _stockpile_distance(figures: PlanFigures, feet: Decimal) -> Verdict:
    if figures.pile_distance_ft is None:
        return Verdict()
    pile = f"The nearest stockpile is {formatting.number(figures.pile_distance_ft)} ft away"
    if figures.pile_distance_ft >= feet:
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
