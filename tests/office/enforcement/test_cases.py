"""Enforcement cases and their lists."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.office.cases import cases, lists, related, timeline
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.enforcement import lists as enforcement
from tests.money import adopt
from tests.offices import (
    d,
    noon,
    record,
    set_figures,
    unpermitted,
)


def test_a_site_gets_its_permit_after_the_fact_and_keeps_its_old_number(desk):
    adopt(desk, FeeLine(base=D(200), multiplier=D(2)))
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.ApplicationReceived(on=d("6/3")))
    case = cases.get(desk, case_id)
    assert case.details.number == "EC-2027-001"
    assert case.ledger[0].amount == 400
    assert [n for n, _ in lists.permits(desk, "V-2027-001").rows()] == [case_id]
    assert cases.get(desk, unpermitted(desk, "6/4")).details.number == "V-2027-002"


def test_an_overdue_forfeiture_follows_its_party(desk, billed):
    theirs = CaseDetails(parties={"applicant": Party("OLIVE OWNER")})
    assert [each.unpaid for each in related.overdue_forfeitures(desk, theirs)] == [590]
    assert [each.case_id for each in related.related_cases(desk, theirs)] == [billed]
    with pytest.raises(timeline.Irregular, match=r"Only \$590.00"):
        record(desk, billed, ev.ForfeiturePaid(on=d("6/1"), amount=D(591)))
    record(desk, billed, ev.ForfeiturePaid(on=d("6/1"), amount=D(590)))
    assert related.overdue_forfeitures(desk, theirs) == []


@pytest.mark.parametrize("on", ["6/10", "10/15/26", "4/1/29"])
def test_the_list_totals_equal_the_sum_of_the_cases(demo, on):
    found = [
        cases.get(demo, n).assessment.result.forfeitures(d(on))
        for n, _ in enforcement.cases(demo).rows()
    ]
    totals = enforcement.cases(demo, on=d(on)).totals()
    assert totals["Exposure, most"] == sum(each.exposure().most for each in found) > 0
    assert (
        totals["Exposure, least"]
        == enforcement.violations(demo, on=d(on)).totals()["Exposure, least"]
    )
    assert [totals[name] for name in enforcement.SUMS] == [
        sum(getattr(each, name.lower()) for each in found) for name in enforcement.SUMS
    ]


def test_a_range_that_is_not_set_is_never_zero_in_a_list(grantsburg):
    unpermitted(grantsburg, "6/1")
    listing = enforcement.violations(grantsburg)
    row = dict(zip((c.header for c in listing.columns), next(listing.rows())[1], strict=True))
    assert (row["Offense days"], row["Exposure, least"]) == (10, "not set")
    set_figures(grantsburg, forfeiture_min=D(5), forfeiture_max=D(9), forfeiture_per="day")
    assert enforcement.violations(grantsburg).totals()["Exposure, most"] == 90


def test_a_case_that_is_entered_in_january_is_numbered_in_its_own_year(desk):
    desk.clock = noon("1/4/28")
    assert cases.get(desk, unpermitted(desk, "12/28")).details.number == "V-2027-001"
