"""Run as a script: starts a window, and prints its memory in bytes as soon as it has painted.

With no argument it is the baseline, a bare Qt window that imports SQLAlchemy's ORM. With an
office's file, or `demo`, it is ErosionDesk, started by its own command.
"""

import os
import sys


def report():
    print(flush=True)
    import psutil

    print(psutil.Process().memory_info().rss, flush=True)
    os._exit(0)


def report_first_paint():
    """Report when a main window has been painted."""
    from PySide6.QtCore import QEvent, QObject, QTimer
    from PySide6.QtWidgets import QApplication, QMainWindow

    class FirstPaint(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                QTimer.singleShot(0, report)
            return False

    def watch(window, show=QMainWindow.show):
        window.installEventFilter(FirstPaint(QApplication.instance()))
        show(window)

    QMainWindow.show = watch


def bare_window():
    import sqlalchemy.orm  # noqa: F401
    from PySide6.QtWidgets import QApplication, QMainWindow

    report_first_paint()
    app = QApplication([])
    window = QMainWindow()
    window.resize(1366, 728)
    window.show()
    app.exec()


def erosiondesk():
    """Qt is not imported here, so that the program loads it when and how it always does."""
    from erosiondesk.cli.main import main
    from erosiondesk.gui.shell import display

    def require_qt(require=display.require_qt, **options):
        require(**options)
        report_first_paint()

    display.require_qt = require_qt
    main(sys.argv[1:])


if __name__ == "__main__":
    erosiondesk() if sys.argv[1:] else bare_window()
