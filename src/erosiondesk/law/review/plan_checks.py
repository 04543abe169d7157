"""The checklist items that are calculated from a plan's figures."""

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Annotated, Literal, NamedTuple

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.review import bmp_design
from erosiondesk.law.review.soil_loss import SoilLoss, Worksheet, two_places
from erosiondesk.municipality import worded

ChecklistMark = Literal["met", "not_met", "not_applicable"]
MARKS: dict[ChecklistMark, str] = {"met": "Met", "not_met": "Not met", "not_applicable": "N/A"}
#: Sheet flow slower than this in the 10-year, 24-hour storm need not be diverted; in ft/s.
SLOW_FLOW = Decimal("0.5")
_TINY = Decimal("0.0001")
_HUNDREDTH = Decimal("0.01")
_RECOMPUTED = "Recomputed from the plan's factors: "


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
        Decimal | None, FieldSpec("Feet to the inch", FieldType.SCALE, "1\"=40'", minimum=_TINY)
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
    tons_per_acre: Annotated[
        Decimal | None, FieldSpec("Discharge, tons an acre", FieldType.NUMBER)
    ] = None
    fence_slope_percent: Annotated[
        Decimal | None, FieldSpec("Slope at silt fence, %", FieldType.NUMBER)
    ] = None
    fence_spacing_ft: Annotated[
        Decimal | None, FieldSpec("Between fence rows, ft", FieldType.NUMBER)
    ] = None
    trap_drained_sq_ft: Annotated[
        Decimal | None, FieldSpec("Drains to the trap", FieldType.AREA)
    ] = None
    trap_sq_ft: Annotated[Decimal | None, FieldSpec("Trap surface", FieldType.AREA)] = None
    soil: Annotated[str | None, FieldSpec("Soil", FieldType.CHOICE, choices=bmp_design.SOILS)] = (
        None
    )
    #: Where there is one, it is used instead of the plan's own loads.
    worksheet: Worksheet | None = None


#: The figures that each kind of measurement on a sheet can fill.
LENGTHS = ("margin_ft", "pile_distance_ft", "fence_spacing_ft")
AREAS = ("bare_at_once", "upslope_sq_ft", "trap_drained_sq_ft", "trap_sq_ft")
SLOPES = ("slope_percent", "fence_slope_percent")
SCALES = ("scale_ft",)


class Verdict(NamedTuple):
    """The mark that a check calculated, and how."""

    #: None leaves it to the reviewer.
    mark: ChecklistMark | None = None
    calculation: str = ""


class PlanCheck(Struct, frozen=True):
    """A calculation that marks a checklist item, and the figures that it reads."""

    calculate: Callable[[PlanFigures, Decimal], Verdict]
    fields: tuple[str, ...]
    #: What it is called where an office adds an item to the checklist.
    label: str
    has_worksheet: bool = False
    has_limit: bool = True


def _passes(is_met: bool, calculation: str) -> Verdict:
    return Verdict("met" if is_met else "not_met", calculation)


def _sediment_reduction(figures: PlanFigures, limit: Decimal) -> Verdict:
    loads = figures.load_with, figures.load_without
    ratio = " ÷ ".join(formatting.number(each or 0) for each in loads)
    if figures.worksheet:
        loss = SoilLoss(figures.worksheet)
        percent = loss.reduction_percent
        ratio = f"{two_places(loss.tons_per_acre)} ÷ {two_places(loss.without_controls)}"
    elif figures.load_without and figures.load_with is not None:
        percent = 100 - 100 * figures.load_with / figures.load_without
    else:
        return Verdict()
    # No more than the limit is ever asked, unless the village has set a stricter standard.
    needed = max(limit, figures.stricter_percent or limit)
    shown = formatting.number(percent.quantize(_HUNDREDTH, ROUND_FLOOR))
    arithmetic = f"{_RECOMPUTED if figures.worksheet else ''}1 − {ratio} = {shown}%"
    goal = f"{formatting.number(needed)}%"
    if needed > limit:
        goal = worded(f"the village's stricter standard of {goal}")
    if percent >= needed:
        return Verdict("met", f"{arithmetic}, which reaches {goal}.")
    excuse = "and the plan explains why" if figures.explained else "with no written explanation"
    return _passes(figures.explained, f"{arithmetic}, short of {goal}, {excuse}.")


def _sediment_discharge(figures: PlanFigures, limit: Decimal) -> Verdict:
    sheet = figures.worksheet
    tons = SoilLoss(sheet).tons_per_acre if sheet else figures.tons_per_acre
    if tons is None:
        return Verdict()
    shown = formatting.number(tons.quantize(_HUNDREDTH, ROUND_CEILING))
    text = (
        f"{_RECOMPUTED if sheet else ''}{shown} tons an acre, which is "
        f"{'within' if tons <= limit else 'over'} the limit of {formatting.number(limit)}."
    )
    if tons > limit and sheet and sheet.share_of_r > 1:
        return Verdict(None, f"{text} The job spans more than a year's rain; check each year.")
    return _passes(tons <= limit, text)


def _bmp_design(figures: PlanFigures, _: Decimal) -> Verdict:
    """The mark is the reviewer's, since the item covers every BMP and the tables only two."""
    found = []
    if figures.fence_slope_percent is not None and figures.fence_spacing_ft is not None:
        found.append(bmp_design.silt_fence(figures.fence_slope_percent, figures.fence_spacing_ft))
    if figures.trap_drained_sq_ft and figures.trap_sq_ft is not None and figures.soil:
        found.append(
            bmp_design.sediment_trap(figures.trap_drained_sq_ft, figures.trap_sq_ft, figures.soil)
        )
    return Verdict(None, " ".join(found))


def _measure(field: str, unit: str, label: str, *, at_most: bool) -> PlanCheck:
    def calculate(figures: PlanFigures, limit: Decimal) -> Verdict:
        if (value := getattr(figures, field)) is None:
            return Verdict()
        is_met = value <= limit if at_most else value >= limit
        return _passes(is_met, f"The plan has {formatting.number(value)} {unit}.")

    return PlanCheck(calculate, (field,), label)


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
        _sediment_reduction,
        ("load_without", "load_with", "stricter_percent", "explained"),
        "Least sediment reduction, in percent",
        has_worksheet=True,
    ),
    "sediment_discharge": PlanCheck(
        _sediment_discharge,
        ("tons_per_acre",),
        "Most sediment discharge, in tons an acre",
        has_worksheet=True,
    ),
    "bmp_design": PlanCheck(
        _bmp_design,
        ("fence_slope_percent", "fence_spacing_ft", "trap_drained_sq_ft", "trap_sq_ft", "soil"),
        "Silt fence spacing and sediment trap size",
        has_limit=False,
    ),
    "map_scale": _measure("scale_ft", "ft to the inch", "Most feet to the inch", at_most=True),
    "contours": _measure(
        "contour_ft", "ft between contours", "Most feet between contours", at_most=True
    ),
    "map_margin": _measure(
        "margin_ft", "ft around the site", "Least feet shown around the site", at_most=False
    ),
    "basin_or_fence": PlanCheck(
        _basin_or_fence,
        ("bare_at_once", "channel_starts", "has_basin", "has_fence"),
        "Acres bare at once that need a basin",
    ),
    "diversion": PlanCheck(
        _diversion, ("upslope_sq_ft", "velocity", "diverted"), "Sq ft upslope that need a diversion"
    ),
    "steep_slope": PlanCheck(_steep_slope, ("slope_percent",), "Percent slope that is steep"),
    "stockpile_distance": PlanCheck(
        _stockpile_distance, ("pile_distance_ft",), "Least feet from a stockpile to road or water"
    ),
}
