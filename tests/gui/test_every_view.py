"""What must hold on every screen and form of the demo, on the smallest screen that is supported."""

from collections import defaultdict
from itertools import pairwise

import pytest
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

from erosiondesk.gui.shell import self_test
from erosiondesk.gui.shell.window import Window
from erosiondesk.gui.widgets.keyboard import stops_in
from erosiondesk.gui.widgets.labels import ElidedLabel

#: 1366x768 at 150%, less a title bar.
WIDTH, HEIGHT = 910, 470


def tab_stops(holder):
    """In the order that Tab visits them, going once round the window."""
    (window := holder.window()).activateWindow()
    QApplication.processEvents()
    met = []
    while window.focusNextChild() and (stop := QApplication.focusWidget()) not in met:
        met.append(stop)
    return [stop for stop in met if holder.isAncestorOf(stop)]


def name_of(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or (text if len(text) > 1 else "")


def too_large(front):
    if front.width() > WIDTH or front.height() > HEIGHT:
        yield front.size().toTuple()


def cut_short(front):
    for button in front.findChildren(QPushButton):
        if button.isVisible() and button.width() < button.sizeHint().width():
            yield button.text()


def words_cut_off(front):
    for label in front.findChildren(QLabel):
        if label.isVisible() and label.text() and not isinstance(label, ElidedLabel):
            if label.wordWrap():
                is_cut = label.heightForWidth(label.width()) > label.height()
            else:
                is_cut = label.sizeHint().width() > label.width()
            yield from [label.text()] * is_cut


def nameless(front):
    yield from (w for w in tab_stops(front) if not (name_of(w) or isinstance(w, QTabBar)))


def out_of_order(front):
    holder = front.current if isinstance(front, Window) else getattr(front, "scroller", front)
    by_tab = tab_stops(holder)
    places = [list(stops_in(holder)).index(stop) for stop in by_tab]
    if sum(later < earlier for earlier, later in pairwise(places + places[:1])) > 1:
        yield list(map(name_of, by_tab))


def traps_tab(front):
    views = (w for w in tab_stops(front) if isinstance(w, QAbstractItemView))
    yield from (name_of(view) for view in views if view.tabKeyNavigation())


def test_every_view_fits_and_can_be_worked_by_keyboard(qapp, demo, tmp_path, monkeypatch):
    faults, seen = defaultdict(list), []

    def inspect(name):
        shown = [w for w in QApplication.topLevelWidgets() if w.isVisible()]
        front = max(shown, key=lambda w: isinstance(w, QDialog), default=None)
        if front:
            seen.append(name)
            for check in (too_large, cut_short, words_cut_off, nameless, out_of_order, traps_tab):
                for fault in check(front):
                    faults[f"{check.__name__}: {fault}"].append(name)

    monkeypatch.setattr(Window, "resize", lambda window, *_: QWidget.resize(window, WIDTH, HEIGHT))
    self_test.look_at_everything(qapp, demo, tmp_path, None, inspect)
    assert {"today", "case-money", "form-intake"} <= set(seen)
    if faults:
        pytest.fail("\n".join(f"{fault} in {names[:3]}" for fault, names in faults.items()))
