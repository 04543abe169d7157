"""Tab follows the layout, whatever order the widgets were made in."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QTabWidget, QWidget


def follow_layout(holder: QWidget) -> None:
    put_in_order(list(stops_in(holder)))


def put_in_order(stops: list[QWidget]) -> None:
    for earlier, later in pairwise(stops):
        QWidget.setTabOrder(earlier, later)


def stops_in(holder: QWidget) -> Iterator[QWidget]:
    """Hidden ones too, so that the order holds when they appear."""
    for part in _parts(holder):
        if isinstance(part, QTabWidget):
            yield part.tabBar()
        elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
            continue
        yield from stops_in(part)


def _parts(holder: QWidget) -> Iterator[QWidget]:
    if isinstance(holder, QScrollArea):
        yield from filter(None, [holder.widget()])
    elif isinstance(holder, QTabWidget | QSplitter):
        yield from filter(None, map(holder.widget, range(holder.count())))
    elif layout := holder.layout():
        yield from _laid_out(layout)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from _laid_out(inner)
