"""The checklist's calculated items, and its coverage of the ordinances."""

from decimal import Decimal as D
from string import ascii_lowercase

import pytest

from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.review.plan_checks import PLAN_CHECKS, PlanFigures

W, G = load_pack("waterford"), load_pack("grantsburg")
TEN_ACRES = 435_600


@pytest.mark.parametrize(
    ("pack", "check", "figures", "mark"),
    [
        (W, "sediment_reduction", {"load_without": 30, "load_with": 6}, "met"),
        (W, "sediment_reduction", {"load_without": 30, "load_with": "6.001"}, "not_met"),
        (W, "sediment_reduction", {"load_without": 30, "load_with": 9, "explained": True}, "met"),
        (
            W,
            "sediment_reduction",
            {"load_without": 30, "load_with": 6, "stricter_percent": 90},
            "not_met",
        ),
        (
            W,
            "sediment_reduction",
            {"load_without": 30, "load_with": 9, "stricter_percent": 50},
            "not_met",
        ),
        (W, "sediment_reduction", {"load_without": 30}, None),
        (W, "map_scale", {"scale_ft": 100}, "met"),
        (G, "map_scale", {"scale_ft": 101}, "not_met"),
        (W, "contours", {"contour_ft": 5}, "not_met"),
        (G, "contours", {"contour_ft": 5}, "met"),
        (G, "map_margin", {"margin_ft": 199}, "not_met"),
        (G, "basin_or_fence", {"bare_at_once": TEN_ACRES, "has_fence": True}, "not_met"),
        (G, "basin_or_fence", {"bare_at_once": TEN_ACRES - 1, "has_fence": True}, "met"),
        (G, "basin_or_fence", {"channel_starts": True, "has_basin": True}, "met"),
        (G, "diversion", {"upslope_sq_ft": 10_000}, "not_applicable"),
        (G, "diversion", {"upslope_sq_ft": 10_001, "velocity": "0.5"}, "not_met"),
        (G, "diversion", {"upslope_sq_ft": 10_001, "velocity": "0.49"}, "met"),
        (G, "diversion", {"upslope_sq_ft": 10_001, "diverted": True}, "met"),
        (G, "steep_slope", {"slope_percent": "11.9"}, "not_applicable"),
        (G, "steep_slope", {"slope_percent": 12}, None),
        (G, "stockpile_distance", {"pile_distance_ft": 25}, "met"),
        (G, "stockpile_distance", {"pile_distance_ft": 24}, None),
    ],
)
def test_a_check_calculates_its_mark_from_the_figures(pack, check, figures, mark):
    [requirement] = [each for each in pack.requirement if each.check == check]
    entered = PlanFigures(**{k: v if v is True else D(v) for k, v in figures.items()})
    assert PLAN_CHECKS[check].calculate(entered, requirement.limit).mark == mark


def lettered(stem, last):
    return [f"{stem}({letter})" for letter in ascii_lowercase[: ascii_lowercase.index(last) + 1]]


@pytest.mark.parametrize(
    ("pack", "cites"),
    [
        (
            W,
            [
                *lettered("10A(3)", "i"),
                *lettered("10A(4)", "j"),
                *lettered("10A(5)", "m"),
                "10A(6)",
                "10B",
                "8C(4)",
                "8D",
            ],
        ),
        (G, [*lettered("Permits, A(1)", "j"), "Permits, A(2)", *lettered("Permits, A(3)", "f")]),
        (G, [f"Permits, B({n})" for n in range(1, 9)] + [f"controls, B({n})" for n in range(1, 6)]),
        (G, lettered("controls, B(6)", "f")),
    ],
)
def test_every_lettered_requirement_has_an_item(pack, cites):
    assert [c for c in cites if not any(c in each.cite for each in pack.requirement)] == []
    assert len({each.id for each in pack.requirement}) == len(pack.requirement)
