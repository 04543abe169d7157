"""Run as a script: starts a window, and prints its memory in bytes as soon as it has painted.

With no argument it is the baseline, a bare Qt window that imports SQLAlchemy's ORM. With an
office's file, or `demo`, it is ErosionDesk, started by its own command.
"""

import os
import sys

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow


def report():
    print(flush=True)
    import psutil

    print(psutil.Process().memory_info().rss, flush=True)
    os._exit(0)


class FirstPaint(QObject):
    def eventFilter(self, watched, event):
        if (
            event.type() == QEvent.Type.Paint
            and isinstance(watched, QMainWindow)
            and (type(watched).__name__ != "Welcome")
        ):
            QTimer.singleShot(0, report)
        return False


def exec_until_painted(app, run=QApplication.exec):
    paint_filter = FirstPaint()
    window = next(w for w in app.topLevelWidgets() if w.isVisible())
    # The demo's window comes later. Watching every object would slow any other start.
    (app if sys.argv[1:] == ["demo"] else window).installEventFilter(paint_filter)
    return run()


if __name__ == "__main__":
    QApplication.exec = exec_until_painted
    if sys.argv[1:]:
        from erosiondesk.cli.main import main

        main(sys.argv[1:])
    else:
        import sqlalchemy.orm  # noqa: F401

        app = QApplication([])
        window = QMainWindow()
        window.resize(1366, 728)
        window.show()
        app.exec()
