"""Startup time, compared with a bare Qt window and with LibreOffice Calc opening the permits."""

import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from erosiondesk.office import opening
from erosiondesk.office.cases import lists
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import table_of
from tests.benchmarks.targets import Figure

STARTS = 25
CALC_STARTS = 3
MACRO = """<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
script:language="StarBasic">Sub Main
  sheet = StarDesktop.loadComponentFromURL("{sheet}", "_blank", 0, Array())
  MkDir "{loaded}"
  sheet.close(True)
  StarDesktop.terminate()
End Sub</script:module>"""


def measure(path, size):
    runs = [(first_paint(), first_paint(path)) for _ in range(STARTS)]
    bare, ours = (median(run[side][0] for run in runs) for side in (0, 1))
    found = {
        "Start to a painted Today": Figure(ours, "s"),
        "A bare Qt window with the ORM": Figure(bare, "s"),
        "Start, against the bare window": Figure(ours / bare, "×"),
    }
    if shutil.which("soffice"):
        calc = calc_opening(path)
        found["LibreOffice Calc opening the permits"] = Figure(calc, "s")
        found["Start, against LibreOffice"] = Figure(ours / calc, "×")
    return found | {"Memory then": Figure(max(run[1][1] for run in runs) / 2**20, "MiB")}


def demo(path, size):
    seconds = median(first_paint("demo")[0] for _ in range(3))
    return {"The demo, from its command to Today": Figure(seconds, "s")}


def first_paint(*office):
    """Start a window. Return the seconds until it is painted, and its memory in bytes."""
    began = time.perf_counter()
    command = [sys.executable, Path(__file__).with_name("first_paint.py"), *office]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        return time.perf_counter() - began, int(process.stdout.readline())


def calc_opening(path):
    """Seconds from launch until a macro has loaded the sheet, with an existing user profile."""
    sheet, profile, loaded = (path.with_suffix(end) for end in (".xlsx", ".profile", ".loaded"))
    with closing(opening.open_office(path, "Benchmark")) as desk:
        write_tables(table_of(lists.permits(desk)), sheet)
    calc = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    subprocess.run([*calc, "--terminate_after_init"], check=True, capture_output=True, timeout=120)
    macro = MACRO.format(sheet=sheet.as_uri(), loaded=loaded.as_uri())
    (profile / "user/basic/Standard/Module1.xba").write_text(macro, encoding="utf-8")
    times = []
    for _ in range(CALC_STARTS + 1):
        began = time.time()
        command = [*calc, "macro:///Standard.Module1.Main"]
        subprocess.run(command, check=True, capture_output=True, timeout=120)
        times.append(loaded.stat().st_mtime - began)
        loaded.rmdir()
    return median(times[1:])
