"""Whether a site needs a permit."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.site import Site
from tests.law.assessing import G, W
from tests.offices import SITE, d

W_ONE_ACRE = replace(W, figures=Figures(permit_threshold_sq_ft=D(43_560)))
SMALL = Site(D(100), D(1), D(0), D(1))


@pytest.mark.parametrize(
    ("rules", "facts", "answer", "cite"),
    [
        (G, replace(SMALL, plat=True), "yes", "A(1)"),
        (G, Site(certified_survey=True), "yes", "A(2)"),
        (G, replace(SMALL, cut_fill_cu_yd=D(400)), "yes", "A(4)"),
        (G, replace(SMALL, pipe_ft=D(300), agricultural=True), "yes", "A(6)"),
        (G, replace(SMALL, slope_percent=D(12)), "yes", "A(7)"),
        (G, Site(D(9000), pipe_ft=D(0), agricultural=True), "no", "A(1)"),
        (G, Site(D(9000), agricultural=True, building=True), "yes", "A(3)"),
        (G, Site(D(9000), state_agency=True), "yes", "A(3)"),
        (G, Site(D(9000), county_or_state=True), "no", "Applicability"),
        (W_ONE_ACRE, Site(D(43_560)), "yes", "250-5A(1)"),
        (W_ONE_ACRE, Site(D(43_559)), "no", "250-5A(1)"),
        (W_ONE_ACRE, Site(D(9000), common_plan_sq_ft=D(43_560)), "yes", "250-5A(1)"),
        (W_ONE_ACRE, Site(D(217_800), routine_maintenance=True), "yes", "250-5A(1)"),
        (
            W_ONE_ACRE,
            Site(routine_maintenance=True, village_finding=True),
            "unknown",
            "250-5A(2)(e)",
        ),
        (W_ONE_ACRE, Site(village_finding=True, dwelling_code=True), "no", "250-5A(2)(a)"),
        (W_ONE_ACRE, Site(state_agency=True), "no", "250-5C"),
    ],
)
def test_who_needs_a_permit(rules, facts, answer, cite):
    found = determine(rules, facts, d("5/1"))
    assert found.answer == answer
    assert cite in found.grounds[0].citation


def test_an_unknown_answer_names_what_is_missing():
    [ground] = determine(G, replace(SMALL, slope_percent=None), d("5/1")).grounds
    assert "steepest slope" in str(ground)
    assert "is not set" in str(determine(W, SITE, d("5/1")).grounds[0])
