"""How long it takes to check the records, and to back them up, which checks them too."""

import time
from contextlib import closing

from erosiondesk.office import opening
from erosiondesk.office.backups import backups, verifying
from tests.benchmarks.targets import Figure


def measure(path, size):
    with closing(opening.open_office(path, "Benchmark")) as desk:
        started = time.perf_counter()
        assert verifying.find_problems(desk) == []
        checked = time.perf_counter()
        backups.make(path)
        return {
            "Check the records": Figure(checked - started, "s"),
            "Check the records, for each case": Figure((checked - started) * 1e6 / size, "µs"),
            "Back up": Figure(time.perf_counter() - checked, "s"),
        }
