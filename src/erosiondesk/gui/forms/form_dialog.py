"""The base of every form: it shows errors by their fields, keeps refused input and saves once."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar, runtime_checkable

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QLabel,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.party_edit import PartyEdit
from erosiondesk.gui.help.shortcut import help_on_f1
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import background, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import press_on_ctrl_enter, set_tab_order, stops_in
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.progress import Progress

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)
_ASIDE_WIDTH = 300
_BESIDE_WIDTH = 520
#: The height left free on the screen, for a title bar and a margin.
_FRAME = 50
#: The height kept for a preview, so that the buttons do not move when it appears.
_ROOM_FOR_A_PREVIEW = 200


@runtime_checkable
class PrintsLetters(Protocol):
    """A window that can print the letters for what was just recorded."""

    def print_new_letters(self) -> None: ...


def _give_back_the_keyboard(window: QWidget) -> None:
    """When a question closes together with its form, Qt leaves no window active."""
    if not QApplication.activeWindow():
        (QApplication.activeModalWidget() or window).activateWindow()


class FormDialog(QDialog):
    """The base of a form. A subclass fills `body` and overrides `save`; `start` shows it."""

    #: False for a form that holds only choices, which are no loss.
    asks_before_closing = True

    page: QVBoxLayout
    heading: QLabel
    intro: QLabel
    #: Stays above the fields, for what the user must know while filling them in.
    notice: Banner
    scroller: QScrollArea
    columns: QVBoxLayout
    body: QVBoxLayout
    #: The preview of the input's effects: beneath the body, or beside it on a short screen.
    aside: QVBoxLayout
    message: Banner
    other_button: QPushButton
    extra_button: QPushButton
    cancel_button: QPushButton
    save_button: QPushButton

    def __init__(
        self, parent: QWidget, heading: str, intro: str = "", verb: str = "Save", width: int = 540
    ) -> None:
        super().__init__(parent.window())
        load_form(self, "form", FormDialog)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(heading)
        self.heading.setText(heading)
        self.intro.setText(intro)
        self.intro.setHidden(not intro)
        self.save_button.setText(verb)
        self.save_button.clicked.connect(self._try_to_save)
        press_on_ctrl_enter(self.save_button)
        help_on_f1(self)
        self.cancel_button.clicked.connect(self.reject)
        self._width = width
        self._is_changed = False
        self._is_closed = False
        self._beside: QWidget | None = None
        #: What to go on to once it is saved.
        self._follow_up: Callable[[], object] | None = None

    def save(self) -> None:
        """Do the work and call `accept`, or raise `Refused`."""
        raise NotImplementedError

    def follow_input(self) -> None:
        """Update any preview of the input. Called at the start and after every edit."""

    def add_fields(self) -> FieldSet:
        fields = FieldSet()
        self.body.addWidget(fields)
        return fields

    def add_secondary_button(self, text: str, action: Callable[[], object]) -> None:
        """Show a button for a second action, at the other end of the row of buttons."""
        self.other_button.setText(text)
        self.other_button.clicked.connect(action)
        self.other_button.show()

    def add_extra_button(self, text: str, action: Callable[[], object]) -> None:
        """Show a button for another way to finish, beside the main one."""
        self.extra_button.setText(text)
        self.extra_button.clicked.connect(action)
        self.extra_button.show()

    def add_follow_up(self, text: str, then: Callable[[], object]) -> None:
        """Show a button that saves, as the main one does, and then goes on to something else."""

        def save_and_go_on() -> None:
            self._follow_up = then
            self.save()

        self.add_extra_button(text, lambda: self.attempt(save_and_go_on))

    def add_print_button(self, text: str) -> None:
        if isinstance(window := self.parentWidget(), PrintsLetters):
            self.add_follow_up(text, window.print_new_letters)

    def show_beside(self, widget: QWidget) -> None:
        """Share the form with something to copy from. On a narrow screen it goes above."""
        area = self._available_area()
        is_wide = area.width() >= self._width + _BESIDE_WIDTH // 2
        splitter = QSplitter(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        splitter.setHandleWidth(14)
        self.page.replaceWidget(self.scroller, splitter)
        for part in (widget, self.scroller):
            splitter.addWidget(part)
        splitter.setSizes([_BESIDE_WIDTH, self._width] if is_wide else [1, 1])
        self._width += _BESIDE_WIDTH * is_wide
        self._beside = widget
        if self.isVisible():
            self.resize(min(self._width, area.width() - 20), self.height())
            self.move(area.center().x() - self.width() // 2, self.y())
            self.grow_to_fit()

    def start(self) -> None:
        for fields in self.findChildren(FieldSet):
            fields.changed.connect(self.note_edit)
        self.follow_input()
        self._is_changed = False  # What the form filled in by itself is nothing to lose.
        self.resize(min(self._width, self._available_area().width() - 20), 120)
        self.put_in_tab_order()
        self.open()
        self.grow_to_fit(spare=self.room_to_grow())

    def room_to_grow(self) -> int:
        """How much taller than its contents the form opens."""
        has_preview = self.aside.count()
        return max(_ROOM_FOR_A_PREVIEW - self.aside.sizeHint().height(), 50) if has_preview else 0

    def note_edit(self) -> None:
        """Mark the form as changed, clear its message and update its preview."""
        self._is_changed = True
        self.message.show_text("")
        try:
            self.follow_input()
        except Refused as refusal:  # The records cannot be read just now; typing can go on.
            self.message.show_text(str(refusal), Tone.DANGER)
        QTimer.singleShot(0, self, self._grow_downward)

    def check_fields(self) -> None:
        """Raise `Refused` with the problems of all the visible field sets at once."""
        refuse_if_any(p for fields in self._visible(FieldSet) for p in fields.read()[1])
        asked = ((box.objectName(), box.question()) for box in self._visible(PartyEdit))
        refuse_if_any(Problem(question, name) for name, question in asked if question)

    def work(self, text: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Run `work` in the background, and show any refusal on this form."""
        background.in_background(self, text, work, done, self.show_refusal)

    def show_refusal(self, refusal: Refused) -> None:
        """Show each problem by its field or in the banner, and focus the first invalid field."""
        unplaced = list(refusal.problems)
        for fields in self._visible(FieldSet):
            unplaced = fields.show_problems(unplaced)
        self.message.show_text("\n".join(map(str, unplaced)), Tone.DANGER)
        self.grow_to_fit()
        for fields in self._visible(FieldSet):
            for name in fields.errors():
                fields.editor(name).setFocus()
                self.scroller.ensureWidgetVisible(fields.editor(name))
                return

    def reject(self) -> None:
        if background.is_busy(self):
            return
        if self._is_changed and self.asks_before_closing:
            question = "Close this form and lose what you entered?"
            messages.ask(self, question, "Close without saving", "Keep editing", self.discard)
        else:
            self.discard()

    def discard(self) -> None:
        self.done(QDialog.DialogCode.Rejected)

    def done(self, result: int, /) -> None:
        self._is_closed = True
        self._is_changed = False
        super().done(result)
        if parent := self.parentWidget():
            QTimer.singleShot(0, parent, partial(_give_back_the_keyboard, parent))
            if self._follow_up and result == QDialog.DialogCode.Accepted:
                QTimer.singleShot(0, parent, self._follow_up)

    def _try_to_save(self) -> None:
        if not (self._is_closed or background.is_busy(self)):
            self._follow_up = None
        self.attempt(self.save)

    def attempt(self, action: Callable[[], object], *, checked: bool = True) -> None:
        """Validate the fields if `checked`, run `action`, and show any refusal.

        It does nothing once the form has closed or while it is busy, so a double-click saves once.
        """
        if self._is_closed or background.is_busy(self):
            return
        try:
            if checked:
                self.check_fields()
            action()
        except Refused as refusal:
            self.show_refusal(refusal)

    def _available_area(self) -> QRect:
        """The screen's area, or the parent window's if that is wider."""
        screen = self.screen().availableGeometry()
        parent = self.parentWidget()
        return parent.geometry() if parent and parent.width() > screen.width() else screen

    def _visible(self, kind: type[W]) -> list[W]:
        """Its own widgets of that kind that are showing. A form opened from it has its own."""
        return [w for w in self.findChildren(kind) if w.window() is self and w.isVisibleTo(self)]

    def put_in_tab_order(self) -> None:
        """Set the tab order, and focus the first field unless a field has the focus."""
        stops = self._tab_stops()
        set_tab_order(stops)
        if self.focusWidget() not in stops[:-4]:  # The last four are the buttons.
            next(stop for stop in stops if stop.isVisibleTo(self) and stop.isEnabled()).setFocus()

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        set_tab_order(self._tab_stops())  # A row may have been added since.
        return super().focusNextPrevChild(forward)

    def _tab_stops(self) -> list[QWidget]:
        buttons = self.save_button, self.extra_button, self.cancel_button, self.other_button
        beside = stops_in(self._beside) if self._beside else ()
        return [*stops_in(self.scroller), *beside, *buttons]

    def grow_to_fit(self, spare: int = 0) -> None:
        """Grow to fit the contents, up to the screen's height.

        The form never shrinks, so that the buttons do not jump away.
        """
        limit = self._available_area()
        max_height = limit.height() - _FRAME
        if self._height_needed() + spare > max_height and not self._beside:
            self._move_aside_to_right(limit)
        height = max_height if self._beside else min(self._height_needed() + spare, max_height)
        grown = height - self.height()
        if grown > 0:
            self.resize(self.width(), height)
            # The title bar's height is not known until the form has been drawn.
            top = min(self.y() - grown // 2, limit.bottom() - height - _FRAME // 2)
            self.move(self.x(), max(top, limit.top() + _FRAME // 2))

    def _grow_downward(self) -> None:
        """No field moves while the user types. What the screen has no room for scrolls."""
        room = self._available_area().bottom() - self.geometry().bottom() - _FRAME // 2
        if (more := min(self._height_needed() - self.height(), room)) > 0:
            self.resize(self.width(), self.height() + more)

    def _height_needed(self) -> int:
        self.page.activate()
        contents = self.scroller.widget()
        width = self.scroller.viewport().width()
        whole = self.page.heightForWidth(self.width())
        around = whole - self.scroller.sizeHint().height()
        return around + max(contents.heightForWidth(width), contents.minimumSizeHint().height())

    def _move_aside_to_right(self, limit: QRect) -> None:
        beside = QVBoxLayout.Direction.LeftToRight
        fits = self.width() + _ASIDE_WIDTH <= limit.width()
        if self.aside.count() and self.columns.direction() != beside and fits:
            self.columns.setDirection(beside)
            self.columns.setStretch(0, self.width())
            self.columns.setStretch(1, _ASIDE_WIDTH + 60)
            self.body.addStretch()
            self.resize(self.width() + _ASIDE_WIDTH, self.height())
            self.move(max(self.x() - _ASIDE_WIDTH // 2, limit.left()), self.y())
