"""Forfeitures and their time limit. Expected amounts come from the ordinances."""

from datetime import timedelta
from decimal import Decimal as D

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import days_between, end_of_day
from erosiondesk.law.rules.figures import Figures, PastFigures
from tests.law.assessing import G, W, assessed, due, with_figures
from tests.offices import d


def test_a_february_29_offense_is_barred_after_february_28():
    found = assessed(W, ev.Violation(on=d("2/28/28"), provision="x", through=d("3/1/28")))
    days = [
        found.result.forfeitures(d(on)).exposure().days for on in ("2/28/30", "3/1/30", "3/2/30")
    ]
    assert days == [3, 1, 0]


@pytest.mark.parametrize(
    ("on", "barred"), [("8/9/29", []), ("8/10/29", ["8/9"]), ("8/11/29", ["8/9", "8/10"])]
)
def test_the_evidence_sheet_bars_a_day_only_after_its_second_anniversary(on, barred):
    found = assessed(W, ev.Violation(on=d("8/9"), provision="x", through=d("8/11")))
    forfeitures = found.result.forfeitures(d(on))
    days = list(forfeitures.sheet(forfeitures.violations[0]))
    assert [each.limitation for each in days] == [d("8/9/29"), d("8/10/29"), d("8/11/29")]
    assert [each.day for each in days if each.state == "Time-barred"] == list(map(d, barred))
    assert sum(each.range[0] for each in days) == 500 * (3 - len(barred))


def test_a_citation_through_today_leaves_tomorrow_to_start_the_limitation():
    cited = (ev.Violation(on=d("8/9"), provision="x"), ev.Citation(on=d("8/12")))
    assert [due(assessed(W, *cited), "limitation", on) for on in ("8/12", "8/13")] == [
        d("8/9/29"),
        d("8/13/29"),
    ]
    cured = assessed(W, *cited, ev.Compliance(on=d("8/12")))
    assert (due(cured, "limitation"), cured.overdue(end_of_day(d("1/1/30")))) == (d("8/9/29"), [])


def test_a_range_that_changes_applies_from_its_day():
    old = Figures(forfeiture_min=D(50), forfeiture_max=D(100), forfeiture_per="day")
    rules = replace(
        G, figures=replace(old, forfeiture_max=D(300)), past_figures=(PastFigures(d("8/11"), old),)
    )
    found = assessed(rules, ev.Violation(on=d("8/9"), provision="x", through=d("8/12")))
    assert str(found.result.forfeitures(d("9/1")).exposure()) == "$200 to $800"


def test_a_range_must_say_whether_it_is_per_violation_or_per_day():
    violation = ev.Violation(on=d("8/9"), provision="x", through=d("8/12"))
    for per, expected in ((None, "not set"), ("violation", "$50 to $100"), ("day", "$200 to $400")):
        rules = with_figures(G, forfeiture_min=D(50), forfeiture_max=D(100), forfeiture_per=per)
        exposure = assessed(rules, violation).result.forfeitures(d("9/1")).exposure()
        assert (exposure.days, str(exposure)) == (4, expected)


def test_only_a_visit_that_saw_the_violation_makes_a_day_observed():
    found = assessed(
        W,
        ev.VillageInspection(on=d("8/9")),
        ev.Violation(on=d("8/9"), provision="250-9A", through=d("8/12"), visits=(d("8/9"),)),
        ev.VillageInspection(on=d("8/10")),
        ev.VillageInspection(on=d("8/11"), violations=("§ 250-9a",)),
    ).result.forfeitures(d("9/1"))
    assert [bool(day.visit) for day in found.sheet(found.violations[0])] == [
        True,
        False,
        True,
        False,
    ]


spans = st.tuples(st.dates(d("1/1"), d("3/1")), st.integers(0, 30), st.sampled_from("ab"))


@settings(max_examples=60)
@given(
    st.lists(spans, max_size=4),
    st.lists(spans, max_size=2),
    st.dates(d("1/1/29"), d("4/1/29")),
)
def test_counting_by_spans_matches_a_day_by_day_tally(violated, cited, on):
    def pairs(found):
        return {
            (p, day) for first, n, p in found for day in days_between(first, first + timedelta(n))
        }

    events = [ev.Violation(on=f, through=f + timedelta(n), provision=p) for f, n, p in violated]
    events += [
        ev.Citation(on=d("6/1"), first=f, through=f + timedelta(n), provision=p)
        for f, n, p in cited
    ]
    not_barred = [x for x in pairs(violated) if x in pairs(cited) or x[1].replace(year=2029) >= on]
    exposure = assessed(W, *events).result.forfeitures(on).exposure()
    assert (exposure.days, exposure.most) == (len(not_barred), 1000 * len(not_barred))
    assert exposure.barred == len(pairs(violated)) - len(not_barred)
