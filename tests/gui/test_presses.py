"""How many presses the everyday jobs take."""

import pytest

from tests.gui.jobs import JOBS, presses


@pytest.mark.parametrize(("job", "most", "ordinance"), JOBS.values())
def test_a_job_takes_few_presses(clerk, offices, tmp_path, job, most, ordinance):
    with offices.open(ordinance) as desk:
        assert presses(clerk, desk, tmp_path, job) <= most
