"""Hypothesis strategies for days and events."""

from random import Random

from hypothesis import strategies as st

from tests.exploring.random_events import FIRST_DAY, LAST_DAY, random_event, random_kind

days = st.dates(FIRST_DAY, LAST_DAY)


@st.composite
def events(draw):
    random = Random(draw(st.integers()))
    return random_event(random, random_kind(random), draw(days))
