"""How long it takes to check the records, and to back them up, which checks them too."""

import time
from contextlib import closing

from erosiondesk.office import opening
from erosiondesk.office.backups import backups, verifying


def measure(path, size):
    with closing(opening.open_office(path, "Benchmark")) as desk:
        started = time.perf_counter()
        assert verifying.find_problems(desk) == []
        checked = time.perf_counter()
        backups.make(path)
        return {
            "Check the records, s": checked - started,
            "Check the records, ms a case": (checked - started) * 1000 / size,
            "Back up, s": time.perf_counter() - checked,
        }
