"""The Outbox screen, and its forms for several letters at once."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.letters.letter_form import LetterForm
from erosiondesk.gui.letters.sending_form import SendingForm
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.gradual import Gradually
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters import checks, outbox
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.problems import Refused

_EMPTY = (
    "No letter is waiting. One comes here when you record something that calls for it, and before "
    "a permit or a surety expires."
)
_READY, _HELD, _PLACARDS = "Ready to mail", "Need attention first", "Placards"


class _Waiting(NamedTuple):
    draft: Draft
    as_mailed: Draft
    section: str
    line: Line

    @classmethod
    def of(cls, draft: Draft, index: int) -> "_Waiting":
        is_placard = draft.kind.layout.is_placard
        mailed = draft if draft.is_mailed or is_placard else replace(draft, delivery="mailed")
        objections = [each.text for each in checks.objections(mailed)]
        letter = draft.context
        is_dated = letter.about and not draft.kind.reminder
        day = formatting.short_date(letter.event_date, letter.on) if is_dated else ""
        line = Line(_title(draft), day, " ".join(objections), letter.case.title, value=index)
        return cls(
            draft, mailed, _HELD if objections else _PLACARDS if is_placard else _READY, line
        )


class OutboxScreen(Screen):
    """Every letter that is called for and has not been sent."""

    help_topic = HelpTopic.OUTBOX

    letters: LineList
    open_button: QPushButton
    skip_button: QPushButton
    batch_button: QPushButton

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "outbox", OutboxScreen)
        self._waiting: list[Draft] = []
        self._ready: list[Draft] = []
        self._filling = Gradually(self, self._show)
        self.letters.opened.connect(self.open_button.click)
        self.open_button.clicked.connect(lambda: LetterForm(self, self._picked).start())
        self.skip_button.clicked.connect(
            lambda: SkipForm(self, desk, self._waiting, self.letters.value).start()
        )
        self.batch_button.clicked.connect(lambda: BatchForm(self, desk, self._ready).start())
        self.setFocusProxy(self.letters)

    @property
    def _picked(self) -> Draft:
        return self._waiting[int(self.letters.value)]

    def refresh(self) -> None:
        waiting = islice(outbox.all_waiting(self.desk), outbox.MAX_LISTED)
        self._filling.start(_Waiting.of(draft, index) for index, draft in enumerate(waiting))

    def leave(self) -> None:
        self._filling.stop()

    def _show(self, found: list[_Waiting], is_all: bool) -> None:
        self._waiting = [each.draft for each in found]
        self._ready = [each.as_mailed for each in found if each.section == _READY]
        sections = {
            name: [each.line for each in found if each.section == name]
            for name in (_HELD, _READY, _PLACARDS)
        }
        count = formatting.counted(len(found), "letter")
        is_full = len(found) == outbox.MAX_LISTED or not is_all
        self.retitled.emit("Outbox", f"The first {count}" if is_full else count)
        self.letters.show_lines(sectioned(sections), _EMPTY, pick=True)
        self.open_button.setEnabled(bool(found))
        self.skip_button.setEnabled(bool(found) and is_all)
        self.batch_button.setEnabled(bool(self._ready) and is_all)


class BatchForm(SendingForm):
    """The form that mails several letters today, each with its standard wording."""

    help_topic = HelpTopic.OUTBOX

    def __init__(self, parent: QWidget, desk: Desk, ready: Sequence[Draft]) -> None:
        intro = "Each letter that is checked is dated today, and recorded as mailed."
        super().__init__(parent, desk, "Mail a batch", intro, f"Letters {desk.today}", 720)
        self._ready = ready
        self.add_output_field(self.add_fields())
        self._boxes = _add_check_boxes(self, ready, range(len(ready)))

    def letters(self) -> list[Draft]:
        return _chosen(self._ready, self._boxes)


class SkipForm(FormDialog):
    """The form that takes letters out of the Outbox."""

    help_topic = HelpTopic.OUTBOX

    def __init__(self, parent: QWidget, desk: Desk, waiting: Sequence[Draft], picked: int) -> None:
        intro = "Check each letter that need not be sent. You can still write it from its case."
        super().__init__(parent, "Not needed", intro, "Take them out", width=720)
        self._desk = desk
        self._waiting = waiting
        self.fields = self.add_fields()
        self.fields.add("reason", FieldSpec("Reason", hint="Told at the counter…"))
        self._boxes = _add_check_boxes(self, waiting, [picked])
        self.add_secondary_button("Check all", lambda: self._boxes.set_value(range(len(waiting))))

    def save(self) -> None:
        outbox.skip(self._desk, _chosen(self._waiting, self._boxes), **self.fields.values())
        self.accept()


def _title(draft: Draft) -> str:
    return f"{draft.kind.title} to {draft.addressee}" if draft.addressee else draft.kind.title


def _add_check_boxes(
    form: FormDialog, letters: Sequence[Draft], checked: Sequence[int]
) -> CheckBoxList:
    boxes = CheckBoxList()
    labels = (formatting.dotted(x.context.case.details.number, _title(x)) for x in letters)
    boxes.offer(dict(enumerate(labels)))
    boxes.set_value(checked)
    form.add_fields().add("letters", FieldSpec("Letters", FieldType.LIST), editor=boxes)
    form.body.addStretch()
    return boxes


def _chosen(letters: Sequence[Draft], boxes: CheckBoxList) -> list[Draft]:
    if chosen := [letters[index] for index in boxes.value()]:
        return chosen
    raise Refused("Check at least one letter.")
