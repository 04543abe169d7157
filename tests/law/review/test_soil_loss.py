"""Soil loss. Expected values are published, or worked by hand from the equations."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law.case_files.reading import read_case_file
from erosiondesk.law.case_files.run import run_case_file
from erosiondesk.law.review.bmp_design import most_fence_spacing, sediment_trap
from erosiondesk.law.review.plan_checks import PLAN_CHECKS, PlanFigures
from erosiondesk.law.review.soil_loss import Period, SoilLoss, Worksheet, two_places
from erosiondesk.law.review.soil_loss_cautions import cautions
from erosiondesk.law.review.soil_loss_trial import Trial
from erosiondesk.law.site import Site
from erosiondesk.problems import Refused
from tests.offices import d

BARE = Period(start=d("7/1"), end=d("7/30"), share_of_r=D("0.3"), c=D(1), efficiency=D("0.6"))
MULCH = Period(start=d("7/31"), end=d("9/8"), share_of_r=D("0.2"), c=D("0.1"))
# LS is 1.45, so a bare year loses 100 × 0.3 × 1.45 = 43.6 tons an acre.
SHEET = Worksheet(
    equation="rusle",
    r=D(100),
    k=D("0.3"),
    slope_percent=D(8),
    length_ft=D(200),
    periods=(BARE, MULCH),
)


def ls(equation, slope, length):
    sheet = replace(SHEET, equation=equation, slope_percent=D(slope), length_ft=D(length))
    return two_places(SoilLoss(sheet).ls)


def said(sheet, months=None):
    return " ".join(cautions(SoilLoss(sheet), Site(months=months), d("6/1")))


def test_rusle_gives_its_published_table():
    assert [ls("rusle", *each) for each in ((2, 100), (8, 200), (12, 150))] == [
        "0.27",
        "1.45",
        "2.23",
    ]


def test_usle_gives_one_for_the_standard_plot():
    assert ls("usle", 9, "72.6") == "1.00"


@pytest.mark.parametrize(
    ("slope", "m"), [("0.9", 0.2), (1, 0.3), ("3.4", 0.3), ("3.5", 0.4), ("4.9", 0.4), (5, 0.5)]
)
def test_usle_says_which_exponent_it_used(slope, m):
    loss = SoilLoss(replace(SHEET, equation="usle", slope_percent=D(slope)))
    assert f"The exponent m is {m};" in next(loss.steps())[1]


def test_the_discharge_and_the_reduction():
    loss = SoilLoss(SHEET)  # 0.3 × 0.4 + 0.2 × 0.1 = 0.14 of a bare year, against 0.5
    assert (round(loss.tons_per_acre, 1), loss.reduction_percent) == (D("6.1"), 72)
    assert SoilLoss(replace(SHEET, baseline_share_of_r=D(1))).reduction_percent == 86


@pytest.mark.parametrize(("baseline", "mark"), [("0.7", "met"), ("0.6999", "not_met")])
def test_the_worksheet_decides_the_80_percent_item_whatever_the_plans_own_loads(baseline, mark):
    sheet = replace(SHEET, baseline_share_of_r=D(baseline))
    figures = PlanFigures(load_without=D(10), load_with=D(1), worksheet=sheet)
    assert PLAN_CHECKS["sediment_reduction"].calculate(figures, D(80)).mark == mark


def test_a_limit_in_tons_an_acre():
    def mark(limit, **figures):
        return PLAN_CHECKS["sediment_discharge"].calculate(PlanFigures(**figures), D(limit)).mark

    assert [mark(limit, worksheet=SHEET) for limit in (5, 7)] == ["not_met", "met"]
    assert (mark(5, tons_per_acre=D(5)), mark(5)) == ("met", None)
    assert mark(5, worksheet=replace(SHEET, periods=(BARE,) * 4)) is None  # over a year's rain


def test_a_sound_plan_draws_no_caution():
    stated = {"stated_ls": D("1.45"), "stated_tons": D("6.1"), "stated_reduction": D(72)}
    assert said(replace(SHEET, **stated, work_starts=d("7/1"), work_ends=d("9/8")), D(3)) == ""


@pytest.mark.parametrize(
    ("changes", "caution"),
    [
        ({"stated_ls": D("1.2")}, "gives 1.2 for LS, but its own factors give 1.45"),
        ({"stated_reduction": D(81)}, "gives 81 for its percent reduction"),
        (
            {"periods": (replace(BARE, stated_tons=D(3)),)},
            "period 1, but its own factors give 5.23",
        ),
        ({"k": D("0.7")}, "outside the range of 0.02 to 0.69"),
        ({"k": D("0.01")}, "outside the range"),
        ({"slope_percent": D(34)}, "does not cover a slope of more than 33%"),
        ({"periods": (BARE, replace(MULCH, start=d("8/5")))}, "Periods 1 and 2 leave a gap"),
        ({"periods": (BARE, replace(MULCH, start=d("7/5")))}, "Periods 1 and 2 overlap"),
        ({"periods": (replace(BARE, start=d("5/1")),)}, "before this review began"),
        (
            {"work_ends": d("10/15")},
            "end on Sep 8, 2027, but the construction schedule ends on Oct 15",
        ),
        ({"baseline_share_of_r": D(1)}, "credit for a shorter job"),
    ],
)
def test_what_is_pointed_out(changes, caution):
    assert caution in said(replace(SHEET, **changes))


def test_periods_that_cover_less_than_the_application_are_pointed_out():
    assert "cover 70 days, but the application is for 8 months" in said(SHEET, D(8))


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"length_ft": D(14)}, "15 ft or more"),
        ({"periods": ()}, "at least one period"),
        ({"periods": (replace(BARE, efficiency=D(80)),)}, "cannot be more than 100%"),
        ({"periods": (replace(BARE, end=d("6/1")),)}, "ends before it starts"),
        ({"k": D("NaN")}, "must be a number"),
    ],
)
def test_what_cannot_be_calculated(changes, problem):
    [found] = replace(SHEET, **changes).problems()
    assert problem in found.message


def test_trying_another_practice_or_date():
    assert "a reduction of 84.00%" in Trial(0, efficiency=D("0.8")).outcome(SHEET)
    # Mulching after 15 of the 30 days leaves 0.15 × 0.4 + 0.35 × 0.1 = 0.095 of 0.5.
    assert "a reduction of 81.00%" in Trial(0, end=d("7/15")).outcome(SHEET)
    # Mulching 20 of its 40 days late leaves 0.4 × 0.4 + 0.1 × 0.1 = 0.17.
    assert "a reduction of 66.00%" in Trial(0, end=d("8/19")).outcome(SHEET)
    with pytest.raises(Refused, match="need the engineer's R"):
        Trial(1, end=d("10/1")).outcome(SHEET)


def test_the_design_tables():
    slopes = ("1.9", 2, 5, "5.1", 10, 33, 34)
    assert [most_fence_spacing(D(each)) for each in slopes] == [100, 75, 75, 50, 50, 25, 20]
    two_acres = D(87_120)
    assert "reaches the 3,120 sq ft" in sediment_trap(two_acres, D(3120), "medium")
    assert "is short of the 10,600 sq ft" in sediment_trap(two_acres, D(3120), "fine")


CASE_FILE = """
ordinance = "waterford"
as_of = 2027-06-01
[soil_loss]
equation = "rusle"
r = 100
k = 0.3
slope_percent = 8
length_ft = 200
periods = [{share_of_r = 0.3, c = 1, efficiency = 0.6}, {share_of_r = 0.2, c = 0.1}]
[expect]
soil_loss.ls = "1.45"
soil_loss.tons_per_acre = 6.1
soil_loss.reduction_percent = "72.00"
"""


def test_a_case_file_can_have_a_worksheet(tmp_path):
    path = tmp_path / "case.toml"
    path.write_text(CASE_FILE)
    assert run_case_file(read_case_file(path)).mismatches == []
    path.write_text(CASE_FILE.replace("0.6", "60"))
    with pytest.raises(Refused, match=r"\[soil_loss\].*Period 1.*Efficiency"):
        read_case_file(path)
