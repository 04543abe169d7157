"""Working without a mouse: the order of Tab, what Enter presses, and Alt keys."""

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


def follow_layout(holder: QWidget) -> None:
    """Tab follows the layout, whatever order the widgets were made in."""
    put_in_order(list(stops_in(holder)))


def put_in_order(stops: Sequence[QWidget]) -> None:
    """Enter, too, then presses a button that has the focus, and not its form's main one."""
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
    """Each entry gets a letter of its own: the first free one that starts a word, or else any."""
    taken: set[str] = set()
    for action in menu.actions():
        text = action.text().partition("\t")[0]
        letters = [place for place, each in enumerate(text) if each.isalpha()]
        letters.sort(key=lambda place: place > 0 and text[place - 1] != " ")
        for place in [each for each in letters if text[each].lower() not in taken][:1]:
            taken.add(text[place].lower())
            action.setText(f"{action.text()[:place]}&{action.text()[place:]}")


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
        yield from _laid_out(layout, [c for c in holder.children() if isinstance(c, QWidget)])


def _laid_out(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Without `itemAt`, whose wrappers PySide keeps after Qt has deleted the items."""
    inner = (child for child in layout.children() if isinstance(child, QLayout))
    parts: dict[int, QWidget | QLayout] = {layout.indexOf(each): each for each in widgets}
    parts |= {layout.indexOf(each): each for each in inner}
    for part in (parts[place] for place in sorted(parts) if place >= 0):
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
