"""Showing and panning a 24×36 in sheet. Each kind runs in a process of its own, for its memory."""

import json
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from erosiondesk.gui.routes import ToReview
from erosiondesk.gui.widgets import side_work
from erosiondesk.office.cases import reviews
from erosiondesk.office.documents import documents
from tests.benchmarks.freezes import longest_freeze
from tests.benchmarks.targets import Figure
from tests.benchmarks.window import window_on
from tests.drawings import pdf, words

SHEETS = {
    "vector PDF": "vector.pdf",
    "color scan in a PDF": "color.pdf",
    "color JPEG": "color.jpg",
    "color PNG": "color.png",
    "black-and-white TIFF": "fax.tif",
}


def write_sheets(folder):
    """The drawing has 100,000 lines and 2,000 labels. Each scan is 300 dpi, with 5,000 lines."""
    random = Random(1)

    def line(width, height, length):
        x, y = random.randrange(width), random.randrange(height)
        return x, y, x + random.randrange(length), y + random.randrange(-length, length)

    lines = ("{} {} m {} {} l S ".format(*line(2592, 1728, 30)) for _ in range(100_000))
    labels = (words("812.5", *line(2592, 1728, 1)[:2]) for _ in range(2_000))
    (folder / "vector.pdf").write_bytes(pdf("".join(["0.3 w ", *lines, *labels])))
    scan = Image.new("RGB", (10_800, 7_200), "white")
    for _ in range(5_000):
        ImageDraw.Draw(scan).line(line(*scan.size, 900), random.choice(["black", "red"]), 3)
    for name in ("color.pdf", "color.jpg", "color.png"):
        scan.save(folder / name, dpi=(300, 300))
    scan.convert("1", dither=0).save(folder / "fax.tif", compression="group4", dpi=(300, 300))


def in_a_process(*arguments):
    command = [sys.executable, "-m", __name__, *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout or "0")


def measure(path, size):
    figures = {}
    with TemporaryDirectory() as folder:
        in_a_process("write", folder)
        for kind, name in SHEETS.items():
            case_id = in_a_process("attach", path, Path(folder, name))
            seconds, freeze, memory = in_a_process("view", path, case_id)
            figures[f"Show a sheet: {kind}"] = Figure(seconds, "s")
            figures[f"Longest freeze in panning: {kind}"] = Figure(freeze, "ms")
            figures[f"Most memory with a sheet: {kind}"] = Figure(memory, "MiB")
    return figures


def attach(path, sheet):
    with window_on(path) as window:
        case = reviews.queue(window.desk)[0].case
        documents.attach(window.desk, case.id, [sheet])
        document = documents.of_case(window.desk, case.id)[-1]
        current = reviews.rounds(window.desk, case)[-1]
        reviews.name_plan(window.desk, case.id, current, reviews.as_plan(document, []))
        return case.id


def view(path, case_id):
    with window_on(path) as window:
        QTest.qWait(1500)  # The window finishes starting up after a second.
        start = time.perf_counter()
        window.go(ToReview(case_id))
        canvas = window.current.plan.viewer.canvas
        while not canvas.is_drawn:
            assert not canvas.message, canvas.message
            QApplication.processEvents()
            time.sleep(0.001)
        seconds = time.perf_counter() - start
        pans = [partial(canvas.pan_by, QPointF(-90, -50))] * 12
        steps = [partial(canvas.zoom_by, 3), *pans] * 3
        freeze = longest_freeze(window, *steps)
        while side_work.is_busy():
            QApplication.processEvents()
        peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        return seconds, freeze.value, int(peak[1]) / 1024


if __name__ == "__main__":
    match sys.argv[1:]:
        case "write", folder:
            write_sheets(Path(folder))
        case "attach", office, sheet:
            print(attach(Path(office), Path(sheet)))
        case "view", office, case_id:
            print(json.dumps(view(Path(office), int(case_id))))
