"""Calculating a fee from a schedule."""

from decimal import Decimal as D

import pytest

from erosiondesk.law.money.fees import FeeLine, FeeSchedule, quote, schedule_on
from erosiondesk.law.site import Site
from tests.offices import d

ACRE = D(43_560)


def quoted(site, *lines):
    return quote(FeeSchedule(since=d("1/1"), resolution="R-1", lines=lines), "application", site)


@pytest.mark.parametrize(
    ("line", "site", "total"),
    [
        (FeeLine(base=D(75)), Site(), "75.00"),
        (FeeLine(measure="acres", rate=D(100)), Site(D(14_520)), "33.33"),
        (FeeLine(measure="acres", rate=D(100), or_part=True), Site(ACRE), "100.00"),
        (FeeLine(measure="acres", rate=D(100), or_part=True), Site(ACRE + 1), "200.00"),
        (FeeLine(base=D(50), rate=D(5), per=D(1000), included=D(9000)), Site(D(4000)), "50.00"),
        (FeeLine(rate=D("0.01"), min=D(100)), Site(D(500)), "100.00"),
        (FeeLine(measure="cost", rate=D("1.5")), Site(estimated_cost=D("1234.33")), "18.51"),
        (FeeLine(measure="months", rate=D(25), or_part=True), Site(months=D("2.1")), "75.00"),
        (FeeLine(rate=D(1), max=D(500), multiplier=D(2)), Site(ACRE, began_early=True), "1000.00"),
        (FeeLine(base=D(500), multiplier=D(2)), Site(), "500.00"),
    ],
)
def test_the_total_of_one_fee_line(line, site, total):
    assert quoted(site, line).total == D(total)


def test_bands_and_types_pick_the_lines():
    lines = (
        FeeLine(base=D(100), below_sq_ft=ACRE),
        FeeLine(base=D(250), from_sq_ft=ACRE),
        FeeLine(base=D(7), site_type="Commercial"),
    )
    sites = (Site(ACRE - 1, site_type="House"), Site(ACRE, site_type="commercial"))
    assert [quoted(site, *lines).total for site in sites] == [100, 257]
    unknown = quoted(Site(), *lines)
    assert (unknown.total, unknown.lacking) == (None, ("the area disturbed", "the type of site"))


def test_lines_of_one_account_are_rounded_once_and_accounts_are_charged_separately():
    half_cent = FeeLine(rate=D("0.005"), account="A")
    found = quoted(Site(D(1)), half_cent, half_cent, FeeLine(base=D(5), account="B"))
    assert [(part.account, part.amount) for part in found.parts] == [("A", D("0.01")), ("B", 5)]


def test_the_calculation_shows_the_sum_the_rounding_and_the_resolution():
    text = str(quoted(Site(D(50_001)), FeeLine(base=D(200), rate=D("0.005"))))
    assert "$200.00 + 50,001 × $0.005 = $450.005. Rounded to $450.01. (R-1," in text


def test_no_schedule_is_not_set_rather_than_zero():
    later = [FeeSchedule(since=d("6/1"), resolution="R", id=n) for n in (1, 2)]
    assert quote(schedule_on(later, d("5/31")), "application", Site()).total is None
    assert schedule_on(later, d("6/1")).id == 2
