"""The box in which a person or firm is picked, in any role."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QModelIndex, QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QLineEdit, QVBoxLayout

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.gui.forms.editors import CompoundEditor, TextEdit
from erosiondesk.gui.widgets import painting
from erosiondesk.law.parties import PartyName
from erosiondesk.office.core import keys, parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.office.people import names
from erosiondesk.problems import Refused

#: A suggestion shows more than a name. This role holds the text that it puts in the box.
_NAME = Qt.ItemDataRole.UserRole
_MOST_NAMED = 3
_TEXT_GAP = 24
_BUTTON_WIDTH = 34


class PartyEdit(TextEdit):
    """A name, with suggestions. Its value is a `PartyName` once a party has been picked."""

    def __init__(self, desk: Desk, hint: str = "") -> None:
        super().__init__(hint)
        self._desk = desk
        self._picked = ""
        self._questioned = ""
        self._remark = ""
        #: The party of each suggestion. One that has no id is a namesake who is not on file.
        self._offered: list[Party] = []
        self._lines = QStandardItemModel(self)
        completer = self.suggest_from(self._lines)
        completer.setCompletionRole(_NAME)
        completer.highlighted[QModelIndex].connect(self._pick_suggestion)  # type: ignore[index]
        completer.activated[QModelIndex].connect(self._take_suggestion)  # type: ignore[index]
        self.details = self.addAction(
            theme.icon("contact"), QLineEdit.ActionPosition.TrailingPosition
        )
        self.details.setText("Contact details")
        self.details.setToolTip("Contact details (Alt+Down)")
        self.details.setShortcut("Alt+Down")
        self.details.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.details.triggered.connect(self._edit_details)
        self.changed.connect(self._update_remark)

    @property
    def party(self) -> Party | None:
        """The party on file that the box means, if it means exactly one."""
        return parties.find(self._desk, name) if (name := self.value()) else None

    def value(self) -> str:
        typed: str = super().value()
        return self._picked if typed == self._picked else typed

    def set_value(self, value: Any) -> None:
        is_namesake = self.text() == value and self.value() is not value
        self._picked = value if isinstance(value, PartyName) else ""
        super().set_value(value)
        if is_namesake and self._picked:
            self.changed.emit()

    def question(self) -> str:
        """What to ask before the name is saved, if anything. A new name is questioned once."""
        if not (name := self.value()):
            return ""
        if len(meant := parties.named(self._desk, name)) > 1:
            return f"{len(meant)} parties are named {name}. Pick one from the list (press Down)."
        if meant or name == self._questioned or not (similar := names.similar(self._desk, name)):
            return ""
        self._questioned = name
        known = formatting.listed(dict.fromkeys(p.name for p in similar[:_MOST_NAMED]), "or")
        return (
            f"Do you mean {known}? If so, pick it from the list (press Down). "
            "If this is someone new, save again."
        )

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if (
            event.key() == Qt.Key.Key_Down
            and not event.modifiers() & Qt.KeyboardModifier.AltModifier
        ):
            self.update_suggestions(self.value())
            self.completer().complete()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        left = self.fontMetrics().horizontalAdvance(self.text()) + _TEXT_GAP
        room = QRect(left, 0, self.width() - left - _BUTTON_WIDTH, self.height())
        if self._remark and room.width() > _TEXT_GAP:
            with QPainter(self) as painter:
                muted = theme.colors().muted
                painting.line_of_text(
                    painter, room, self._remark, theme.font(12), muted, painting.RIGHT
                )

    def suggest(self, typed: str) -> None:
        self._offered = names.suggest(self._desk, typed)
        lines = [formatting.dotted(party.name, *party.reach[:1]) for party in self._offered]
        if parties.named(self._desk, typed):
            self._offered.append(Party(keys.tidy(typed)))
            lines.append("Someone else with this name…")
        self._lines.clear()
        for party, line in zip(self._offered, lines, strict=True):
            item = QStandardItem(line)
            item.setData(party.name, _NAME)
            self._lines.appendRow(item)

    def _pick_suggestion(self, index: QModelIndex) -> None:
        if index.isValid():
            self.set_value(self._offered[index.row()].identity)

    def _take_suggestion(self, index: QModelIndex) -> None:
        self._pick_suggestion(index)
        if index.isValid() and not (party := self._offered[index.row()]).id:
            self._open_form(party, is_namesake=True)

    def _edit_details(self) -> None:
        self._open_form(self.party or Party(str(self.value())))

    def _open_form(self, party: Party, *, is_namesake: bool = False) -> None:
        from erosiondesk.gui.forms.party_form import PartyForm  # Forms are built from this module.

        form = PartyForm(self, self._desk, party, is_namesake=is_namesake)
        form.saved.connect(lambda saved: self.set_value(saved.identity))
        form.start()

    def _update_remark(self) -> None:
        """Say inside the box who the name stands for, where the name alone does not."""
        self._remark = ""
        if name := self.value():
            with suppress(Refused):
                self._remark = _remark_on(self._desk, name)
        self.update()


def _remark_on(desk: Desk, name: str) -> str:
    match parties.named(desk, name):
        case []:
            return "New"
        case [party] if keys.name_key(party.name) != keys.name_key(name):
            return f"Now {party.name}"
        case [party]:
            has_namesake = len(parties.named(desk, party.name)) > 1
            return next(iter(party.reach), "") if has_namesake else ""
    return "Which one?"


class PartyList(CompoundEditor):
    """A column of names, always with one blank row to add another."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._rows: list[PartyEdit] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self._keep_a_spare_row()
        self.setFocusProxy(self._rows[0])

    def value(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for row in self._rows if (name := row.value())))

    def set_value(self, value: Any) -> None:
        given = list(value or ())
        for number in range(max(len(given), len(self._rows))):
            self._rows[number].set_value(given[number] if number < len(given) else "")

    def _keep_a_spare_row(self) -> None:
        if not self._rows or self._rows[-1].value():
            row = PartyEdit(self._desk, "Anyone else")
            row.setAccessibleName(f"Other recipient {len(self._rows) + 1}")
            row.changed.connect(self._keep_a_spare_row)
            row.changed.connect(self.changed)
            self._rows.append(row)
            self._column.addWidget(row)
