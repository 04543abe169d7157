"""The forms that request, approve and pay a refund, and its voucher."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money.money_form import MoneyForm, Values, act_on_one
from erosiondesk.gui.widgets import messages
from erosiondesk.law import events as ev
from erosiondesk.municipality import worded
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import refunds
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, ON, PAYEE, REASON
from erosiondesk.office.money.refunds import CaseRefund, Refundable
from erosiondesk.reports.treasury.voucher import voucher_pdf

_WAIVED_BY = FieldSpec(
    "Who authorized waiving the fee", hint="Leave blank if the fee is owed again"
)


def request(parent: QWidget, desk: Desk, case: Case) -> None:
    def chosen(form: MoneyForm, what: Refundable) -> None:
        form.help_topic = HelpTopic.REFUNDS
        form.fields.fill({"payee": what.payer})
        form.fields.set_shown("waived_by", what.charge is not None and not what.is_deposit)

    act_on_one(
        parent,
        desk,
        ev.RefundRequested.action,
        options=[
            (each, formatting.dotted(each.description, formatting.dollars(each.amount)))
            for each in refunds.refundable(desk, case)
        ],
        if_none="Nothing on this case is left to refund. To return cash escrow, release it.",
        specs={
            "amount": AMOUNT_OR_ALL,
            "payee": replace(PAYEE, label="Payable to"),
            "reason": REASON,
            "waived_by": _WAIVED_BY,
        },
        save=lambda what, values: refunds.request(desk, case, what, **values),
        intro=f"{case.title}\nIt goes to the board. The money stays on the books until it is paid.",
        chosen=chosen,
    )


class ApprovalForm(FormDialog):
    """The form that records the board's approval of any number of refunds."""

    help_topic = HelpTopic.REFUNDS

    def __init__(self, parent: QWidget, desk: Desk, waiting: Sequence[CaseRefund]) -> None:
        intro = "Leave checked only those that the board approved."
        super().__init__(parent, ev.RefundApproved.action, intro, "Record", width=640)
        self._desk = desk
        self._waiting = waiting
        self.fields = self.add_fields()
        self.fields.add("on", replace(ON, label="Approved on"), desk)
        self.fields.add("authority", refunds.APPROVED_BY, beside=True)
        self._chosen = CheckBoxList()
        self._chosen.offer(dict(enumerate(map(str, waiting))))
        self.fields.add("chosen", FieldSpec("Refunds", FieldType.LIST), editor=self._chosen)
        every = range(len(waiting))
        self.fields.fill(
            {"on": desk.today, "authority": worded("The village board"), "chosen": every}
        )
        self.body.addStretch()

    def save(self) -> None:
        values = self.fields.values()
        chosen = [self._waiting[index] for index in values.pop("chosen")]
        refunds.approve(self._desk, chosen, **values)
        self.accept()


def approve(parent: QWidget, desk: Desk, found: Sequence[CaseRefund]) -> None:
    if waiting := [each for each in found if not each.refund.approval]:
        ApprovalForm(parent, desk, waiting).start()
    else:
        messages.tell(parent.window(), "No refund is waiting for the board's approval.")


def pay(parent: QWidget, desk: Desk, found: Sequence[CaseRefund]) -> None:
    def save(chosen: Sequence[CaseRefund], values: Values) -> None:
        with desk.change(ev.Refunded.action):
            for each in chosen:
                refunds.pay(desk, cases.get(desk, each.case.id), each.request.order, **values)

    approved = [each for each in found if each.refund.approval and not each.payment]
    options = [([each], str(each)) for each in approved]
    for payee in dict.fromkeys(each.request.payee for each in approved):
        if len(theirs := [each for each in approved if each.request.payee == payee]) > 1:
            total = formatting.dollars(sum((each.request.amount for each in theirs), ev.ZERO))
            options.append((theirs, f"All {len(theirs)} to {payee}, in one check for {total}"))
    act_on_one(
        parent,
        desk,
        ev.Refunded.action,
        options=options,
        if_none="No approved refund is waiting to be paid. A refund is first requested, and then "
        "approved by the board.",
        specs={"check_number": refunds.CHECK_NUMBER},
        save=save,
        intro="The cash leaves the books on this date.",
    )


def show_voucher(parent: QWidget, desk: Desk, refund: CaseRefund) -> None:
    from erosiondesk.gui.printing.printers import PdfDialog

    title = f"Voucher {refund.voucher_number}"
    if refund.objection:
        messages.tell(parent, f"{title} is not printed. {refund.objection}")
    else:
        PdfDialog(parent, title, voucher_pdf(desk, refund)).open()
