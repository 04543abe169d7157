"""What must hold on every screen and form of the demo, on the smallest screen that is supported."""

from collections import defaultdict
from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QDialog,
    QLabel,
    QPushButton,
    QTabBar,
    QWidget,
)

from erosiondesk import collector
from erosiondesk.gui.self_test import tour
from erosiondesk.gui.shell.screens import SIDEBAR
from erosiondesk.gui.shell.window import Window
from erosiondesk.gui.widgets.keyboard import stops_in
from erosiondesk.gui.widgets.labels import ElidedLabel
from erosiondesk.gui.widgets.list_table import ListTable

#: 1366x768 at 150%, less a title bar.
WIDTH, HEIGHT = 910, 470


def tab_stops(container):
    """The container's widgets in the order that Tab visits them, in one cycle of the window."""
    window = container.window()
    window.activateWindow()
    QApplication.processEvents()
    visited = []
    while window.focusNextChild() and (stop := QApplication.focusWidget()) not in visited:
        visited.append(stop)
    return [stop for stop in visited if container.isAncestorOf(stop)]


def name_of(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or (text if len(text) > 1 else "")


def too_large(front):
    if front.width() > WIDTH or front.height() > HEIGHT:
        yield front.size().toTuple()


def clipped_buttons(front):
    for button in front.findChildren(QPushButton):
        if button.isVisible() and button.width() < button.sizeHint().width():
            yield button.text()


def arrows_on_text(front):
    for button in front.findChildren(QPushButton):
        if button.menu() and button.property("role") == "link" and not button.property("drops"):
            yield button.text()


def clipped_labels(front):
    for label in front.findChildren(QLabel):
        if label.isVisible() and label.text() and not isinstance(label, ElidedLabel):
            if label.wordWrap():
                is_cut = label.heightForWidth(label.width()) > label.height()
            else:
                is_cut = label.sizeHint().width() > label.width()
            if is_cut:
                yield label.text()


def unnamed_widgets(front):
    yield from (w for w in tab_stops(front) if not (name_of(w) or isinstance(w, QTabBar)))


def wrong_tab_order(front):
    container = front.current if isinstance(front, Window) else getattr(front, "scroller", front)
    by_tab = tab_stops(container)
    positions = [list(stops_in(container)).index(stop) for stop in by_tab]
    if sum(later < earlier for earlier, later in pairwise(positions + positions[:1])) > 1:
        yield list(map(name_of, by_tab))


def tab_traps(front):
    views = (w for w in tab_stops(front) if isinstance(w, QAbstractItemView))
    yield from (name_of(view) for view in views if view.tabKeyNavigation())


def pages_that_differ(front):
    for table in front.findChildren(ListTable):
        for column in table.shown_columns() if table.isVisible() and table.total > 3 else ():
            listing = table.listing.sorted_by(column, descending=True)
            if [*listing.rows(0, 2), *listing.rows(2, 200)] != list(listing.rows())[:202]:
                yield listing.title, column


def test_every_view_fits_and_is_usable_by_keyboard(qapp, demo, tmp_path, monkeypatch):
    problems = defaultdict(list)
    inspected = []

    def inspect(name):
        with collector.paused():  # Qt's list would outlive any stray widget that is collected.
            shown = [w for w in QApplication.topLevelWidgets() if w.isVisible()]
        front = max(shown, key=lambda w: isinstance(w, QDialog), default=None)
        if front:
            inspected.append(name)
            for check in (
                too_large,
                clipped_buttons,
                arrows_on_text,
                clipped_labels,
                unnamed_widgets,
                wrong_tab_order,
                tab_traps,
                pages_that_differ,
            ):
                for problem in check(front):
                    problems[f"{check.__name__}: {problem}"].append(name)

    monkeypatch.setattr(Window, "resize", lambda window, *_: QWidget.resize(window, WIDTH, HEIGHT))
    tour.show_every_view(qapp, demo, tmp_path, None, inspect)
    assert {"today", "case-money", "form-intake"} <= set(inspected)
    if problems:
        pytest.fail("\n".join(f"{problem} in {names[:3]}" for problem, names in problems.items()))


def test_no_label_reads_its_text_as_html(clerk, demo):
    clerk.open_office(demo, 1)
    for name in SIDEBAR.values():
        clerk.press(name)
    clerk.press("New application")
    assert {w.textFormat() for w in clerk.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_every_screen_fits_a_laptop_at_150_percent(clerk, demo):
    clerk.open_office(demo, 1)
    for name in SIDEBAR.values():
        clerk.press(name)
    clerk.window.resize(910, 470)
    clerk.wait()
    minimum = clerk.window.minimumSizeHint()
    assert minimum.width() <= 910, minimum
    assert minimum.height() <= 470, minimum
