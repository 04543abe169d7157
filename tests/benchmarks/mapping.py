"""Loading and showing parcels. Each step runs in a process of its own, for its memory."""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from erosiondesk.gui.routes import ScreenId
from tests.benchmarks.freezes import longest_freeze
from tests.benchmarks.targets import Figure
from tests.benchmarks.window import window_on


def in_a_process(*arguments):
    command = [sys.executable, "-m", __name__, *map(str, arguments)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(output.splitlines()[-1])


def measure(path, size):
    with TemporaryDirectory() as folder:
        for count in (5_000, 100_000):
            in_a_process("write", Path(folder, f"{count}.shp"), count)
            seconds, memory = in_a_process(
                "load", Path(folder, f"{count}.shp"), Path(folder, f"{count}.db")
            )
        shown, freeze = in_a_process("view", Path(folder, "5000.db"))
    return {
        "Show 5,000 parcels": Figure(shown, "s"),
        "Longest freeze in panning: 5,000 parcels": Figure(freeze, "ms"),
        "Load 100,000 parcels": Figure(seconds, "s"),
        "Most memory in the import: 100,000 parcels": Figure(memory, "MiB"),
    }


def write(path, count):
    """A shapefile in Wisconsin's own system. Each parcel has 16 corners and 8 columns."""
    import numpy as np
    import pyogrio
    import shapely

    numbers = range(int(count))
    rows, columns = np.divmod(numbers, int(len(numbers) ** 0.5))
    shapes = shapely.buffer(
        shapely.points(660_000 + 50 * columns, 250_000 + 50 * rows), 25, quad_segs=4
    )
    patterns = {
        "PARCELID": "191-04-{:06}",
        "TAXPARCELI": "T-{:06}",
        "OWNERNME1": "Owner Number{}",
        "PSTLADRESS": "PO Box {}, Testing, WI 00000",
        "SITEADRESS": "{} Elm St",
        "PLACENAME": "VILLAGE OF TESTING",
        "GISACRES": "0.{}",
        "CONAME": "TESTING",
    }
    texts = [np.array([each.format(n) for n in numbers], object) for each in patterns.values()]
    about = {"geometry_type": "Polygon", "crs": "EPSG:3071"}
    pyogrio.raw.write(path, shapely.to_wkb(shapes), texts, [*patterns], **about)


def load(path, office):
    """The command runs by itself, as it would for a user."""
    import resource

    program = [sys.executable, "-m", "erosiondesk"]
    subprocess.run([*program, "init", office, "--ordinance", "waterford"], check=True)
    start = time.perf_counter()
    subprocess.run(
        [*program, "import", "map", path, "--layer", "parcels", "--db", office], check=True
    )
    return time.perf_counter() - start, resource.getrusage(
        resource.RUSAGE_CHILDREN
    ).ru_maxrss / 1024


def view(office):
    with window_on(Path(office)) as window:
        window.go(ScreenId.SITES)
        QTest.qWait(1500)  # The window finishes starting up after a second.
        start = time.perf_counter()
        window.current.tabs.setCurrentIndex(2)
        shown = window.current.map_tab.map
        while not shown.is_drawn:
            QApplication.processEvents()
            time.sleep(0.001)
        seconds = time.perf_counter() - start
        pans = [partial(shown.pan_by, QPointF(way * 20, way * 10)) for way in (1, -1) * 6]
        return seconds, longest_freeze(window, *[*pans, partial(shown.zoom_by, 2)] * 3).value


if __name__ == "__main__":
    step, *rest = sys.argv[1:]
    print(json.dumps({"write": write, "load": load, "view": view}[step](*rest)))
