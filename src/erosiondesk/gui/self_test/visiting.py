"""Going through the window with no user, for the self-test."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog, QTabWidget, QWidget

from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.shell.window import Window
from erosiondesk.gui.widgets import background, gradual, side_work

#: Each view's name and its widget, which stays on screen until the next one is requested.
Views = Iterator[tuple[str, QWidget]]


@contextmanager
def raising_slot_errors() -> Iterator[None]:
    """Raise the first error in any slot, which Qt would otherwise only print."""
    errors: list[BaseException] = []
    previous_hook = sys.excepthook
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    previous_handler = qInstallMessageHandler(_print_qt_message)
    try:
        yield
    finally:
        sys.excepthook = previous_hook
        qInstallMessageHandler(previous_handler)
    if errors:
        raise errors[0]


def wait_until_idle(app: QApplication, widget: QWidget) -> None:
    for _ in range(3):
        app.processEvents()
        while background.is_busy(widget) or gradual.is_busy(widget) or side_work.is_busy():
            time.sleep(0.002)  # A loop that never rests would starve the thread that it waits for.
            app.processEvents()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def each_tab(name: str, window: Window) -> Views:
    yield name, window
    if tabs := window.current.findChild(QTabWidget):
        for index in filter(tabs.isTabVisible, range(1, tabs.count())):
            tabs.setCurrentIndex(index)
            yield f"{name} {tabs.tabText(index).partition(' (')[0]}", window


def form_starter(
    window: Window, kind: Callable[..., FormDialog], *args: object
) -> Callable[[], None]:
    return lambda: kind(window, window.desk, *args).start()


def dialog_of(name: str, start: Callable[[], object], window: Window) -> Views:
    start()
    [dialog] = [each for each in window.findChildren(QDialog) if each.isVisible()]
    yield name, dialog
    dialog.done(0)


def _print_qt_message(kind: object, context: object, text: str) -> None:
    """Print a Qt message, except the warning that each dialog causes when there is no screen."""
    if not text.startswith("This plugin does not support"):
        print(text, file=sys.stderr)
