"""The longest that the window is unresponsive during long jobs."""

import time
from itertools import pairwise
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog

from erosiondesk.gui.routes import ScreenId
from erosiondesk.gui.settings.forms import RulingForm
from erosiondesk.gui.widgets import background, gradual
from erosiondesk.law.rules.readings import TIME_COMPUTATION
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.cases import lists
from tests.benchmarks.importing import write_log
from tests.benchmarks.targets import Figure
from tests.benchmarks.window import until_painted, window_on

IDLE_TICKS = 10  # A step is over after this many timer ticks with no job running.


def longest_freeze(window, *steps):
    """The longest gap between timer ticks, from the first click until the screen has settled."""
    loop = QEventLoop()
    tick_times = [time.perf_counter()]
    steps = list(steps)
    idle = IDLE_TICKS

    def on_timer():
        nonlocal idle
        tick_times.append(time.perf_counter())
        idle = 0 if background.is_busy(window) or gradual.is_busy(window) else idle + 1
        if idle > IDLE_TICKS:
            idle = 0
            if steps:
                steps.pop(0)()
            else:
                loop.quit()

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(on_timer)
    timer.start()
    loop.exec()
    timer.stop()
    for dialog in dialogs(window):
        dialog.done(0)
    return Figure(1000 * max(later - earlier for earlier, later in pairwise(tick_times)), "ms")


def dialogs(window):
    return [each for each in window.findChildren(QDialog) if each.isVisible()]


def measure(path, size):
    log, out = path.with_suffix(".log.xlsx"), path.with_suffix(".out.xlsx")
    write_log(log, size)
    with (
        window_on(path) as window,
        patch.object(QFileDialog, "getOpenFileName", return_value=(str(log), "")),
        patch.object(QFileDialog, "getSaveFileName", return_value=(str(out), "")),
    ):
        desk = window.desk

        def press_save():
            for form in dialogs(window)[-1:]:
                form.save_button.click()

        until_painted(lambda: (window.open_case(1), window.go(ScreenId.PERMITS)))
        found = {
            "export": longest_freeze(window, window.export_list.trigger),
            "backup": longest_freeze(window, window.back_up.trigger),
        }
        form = RulingForm(window, desk, TIME_COMPUTATION)
        form.fields.fill({"choice": "state", "by": "The attorney", "on": desk.today})
        until_painted(form.start)
        found["rebuild"] = longest_freeze(window, press_save, press_save)
        found["import"] = longest_freeze(window, window.import_log.trigger, press_save)
        assert out.exists()
        assert backup_folder.backups_in(backup_folder.folder_of(path))
        assert desk.settings.rulings
        assert lists.permits(desk).count() == 2 * size
    return {f"Longest freeze: {work}": figure for work, figure in found.items()}
