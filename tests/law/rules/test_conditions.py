"""Conditions: their three values, their words, and whether they can be met."""

from decimal import Decimal
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erosiondesk.fields import specs_of
from erosiondesk.law.packs.condition_checks import can_hold
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.conditions import COMPARISONS, Condition, all_of, any_of, is_so
from erosiondesk.law.site import Site

SPECS = specs_of(Site)
NUMBERS = ("pipe_ft", "slope_percent")
#: Every bound is 0, 2 or 4, so these are all the ways in which a number can compare.
EVERY_SITE = [
    dict(zip((*NUMBERS, "plat"), values, strict=True))
    for values in product(range(6), range(6), (True, False))
]
conditions = st.recursive(
    st.builds(is_so, st.just("plat"), st.booleans())
    | st.builds(
        lambda fact, how, n: Condition(fact=fact, **{how: Decimal(n)}),
        *map(st.sampled_from, (NUMBERS, list(COMPARISONS), (0, 2, 4))),
    ),
    lambda inner: (
        st.builds(Condition, negates=inner)
        | st.builds(
            lambda join, parts: join(*parts),
            st.sampled_from([all_of, any_of]),
            st.lists(inner, min_size=1, max_size=3),
        )
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(conditions, st.sampled_from(EVERY_SITE), st.sets(st.sampled_from([*NUMBERS, "plat"])))
def test_an_answer_never_depends_on_a_fact_that_is_missing(condition, site, unknown):
    known = {name: value for name, value in site.items() if name not in unknown}
    answer, named = condition.holds(known.get), condition.missing(known.get)
    if answer is None:
        assert set() < set(named) <= unknown
    else:
        assert named == []
        assert {condition.holds((other | known).get) for other in EVERY_SITE} == {answer}


@settings(max_examples=150)
@given(conditions)
def test_it_can_be_met_exactly_when_some_site_meets_it(condition):
    assert can_hold(condition, SPECS) == any(condition.holds(site.get) for site in EVERY_SITE)


@pytest.mark.parametrize(
    ("cu_yd", "sq_ft", "holds"),
    [(10, 21_780, True), (10, 21_781, False), (20, None, None), (None, 100, None)],
)
def test_per_acre_is_not_rounded(cu_yd, sq_ft, holds):
    condition = Condition(fact="cut_fill_cu_yd", at_least=Decimal(20), per_acre=True)
    assert condition.holds({"cut_fill_cu_yd": cu_yd, "disturbed_sq_ft": sq_ft}.get) is holds


def test_it_reads_back_as_a_sentence():
    steep = Condition(fact="slope_percent", over=Decimal(15))
    small = Condition(fact="disturbed_sq_ft", under=Decimal(20_000))
    costly = Condition(negates=Condition(fact="estimated_cost", at_most=Decimal(10_000)))
    assert facts.sentence(any_of(steep, all_of(small, costly)), SPECS) == (
        "Steepest slope is over 15% or (area disturbed is under 20,000 sq ft and "
        "estimated cost is not at most $10,000.00)."
    )
