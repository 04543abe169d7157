"""How long each screen and case tab takes to appear the first time, in a new process."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psutil
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from erosiondesk.gui.case.tabs import TITLES
from erosiondesk.gui.routes import CaseTab
from erosiondesk.gui.shell.screens import SIDEBAR
from erosiondesk.gui.widgets import background, gradual, side_work
from tests.benchmarks.targets import Figure
from tests.benchmarks.window import until_painted, window_on

STARTS = 5
#: The user reads Today for this long before going anywhere.
PAUSE_MS = 2000


def measure(path, size):
    command = [sys.executable, "-m", __name__, str(path)]
    times = defaultdict(list)
    for seed in range(STARTS):
        printed = subprocess.check_output([*command, str(seed)], stderr=subprocess.DEVNULL)
        for name, ms in json.loads(printed).items():
            times[name].append(ms)
    memory, filled = max(times.pop("memory")), median(times.pop("filled"))
    every = [ms for each in times.values() for ms in each]
    slowest = max(times, key=lambda name: median(times[name]))
    print(f"The slowest is {slowest}.", file=sys.stderr)
    return {
        "A screen or tab, first shown": Figure(quantiles(every, n=20)[-1], "ms", median(every)),
        "The slowest of them": Figure(median(times[slowest]), "ms"),
        "The slowest to fill in its whole list": Figure(filled, "ms"),
        "Memory with all of them shown": Figure(memory, "MiB"),
    }


def one_start(path, seed):
    """The screens come in any order, since one can load a library that another needs."""
    with window_on(path) as window:
        QTest.qWait(PAUSE_MS)
        screens = Random(seed).sample(list(SIDEBAR), len(SIDEBAR))
        steps = {SIDEBAR[each]: partial(window.go, each) for each in screens}
        steps["A case"] = partial(window.open_case, 7)
        for index, tab in enumerate(CaseTab):
            if tab not in (CaseTab.TIMELINE, CaseTab.LOTS):
                steps[f"{TITLES[tab]} tab"] = lambda n=index: window.current.tabs.setCurrentIndex(n)
        found, until_filled = {}, []
        for name, step in steps.items():
            began = time.perf_counter()
            found[name] = until_painted(step)
            while background.is_busy(window) or gradual.is_busy(window) or side_work.is_busy():
                QApplication.processEvents()
                time.sleep(0.002)
            until_filled.append(1000 * (time.perf_counter() - began))
        memory = psutil.Process().memory_info().rss / 2**20
        return found | {"memory": memory, "filled": max(until_filled)}


if __name__ == "__main__":
    print(json.dumps(one_start(Path(sys.argv[1]), int(sys.argv[2]))))
