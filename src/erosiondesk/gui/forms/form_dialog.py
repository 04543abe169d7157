"""What every form does: errors beside their fields, input kept on a refusal, and one save."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QLabel,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.shortcut import help_on_f1
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import background, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import press_on_ctrl_enter, put_in_order, stops_in
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.office.core.change import Progress
from erosiondesk.problems import Refused, refuse_if_any

T = TypeVar("T")
_ASIDE_WIDTH = 300


class FormDialog(QDialog):
    """A subclass fills `body`, and overrides `save`. `start` shows the form."""

    page: QVBoxLayout
    heading: QLabel
    intro: QLabel
    scroller: QScrollArea
    columns: QVBoxLayout
    body: QVBoxLayout
    #: What follows from the input. It is beneath the body, or beside it if the screen is short.
    aside: QVBoxLayout
    message: Banner
    other_button: QPushButton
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
        self._width, self._is_changed, self._is_over = width, False, False

    def save(self) -> None:
        """Do the work and call `accept`, or raise `Refused`."""
        raise NotImplementedError

    def follow_input(self) -> None:
        """Called at the start and after every edit, for forms that show what will follow."""

    def add_fields(self) -> FieldSet:
        fields = FieldSet()
        self.body.addWidget(fields)
        return fields

    def offer_also(self, text: str, action: Callable[[], object]) -> None:
        """A second thing to do, at the other end of the row of buttons."""
        self.other_button.setText(text)
        self.other_button.clicked.connect(action)
        self.other_button.show()

    def start(self) -> None:
        for fields in self.findChildren(FieldSet):
            fields.changed.connect(self.note_edit)
        self.follow_input()
        self.resize(min(self._width, self._room().width() - 20), 120)
        self.put_in_tab_order()
        self.open()
        self.grow_to_fit()

    def note_edit(self) -> None:
        self._is_changed = True
        self.message.show_text("")
        try:
            self.follow_input()
        except Refused as refusal:  # The records cannot be read just now; typing can go on.
            self.message.show_text(str(refusal), Tone.DANGER)
        QTimer.singleShot(0, self, self.grow_to_fit)

    def check_fields(self) -> None:
        """Refuse with every field's problem at once, not one set's at a time."""
        refuse_if_any(p for fields in self._sets_in_view() for p in fields.read()[1])

    def work(self, text: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        background.in_background(self, text, work, done, self.show_refusal)

    def show_refusal(self, refusal: Refused) -> None:
        unplaced = list(refusal.problems)
        for fields in self._sets_in_view():
            unplaced = fields.show_problems(unplaced)
        self.message.show_text("\n".join(map(str, unplaced)), Tone.DANGER)
        self.grow_to_fit()
        for fields in self._sets_in_view():
            for name in fields.errors():
                fields.editor(name).setFocus()
                self.scroller.ensureWidgetVisible(fields.editor(name))
                return

    def reject(self) -> None:
        if background.is_busy(self):
            return
        if self._is_changed:
            question = "Close this form and lose what you entered?"
            messages.ask(self, question, "Close without saving", "Keep editing", self.discard)
        else:
            self.discard()

    def discard(self) -> None:
        self.done(QDialog.DialogCode.Rejected)

    def done(self, result: int, /) -> None:
        self._is_over, self._is_changed = True, False
        super().done(result)

    def _try_to_save(self) -> None:
        self.attempt(self.save)

    def attempt(self, action: Callable[[], object], *, checked: bool = True) -> None:
        if self._is_over or background.is_busy(self):
            return
        try:
            if checked:
                self.check_fields()
            action()
        except Refused as refusal:
            self.show_refusal(refusal)

    def _room(self) -> QRect:
        """The screen, or the window beneath if that spans more."""
        room, beneath = self.screen().availableGeometry(), self.parentWidget()
        return beneath.geometry() if beneath and beneath.width() > room.width() else room

    def _sets_in_view(self) -> list[FieldSet]:
        return [fields for fields in self.findChildren(FieldSet) if fields.isVisibleTo(self)]

    def put_in_tab_order(self) -> None:
        put_in_order(stops := self._stops())
        if self.focusWidget() not in stops[:-3]:
            next(stop for stop in stops if stop.isVisibleTo(self) and stop.isEnabled()).setFocus()

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        put_in_order(self._stops())  # A row may have been added since.
        return super().focusNextPrevChild(forward)

    def _stops(self) -> list[QWidget]:
        return [*stops_in(self.scroller), self.save_button, self.cancel_button, self.other_button]

    def grow_to_fit(self) -> None:
        """Grow, never shrink, so that the buttons do not jump away. The screen sets the limit."""
        limit = self._room()
        if self._height_needed() > (most := limit.height() - 50):
            self._set_aside(limit)
        height = min(self._height_needed(), most)
        grown = height - self.height()
        if grown > 0:
            self.resize(self.width(), height)
            top = min(self.y() - grown // 2, limit.bottom() - self.frameGeometry().height())
            self.move(self.x(), max(top, limit.top()))

    def _height_needed(self) -> int:
        self.page.activate()
        contents, width = self.scroller.widget(), self.scroller.viewport().width()
        whole = self.page.heightForWidth(self.width())
        around = whole - self.scroller.sizeHint().height()
        return around + max(contents.heightForWidth(width), contents.minimumSizeHint().height())

    def _set_aside(self, limit: QRect) -> None:
        beside = QVBoxLayout.Direction.LeftToRight
        fits = self.width() + _ASIDE_WIDTH <= limit.width()
        if self.aside.count() and self.columns.direction() != beside and fits:
            self.columns.setDirection(beside)
            self.columns.setStretch(0, self.width())
            self.columns.setStretch(1, _ASIDE_WIDTH + 60)
            self.body.addStretch()
            self.resize(self.width() + _ASIDE_WIDTH, self.height())
            self.move(max(self.x() - _ASIDE_WIDTH // 2, limit.left()), self.y())
