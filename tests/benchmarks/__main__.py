"""Measures speed at each size, side by side: python -m tests.benchmarks [--sizes 5000 50000]"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from datetime import date
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median, quantiles

from PySide6.QtCore import Qt

import erosiondesk
from erosiondesk.gui.application import application
from erosiondesk.gui.window import Window
from erosiondesk.law import events as ev
from erosiondesk.office import cases, opening, timeline
from erosiondesk.reports.board import packet
from erosiondesk.reports.charts import CHARTS
from tests.benchmarks.generate import generate

STARTS, REPEATS = 9, 60
TYPED = ("rene sampleton", "ec-2021-0", "417 mill", "000-42-1", "mud", "nobody")


def first_paint(*office):
    began = time.perf_counter()
    command = [sys.executable, Path(__file__).with_name("first_paint.py"), *office]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        return time.perf_counter() - began, int(process.stdout.readline())


def start_up(path):
    runs = [(first_paint(), first_paint(path)) for _ in range(STARTS)]
    bare, ours = (median(run[side][0] for run in runs) for side in (0, 1))
    return {
        "Start to a painted Today": f"{ours:.2f} s",
        "Bare Qt window with the ORM": f"{bare:.2f} s",
        "Ratio": f"{ours / bare:.2f}",
        "Memory then": f"{max(run[1][1] for run in runs) / 2**20:.0f} MiB",
    }


def at_the_window(app, path, size):
    random = Random(1)
    with closing(opening.open_office(path, "Benchmark")) as desk, closing(Window(desk)) as window:
        window.resize(1366, 728)
        window.show()

        def timed(action, repeats=REPEATS):
            """Each action is timed until its screen has been painted."""
            times = []
            for _ in range(repeats + 1):
                began = time.perf_counter()
                action()
                app.processEvents()
                window.repaint()
                times.append(1000 * (time.perf_counter() - began))
            return f"{median(times[1:]):.0f} / {quantiles(times[1:], n=20)[-1]:.0f} ms"

        def save():
            timeline.record(
                desk, cases.get(desk, window.current.case_id), ev.Note(on=desk.today, text="x")
            )

        keystrokes = cycle(text[:n] for text in TYPED for n in range(1, len(text) + 1))
        found = {"Search keystroke": timed(lambda: window.search.setText(next(keystrokes)))}
        window.search.clear()
        table = window.current.table
        sorts = cycle((column, order) for order in Qt.SortOrder for column in table.shown_columns())
        found["Sort"] = timed(lambda: table.sortByColumn(*next(sorts)))
        found["Open a case"] = timed(lambda: window.open_case(random.randint(1, size)))
        found["Save"] = timed(save)
        window.go("Calendar")
        turns = cycle(
            [window.current.next_button] * 3
            + [window.current.previous_button] * 6
            + [window.current.next_button] * 3
        )
        found["Turn the month"] = timed(lambda: next(turns).click())
        found["Return to Today"] = timed(lambda: window.go("Today"))
        window.go("Charts")
        panel = window.current.panel
        panel.period.choice.set_value("Last 10 years")
        for group, charts in CHARTS.items():
            for name, make in charts.items():
                found[f"Chart: {group}, {name.lower()}"] = timed(
                    partial(panel.show_chart, make), 20
                )
        return found


def on_paper(path):
    with closing(opening.open_office(path, "Benchmark")) as desk:
        year, times = desk.today.year - 1, []
        for _ in range(3):
            began = time.perf_counter()
            packet.write(desk, date(year, 1, 1), date(year, 12, 31), path.with_suffix(".xlsx"))
            times.append(time.perf_counter() - began)
        return {"A year's board packet": f"{median(times):.2f} s"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5_000, 50_000])
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated offices in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["EROSIONDESK_HOME"] = scratch
        # As on a user's PC, both sides start from bytecode, whatever installed them.
        for folder in (sysconfig.get_path("purelib"), Path(erosiondesk.__file__).parent):
            compileall.compile_dir(folder, quiet=2)
        app, columns = application(), []
        for size in args.sizes:
            master = (args.keep or Path(scratch)) / f"{size}.erosiondesk"
            if not master.exists():
                print(f"Generating {size:,} cases…", file=sys.stderr)
                generate(master, size)
            path = Path(shutil.copy(master, Path(scratch) / f"{size}-in-use.erosiondesk"))
            opening.open_office(path, "Benchmark").close()  # A kept office may need upgrading.
            columns.append(start_up(path) | at_the_window(app, path, size) | on_paper(path))
    print("| Median / 95th percentile |", " | ".join(f"{size:,} cases" for size in args.sizes), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


main()
