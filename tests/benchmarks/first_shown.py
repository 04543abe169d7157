"""How long each screen and case tab takes to appear the first time, in a new process."""

import json
import subprocess
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import psutil
from PySide6.QtTest import QTest

from erosiondesk.gui.case.tabs import TITLES
from erosiondesk.gui.routes import CaseTab
from erosiondesk.gui.shell.screens import SIDEBAR
from tests.benchmarks.targets import Figure
from tests.benchmarks.window import until_painted, window_on

STARTS = 5
#: The user reads Today for this long before going anywhere.
PAUSE_MS = 4000


def measure(path, size):
    command = [sys.executable, "-m", __name__, str(path)]
    times = defaultdict(list)
    for _ in range(STARTS):
        for name, ms in json.loads(
            subprocess.check_output(command, stderr=subprocess.DEVNULL)
        ).items():
            times[name].append(ms)
    memory = max(times.pop("memory"))
    every = [ms for each in times.values() for ms in each]
    slowest = max(times, key=lambda name: median(times[name]))
    print(f"The slowest is {slowest}.", file=sys.stderr)
    return {
        "A screen or tab, first shown": Figure(quantiles(every, n=20)[-1], "ms", median(every)),
        "The slowest of them": Figure(median(times[slowest]), "ms"),
        "Memory with all of them shown": Figure(memory, "MiB"),
    }


def one_start(path):
    with window_on(path) as window:
        QTest.qWait(PAUSE_MS)
        found = {name: until_painted(partial(window.go, each)) for each, name in SIDEBAR.items()}
        found["A case"] = until_painted(partial(window.open_case, 7))
        for tab in TITLES.keys() - {CaseTab.LOTS}:
            show = partial(window.current.tabs.setCurrentIndex, list(CaseTab).index(tab))
            found[f"{TITLES[tab]} tab"] = until_painted(show)
        return found | {"memory": psutil.Process().memory_info().rss / 2**20}


if __name__ == "__main__":
    print(json.dumps(one_start(Path(sys.argv[1]))))
