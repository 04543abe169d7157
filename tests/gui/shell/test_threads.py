"""Qt crashes if another thread is the last to let go of a part of the window."""

import threading
import time
import weakref

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QWidget

from erosiondesk.gui.shell.watcher import Watcher
from erosiondesk.gui.widgets.background import BackgroundJob
from erosiondesk.office.agenda import today


def threads_that_free(*objects):
    """A list that gains the thread on which each object is freed."""
    threads = []
    for each in objects:
        weakref.finalize(each, lambda: threads.append(threading.current_thread()))
    return threads


def delete_what_is_due():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_a_job_and_its_work_are_freed_on_the_windows_thread(qtbot):
    def work(progress):
        return "Done"

    qtbot.addWidget(window := QWidget())
    results = []
    job = BackgroundJob(window, "Working…", work, results.append, pytest.fail)
    # A busy computer can hold up the worker just after it hands over its result.
    job._ended.connect(lambda *ended: time.sleep(0.2), Qt.ConnectionType.DirectConnection)
    freed_on = threads_that_free(job, work)
    del job, work
    qtbot.waitUntil(lambda: delete_what_is_due() or len(freed_on) == 2)
    assert (results, freed_on) == (["Done"], [threading.main_thread()] * 2)


def test_a_window_closed_during_a_poll_is_freed_on_its_own_thread(
    qtbot, offices, cluster, monkeypatch
):
    may_answer = threading.Event()
    with offices.open("waterford", cluster=cluster) as desk:
        monkeypatch.setattr(today, "fingerprint", lambda desk: may_answer.wait())
        window = QWidget()
        watcher = Watcher(window, desk)
        watcher.poll()
        watcher.stop()
        window.deleteLater()
        freed_on = threads_that_free(window)
        del window, watcher
        delete_what_is_due()
        may_answer.set()
        qtbot.waitUntil(lambda: bool(freed_on))
    assert freed_on == [threading.main_thread()]
