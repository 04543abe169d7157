"""The Deposits tab, and the form that makes a deposit."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law.events import ZERO
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money.ledger import REASON, booking_note
from erosiondesk.office.money.receipts import State
from erosiondesk.office.treasury import deposits
from erosiondesk.office.treasury.deposits import Deposit, Tender
from erosiondesk.reports.treasury.deposit import deposit_table, slip_pdf

#: The most payments or deposits that a list shows. A deposit can take any number.
_MAX_LISTED = 300
_MAX_CHECK_BOXES = 60


class DepositsTab(QWidget):
    """The payments that wait to go to the bank, and the deposits that have been made."""

    help_topic = HelpTopic.DEPOSITS

    case_wanted = Signal(int)

    waiting: LineList
    waiting_total: ElidedLabel
    made: LineList
    make_button: QPushButton
    slip_button: QPushButton
    export_button: QPushButton
    undo_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "deposits_tab", DepositsTab)
        self.make_button.clicked.connect(lambda: DepositForm(self, self._desk).start())
        self.slip_button.clicked.connect(lambda: show_slip(self, self._desk, self.made.value))
        self.made.opened.connect(lambda deposit: show_slip(self, self._desk, deposit))
        self.waiting.opened.connect(
            lambda tender: self.case_wanted.emit(deposits.case_of(self._desk, tender))
        )
        self.export_button.clicked.connect(self.export)
        self.undo_button.clicked.connect(self._undo)

    def show_books(self, desk: Desk) -> None:
        self._desk = desk
        waiting, made = deposits.waiting(desk), deposits.made(desk)
        lines = [
            Line(
                formatting.dotted(each.first.tender, each.first.payer),
                formatting.short_date(each.first.on, desk.today),
                formatting.dotted(", ".join(each.numbers), _if_returned(each)),
                trail=formatting.dollars(each.amount),
                value=each,
            )
            for each in waiting[:_MAX_LISTED]
        ]
        self.waiting.show_lines(lines, "Every receipt has been deposited.")
        self.waiting_total.show_text(_in_all(waiting) if waiting else "")
        lines = [
            Line(
                each.name,
                formatting.short_date(each.day, desk.today),
                each.note,
                trail=formatting.dollars(each.amount),
                value=each,
            )
            for each in made[:_MAX_LISTED]
        ]
        self.made.show_lines(lines, "No deposit has been made.", pick=True)
        self.make_button.setEnabled(bool(waiting))
        for button in (self.slip_button, self.export_button, self.undo_button):
            button.setEnabled(bool(made))

    def export(self) -> None:
        if deposit := self.made.value:
            name = f"{deposit.name}, {deposit.day}"
            files.export_table(
                self, name, lambda: deposit_table(deposits.slip(self._desk, deposit))
            )

    def _undo(self) -> None:
        deposit = self.made.value
        RecordForm(
            self,
            self._desk,
            f"Undo {deposit.name.lower()}",
            {"reason": REASON},
            lambda values: deposits.undo(self._desk, deposit, **values),
            intro=f"Its {formatting.dollars(deposit.amount)} goes back to “Not yet deposited”.",
            verb="Undo it",
        ).start()


class DepositForm(FormDialog):
    """The form that deposits the waiting payments of a range of days, less any left out."""

    help_topic = HelpTopic.DEPOSITS

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = "Leave checked only what goes to the bank in this deposit."
        super().__init__(parent, deposits.MAKE, intro, "Make the deposit", width=640)
        self._desk = desk
        self._waiting = deposits.waiting(desk)
        self._offered: set[int] = set()
        self._unchecked: set[int] = set()  # remembered while a payment is outside the dates
        self.fields = self.add_fields()
        self.fields.add("on", deposits.DEPOSITED_ON, desk)
        self.fields.add("note", deposits.NOTE, beside=True)
        self.fields.add("first", FieldSpec("Receipts from", FieldType.DATE, "The oldest"), desk)
        through = FieldSpec("Through", FieldType.DATE, "The day of the deposit")
        self.fields.add("last", through, desk, beside=True)
        self.fields.fill({"on": desk.today})
        self._total = Banner()
        self._boxes = CheckBoxList()
        self._boxes.changed.connect(self._show_total)
        for part in (self._total, self._boxes):
            self.body.addWidget(part)
        self.body.addStretch()

    def follow_input(self) -> None:
        in_range = self._in_range()
        shown = in_range if len(in_range) <= _MAX_CHECK_BOXES else {}
        self._unchecked = self._left_out()
        self._boxes.offer({index: _in_words(tender) for index, tender in shown.items()})
        self._offered = set(shown)
        self._boxes.set_value(set(shown) - self._unchecked)
        self._show_total()

    def save(self) -> None:
        values = self.fields.values()
        deposit = deposits.make(self._desk, self._chosen(), on=values["on"], note=values["note"])
        parent = self.parentWidget()
        self.accept()
        assert parent
        show_slip(parent, self._desk, deposit)

    def _in_range(self) -> dict[int, Tender]:
        values = self.fields.read()[0]
        first = values.get("first") or date.min
        last = values.get("last") or values.get("on") or date.max
        return {n: each for n, each in enumerate(self._waiting) if first <= each.first.on <= last}

    def _left_out(self) -> set[int]:
        return (self._unchecked | self._offered) - set(self._boxes.value())

    def _chosen(self) -> list[Tender]:
        left_out = self._left_out()
        return [tender for index, tender in self._in_range().items() if index not in left_out]

    def _show_total(self) -> None:
        chosen = self._chosen()
        note = booking_note(self._desk, self.fields.read()[0].get("on"))
        tone = Tone.GOOD if chosen and not note else Tone.WARNING
        self._total.show_text(f"{_in_all(chosen)}\n{note}".strip(), tone)


def show_slip(parent: QWidget, desk: Desk, deposit: Deposit) -> None:
    from erosiondesk.gui.printing.printers import PdfDialog

    PdfDialog(parent, deposit.name, slip_pdf(desk.settings, deposits.slip(desk, deposit))).open()


def _if_returned(tender: Tender) -> str:
    return "Since returned by the bank" if tender.first.state is State.RETURNED else ""


def _in_words(tender: Tender) -> str:
    first = tender.first
    day, amount = formatting.short_date(first.on), formatting.dollars(tender.amount)
    return formatting.dotted(day, first.tender, amount, first.payer, _if_returned(tender))


def _in_all(tenders: Sequence[Tender]) -> str:
    total = sum((each.amount for each in tenders), ZERO)
    return f"{formatting.dollars(total)} in {formatting.counted(len(tenders), 'payment')}"
