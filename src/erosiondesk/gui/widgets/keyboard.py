"""Keyboard support: tab order, which button Enter presses, and Alt keys."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QWidget,
)


def follow_layout(container: QWidget) -> None:
    """Make the tab order follow the layout, whatever order the widgets were created in."""
    set_tab_order(list(stops_in(container)))


def set_tab_order(stops: Sequence[QWidget]) -> None:
    """Set the tab order, and make Enter press the focused button instead of the default one."""
    for earlier, later in pairwise(stops):
        QWidget.setTabOrder(earlier, later)
    for stop in stops:
        if isinstance(stop, QPushButton):
            stop.setAutoDefault(True)


def press_on_ctrl_enter(button: QPushButton) -> None:
    keys = QShortcut(button)
    keys.setKeys([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
    keys.activated.connect(button.click)
    button.setToolTip("Ctrl+Enter")


def add_mnemonics(menu: QMenu) -> None:
    """Give each menu entry its own Alt key, preferring a letter that starts a word."""
    taken: set[str] = set()
    for action in menu.actions():
        text = action.text().partition("\t")[0]
        letters = [index for index, each in enumerate(text) if each.isalpha()]
        letters.sort(key=lambda index: index > 0 and text[index - 1] != " ")
        free = [index for index in letters if text[index].lower() not in taken]
        if free:
            index = free[0]
            taken.add(text[index].lower())
            action.setText(f"{action.text()[:index]}&{action.text()[index:]}")


def stops_in(container: QWidget) -> Iterator[QWidget]:
    """The tab stops in layout order. Hidden ones are included, so the order holds once shown."""
    for part in _children(container):
        if isinstance(part, QTabWidget):
            yield part.tabBar()
        elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
            continue
        yield from stops_in(part)


def _children(container: QWidget) -> Iterator[QWidget]:
    if isinstance(container, QScrollArea):
        yield from filter(None, [container.widget()])
    elif isinstance(container, QTabWidget | QSplitter):
        yield from filter(None, map(container.widget, range(container.count())))
    elif layout := container.layout():
        yield from _in_layout_order(
            layout, [c for c in container.children() if isinstance(c, QWidget)]
        )


def _in_layout_order(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Those of `widgets` that are in the layout or its sublayouts, in order.

    This avoids `itemAt`, whose wrappers PySide keeps after Qt has deleted the items.
    """
    inner = (child for child in layout.children() if isinstance(child, QLayout))
    parts: dict[int, QWidget | QLayout] = {layout.indexOf(each): each for each in widgets}
    parts |= {layout.indexOf(each): each for each in inner}
    for part in (parts[index] for index in sorted(parts) if index >= 0):
        if isinstance(part, QLayout):
            yield from _in_layout_order(part, widgets)
        else:
            yield part
