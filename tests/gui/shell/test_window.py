"""Starting the window, the demo, unexpected errors and background jobs."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontMetrics

from erosiondesk.gui import theme
from erosiondesk.gui.shell.application import ErrorReporter
from erosiondesk.gui.shell.one_window import OneWindow
from erosiondesk.gui.widgets import painting
from erosiondesk.gui.widgets.background import BackgroundJob, in_background
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.cases import lists
from erosiondesk.office.core.derived import derived_rows
from tests.offices import apply, dump


def test_the_demo_opens_separately_and_returns_to_the_real_office(clerk, desk):
    clerk.open_office(desk)
    clerk.pick_from(clerk.window.demo_menu, "Under Grantsburg's ordinance")
    assert "Stabilize inactive disturbed ground" in clerk.text()
    clerk.window.leave_demo.trigger()
    assert clerk.window.desk.location == desk.location


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_reported_and_logged_and_loses_nothing(
    clerk, desk, home, monkeypatch
):
    clerk.open_office(desk, apply(desk))
    before = dump(desk)
    monkeypatch.setattr(sys, "excepthook", ErrorReporter())
    monkeypatch.setattr(derived_rows, "rows_of", lambda db, cases: 1 / 0)
    clerk.press("Add a note")
    clerk.fill({"Note": "Keep me"})
    clerk.press("Record")
    assert "Your records are safe" in sys.excepthook.box.text()
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    sys.excepthook.box.accept()
    assert (clerk.field("Note").value(), dump(desk)) == ("Keep me", before)


def test_a_canceled_job_is_rolled_back(clerk, desk):
    def work(progress):
        with desk.change("Slow work"):
            apply(desk)
            while True:
                progress(1, 2)

    clerk.open_office(desk)
    in_background(clerk.window, "Working…", work, pytest.fail)
    clerk.window.findChild(BackgroundJob).reject()
    clerk.wait()
    assert lists.permits(desk).count() == 0


def test_a_missing_office_leads_to_the_welcome_screen(clerk, tmp_path):
    clerk.session.start(tmp_path / "gone.erosiondesk")
    clerk.wait()
    assert "There is no office at" in clerk.text()


def test_today_is_built_without_the_replay_or_any_large_library(demo):
    script = (
        "import sys, pathlib\n"
        "from erosiondesk.gui.shell import application, session\n"
        "app, running = application.application(), session.Session()\n"
        "running.start(pathlib.Path(sys.argv[1]))\n"
        "print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, demo.location], text=True)
    loaded = set(printed.split())
    assert "erosiondesk.gui.agenda.today" in loaded
    assert not loaded & {"erosiondesk.law.replay.replay", "alembic", "numpy", "pyzipper", "typst"}
    assert not loaded & {"erosiondesk.office.core.case_loading", "tomllib", "PySide6.QtNetwork"}


def test_a_second_start_raises_the_open_window(qtbot, desk):
    requested = []
    with OneWindow() as first:
        assert first.claim(None)
        QTimer.singleShot(1500, lambda: first.listen(requested.append))  # It is slow to open.
        second = subprocess.Popen([sys.executable, "-m", "erosiondesk", str(desk.location)])
        try:
            qtbot.waitUntil(lambda: bool(requested) and second.poll() is not None, timeout=30_000)
        finally:
            second.kill()
    assert (requested, second.returncode) == ([desk.location], 0)


@pytest.mark.parametrize(
    ("text", "ending"),
    [("Whimsy Woods Addition Lot 14", "… Lot 14"), ("000-04-19-935-000", "…-935-000")],
)
def test_text_that_is_cut_keeps_the_number_at_its_end(qapp, text, ending):
    metrics = QFontMetrics(theme.font(13))
    assert painting.elided(text, metrics, metrics.horizontalAdvance(text) - 8).endswith(ending)


def test_a_start_after_the_window_has_closed_opens_its_own():
    for _ in range(2):
        with OneWindow() as start:
            assert start.claim(None)


def test_rows_that_are_out_of_sight_at_first_get_their_full_height(qtbot):
    lines = LineList()
    qtbot.addWidget(lines)
    lines.show_lines([Line("A title", detail="and a second line")] * 100)
    lines.show()

    def height(row):
        return lines.visualRect(lines.model().index(row)).height()

    qtbot.waitUntil(lambda: height(99) == height(0))
