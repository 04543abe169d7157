"""The Refunds tab."""

from datetime import timedelta

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money import refund_forms
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import refunds
from erosiondesk.office.money.refunds import CaseRefund

_PAID_DAYS = 60
_SECTIONS = {
    refunds.FOR_THE_BOARD: "Waiting for the board's approval",
    refunds.APPROVED: "Approved, and to be paid",
    refunds.PAID: f"Paid in the last {_PAID_DAYS} days",
}
_EMPTY = "No refund is waiting. Request one, or release cash escrow, on a case's Money tab."


class RefundsTab(QWidget):
    """Every case's refunds, by how far along they are."""

    help_topic = HelpTopic.REFUNDS

    case_wanted = Signal(int)

    refunds: LineList
    approve_button: QPushButton
    pay_button: QPushButton
    voucher_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "refunds_tab", RefundsTab)
        self._found: list[CaseRefund] = []
        self.approve_button.clicked.connect(
            lambda: refund_forms.approve(self, self._desk, self._found)
        )
        self.pay_button.clicked.connect(self._pay)
        self.voucher_button.clicked.connect(
            lambda: refund_forms.show_voucher(self, self._desk, self._found[self.refunds.value])
        )
        self.refunds.opened.connect(lambda index: self.case_wanted.emit(self._found[index].case.id))

    def show_books(self, desk: Desk) -> None:
        self._desk = desk
        self._found = refunds.of_office(desk, desk.today, desk.today - timedelta(_PAID_DAYS))
        sections: dict[str, list[Line]] = {name: [] for name in _SECTIONS.values()}
        for index, each in enumerate(self._found):
            request = each.request
            latest = each.payment or each.refund.approval or request
            check = f"Check {each.payment.check_number}" if each.payment else ""
            line = Line(
                f"{request.description}, to {request.payee}",
                formatting.short_date(latest.on, desk.today),
                formatting.dotted(each.objection, each.case.plain_title, request.remarks, check),
                trail=formatting.dollars(request.amount),
                value=index,
            )
            sections[_SECTIONS[each.stage]].append(line)
        self.refunds.show_lines(sectioned(sections), _EMPTY, pick=True)
        stages = {each.stage for each in self._found}
        self.approve_button.setEnabled(refunds.FOR_THE_BOARD in stages)
        self.pay_button.setEnabled(refunds.APPROVED in stages)
        self.voucher_button.setEnabled(bool(stages))

    def _pay(self) -> None:
        picked = self._found[self.refunds.value or 0]
        refund_forms.pay(self, self._desk, sorted(self._found, key=lambda each: each is not picked))
