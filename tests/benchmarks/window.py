"""A real window on an office, and timing what is done in it."""

import time
from contextlib import closing, contextmanager
from statistics import median, quantiles

from PySide6.QtCore import QEvent

from erosiondesk import collector
from erosiondesk.gui.shell.application import application
from erosiondesk.gui.shell.window import Window
from erosiondesk.office import opening
from tests.benchmarks.targets import Figure


@contextmanager
def window_on(path):
    with closing(opening.open_office(path, "Benchmark")) as desk:
        with collector.paused():  # as when the program starts
            application()
            window = Window(desk)
        with closing(window):
            window.resize(1366, 728)
            window.show()
            yield window
        window.deleteLater()
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)


def until_painted(action):
    """Run the action, and return the milliseconds until the window has been painted."""
    app = application()
    began = time.perf_counter()
    action()
    for _ in range(3):  # A refresh schedules a layout, which schedules a paint.
        app.processEvents()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return 1000 * (time.perf_counter() - began)


def timed(action, repeats=100, setup=lambda: None):
    """Time the action, running `setup` before each round. The first round is a warm-up."""
    times = []
    for _ in range(repeats + 1):
        until_painted(setup)
        times.append(until_painted(action))
    return Figure(quantiles(times[1:], n=20)[-1], "ms", median(times[1:]))
