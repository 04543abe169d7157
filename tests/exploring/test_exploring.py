"""The first seeds of the exploration."""

import pytest

from tests.exploring.run import STEPS, explore


@pytest.mark.parametrize("seed", range(12))
def test_an_office_worked_at_random_stays_sound(qapp, offices, seed):
    assert explore(qapp, offices, seed).total() > STEPS / 2
