"""Two Wisconsin design tables. Their editions are not known, so both are to be confirmed."""

from decimal import ROUND_CEILING, Decimal

from erosiondesk import formatting

#: The surface that a trap needs to remove 80%, in sq ft for each acre drained.
_TRAP_SQ_FT_PER_ACRE = {"coarse": 625, "medium": 1560, "fine": 5300}
SOILS = {name: name.capitalize() for name in _TRAP_SQ_FT_PER_ACRE}
#: The most feet between rows of silt fence, by the percent slope that it applies up to.
_FENCE_SPACING_FT = ((5, 75), (10, 50), (33, 25))


def most_fence_spacing(slope_percent: Decimal) -> int:
    if slope_percent < 2:
        return 100
    return next((feet for up_to, feet in _FENCE_SPACING_FT if slope_percent <= up_to), 20)


def silt_fence(slope_percent: Decimal, spacing_ft: Decimal) -> str:
    most = most_fence_spacing(slope_percent)
    return (
        f"Silt fence rows {formatting.number(spacing_ft)} ft apart are "
        f"{'within' if spacing_ft <= most else 'over'} the {most} ft allowed on a "
        f"{formatting.number(slope_percent)}% slope (DNR standard 1056; edition to be confirmed)."
    )


def sediment_trap(drained_sq_ft: Decimal, surface_sq_ft: Decimal, soil: str) -> str:
    needed = drained_sq_ft * _TRAP_SQ_FT_PER_ACRE[soil] / formatting.SQ_FT_PER_ACRE
    return (
        f"A trap of {formatting.number(surface_sq_ft)} sq ft "
        f"{'reaches' if surface_sq_ft >= needed else 'is short of'} the "
        f"{formatting.number(needed.to_integral_value(ROUND_CEILING))} sq ft needed for "
        f"{formatting.area(drained_sq_ft)} of {soil} soil "
        "(Wis. Admin. Code ch. SPS 325, appendix A; edition to be confirmed)."
    )
