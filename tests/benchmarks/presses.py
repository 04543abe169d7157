"""How many clicks and key commands the everyday jobs take."""

import pytest
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from erosiondesk.gui.shell.application import application
from tests.benchmarks.targets import Figure
from tests.gui.clerk import Clerk
from tests.gui.jobs import JOBS, presses
from tests.offices import OfficeMaker


def measure(path, size):
    application()
    qt_api.set_qt_api("pyside6")
    folder = path.with_suffix(".jobs")
    folder.mkdir()
    offices, found = OfficeMaker(folder), {}
    for name, (job, most, ordinance) in JOBS.items():
        with pytest.MonkeyPatch.context() as patch, offices.open(ordinance) as desk:
            clerk = Clerk(QtBot(None), patch)
            found[name] = Figure(presses(clerk, desk, folder, job), "presses", limit=most)
            clerk.close()
    return found
