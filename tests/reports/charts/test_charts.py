"""Each chart's totals against the lists that staff can see."""

from datetime import date
from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.explain.possible_violations import possible_violations
from erosiondesk.law.money.account import account_of
from erosiondesk.office.cases import cases, lists
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.treasury import reports as money
from erosiondesk.reports.charts import CHARTS
from erosiondesk.reports.charts import enforcement as of_violations
from erosiondesk.reports.charts import permits as of_permits
from tests.offices import d, issue, record, unpermitted

ALL_CHARTS = [make for group in CHARTS.values() for make in group.values()]
START = date(2020, 1, 1)
TODAY = d("6/10")


def column(listing, header):
    index = [each.header for each in listing.columns].index(header)
    return [cells[index] for _, cells in listing.rows()]


@pytest.mark.parametrize("make", ALL_CHARTS)
def test_an_empty_office_says_what_to_do(desk, make):
    chart = make(desk, START, TODAY)
    assert chart.is_empty
    assert "Choose" in chart.if_empty


def test_violations_by_month_and_the_cases_behind_each_bar(demo):
    chart = of_violations.violations_by_month(demo, START, TODAY)
    assert chart.frame.to_numpy().sum() == enforcement.violations(demo).count() >= 10
    for name in chart.frame:
        row = int(chart.frame[name].to_numpy().argmax())
        assert chart.cases_behind(row, name).count() == chart.frame[name].iloc[row]


def test_open_violations_and_days_to_compliance(demo):
    still_open = enforcement.violations(demo, open_only=True).count()
    assert of_violations.open_violations(demo, START, TODAY).figures(-1) == [still_open]
    chart = of_violations.days_to_compliance(demo, START, TODAY)
    assert chart.frame["Violations"].sum() == enforcement.violations(demo).count() - still_open
    assert [chart.cases_behind(n, None).count() for n in range(7)] == list(
        chart.frame["Violations"]
    )


def test_forfeiture_charts_end_at_the_list_totals_for_any_period(demo):
    totals = enforcement.cases(demo).totals()
    daily = of_violations.daily_forfeitures(demo, START, TODAY).listing().totals()
    assert daily == {name: totals[name] for name in daily}
    for first in (START, d("6/1")):
        chart = of_violations.running_forfeitures(demo, first, TODAY)
        assert chart.figures(-1) == [totals[name] for name in chart.frame]


def test_daily_forfeitures_can_be_limited_to_one_case(desk):
    unpermitted(desk, "5/1", "Somebody Else")
    chart = of_violations.daily_forfeitures(desk, d("6/7"), TODAY, unpermitted(desk, "6/9"))
    assert column(chart.listing(), "Exposure, least") == [0, 0, 500, 500]


def test_with_no_range_days_are_charted(grantsburg):
    unpermitted(grantsburg, "6/1")
    chart = of_violations.running_forfeitures(grantsburg, START, TODAY)
    assert chart.unit == "Offense days"
    assert chart.figures(-1) == [10]
    assert "not set" in chart.note


def test_permits_fees_and_sureties(demo):
    permits = lists.permits(demo)
    counts = of_permits.permits_by_month(demo, START, TODAY).frame.sum()
    applied, issued = (sum(map(bool, column(permits, name))) for name in ("Applied", "Issued"))
    assert list(counts) == [applied + 1, issued]  # One case has a second application.
    accounts = [account_of(cases.get(demo, case_id).ledger) for case_id, _ in permits.rows()]
    paid = sum(charge.paid for account in accounts for charge in account.charges.values())
    assert of_permits.fees_collected(demo, START, TODAY).listing().totals() == {
        "Fees collected": paid
    }
    held = money.register(demo, START, TODAY).totals()["Closing"]
    assert sum(of_permits.surety_held(demo, d("3/1"), TODAY).figures(-1)) == held > 0


def test_review_time_counts_business_days(desk):
    issue(desk)  # May 3 to May 12
    chart = of_permits.review_time(desk, d("5/1"), d("5/31"))
    assert dict(zip(chart.frame, chart.figures(0), strict=True)) == {
        "Average": D(7),
        "Longest": 7,
        "Limit": 20,
        "Decisions": 1,
        "Late": 0,
        "Late and undecided": 0,
    }
    assert chart.cases_behind(0, None).count() == 1


def test_a_visit_is_clean_only_if_it_saw_the_site_and_nothing_wrong(desk):
    case_id = issue(desk)
    answers = {"site_seen": "all"}, {"plan_on_site": "no"}, {"site_seen": "none"}
    record(
        desk,
        case_id,
        *(ev.VillageInspection(on=d(f"6/{n}"), **x) for n, x in enumerate(answers, 1)),
    )
    totals = of_permits.inspections_by_month(desk, d("6/1"), d("6/10")).totals()
    assert totals == {"Nothing wrong": 1, "Deficiency or violation": 1, "Site not seen": 1}
    [possible] = possible_violations(cases.get(desk, case_id).assessment, desk.now)
    assert possible.text == "The plan was not on the site on Wed, Jun 2, 2027"
