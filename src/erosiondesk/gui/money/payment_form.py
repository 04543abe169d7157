"""The form that takes a payment."""

from datetime import date
from functools import partial
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money.payment_panel import ESCROW, PaymentPanel
from erosiondesk.gui.widgets import messages
from erosiondesk.law import events as ev
from erosiondesk.office.cases import applications, cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import payments, receipts, sureties
from erosiondesk.office.money.payments import Debt
from erosiondesk.problems import Problem, Refused


def caption(debt: Debt, case: Case) -> str:
    """What a debt is called on a form about that case."""
    other_case = "" if debt.case.id == case.id else debt.case.details.number
    how = "needed" if debt.is_escrow else "owed today" if debt.is_for_work else "owed"
    amount = f"{formatting.dollars(debt.amount)} {how}" if debt.amount else ""
    return formatting.dotted(other_case, debt.description, amount)


def suggest_the_permittee(fields: FieldSet, name: str, case: Case) -> None:
    """Keep that field on whoever held the permit on the form's date, until another is typed."""
    suggested = case.permittee

    def follow() -> None:
        nonlocal suggested
        values = fields.read()[0]
        if (day := values.get("on")) and values.get(name) == suggested:
            suggested = case.as_of(day).permittee
            fields.fill({name: suggested})

    fields.fill({name: suggested})
    fields.editor("on").changed.connect(follow)


class PaymentForm(FormDialog):
    """A form to record one receipt and apply it to fees, village work and escrow, on any cases."""

    help_topic = HelpTopic.CASE_ACCOUNT

    def __init__(
        self, parent: QWidget, desk: Desk, case: Case, *, for_escrow: bool = False
    ) -> None:
        super().__init__(parent, ev.FeePaid.action, case.title, "Record the payment", width=600)
        self.desk = desk
        self.case = case
        self._token = uuid4().hex
        self._debts = {
            ESCROW if debt.is_escrow and debt.case.id == case.id else f"part_{n}": debt
            for n, debt in enumerate(payments.debts(desk, case))
        }
        if for_escrow and (needed := sureties.still_needed(desk, case)[0]):
            self._debts[ESCROW] = payments.escrow(case, needed)
        self.panel = PaymentPanel(desk, {n: caption(d, case) for n, d in self._debts.items()})
        self.body.addWidget(self.panel)
        self._mark_complete = CheckBoxList()
        self.aside.addWidget(self._mark_complete)
        self.aside.addStretch()
        self.add_print_button("Record and print…")
        waiting = self._cases_awaiting_fee(desk.today)
        self._mark_complete.offer(waiting)
        self._mark_complete.set_value(waiting)
        self.panel.fields.fill({"on": desk.today})
        suggest_the_permittee(self.panel.fields, "payer", case)
        self._is_for_escrow = for_escrow

    def follow_input(self) -> None:
        self._expect_from(self.panel.fields.read()[0].get("payer") or "")
        receipt = self.panel.fields.read()[0]
        on = receipt.get("on") or self.desk.today
        split = self.panel.split
        fees = ((name, debt) for name, debt in self._debts.items() if not debt.is_escrow)
        unpaid = {debt.case.id for name, debt in fees if split.get(name) != debt.amount}
        waiting = self._cases_awaiting_fee(on)
        self._mark_complete.offer({n: text for n, text in waiting.items() if n not in unpaid})
        self.panel.show_outcome(receipt["method"], on, self._village_work_warning(on))

    def save(self) -> None:
        values = self.panel.values()
        receipt = receipts.Receipt(number=values.pop("receipt_number"), **values)
        split = self.panel.split
        for name, debt in self._debts.items():
            if split[name] > debt.amount and not debt.is_escrow:
                too_much = f"Only {formatting.dollars(debt.amount)} is owed on this."
                raise Refused(Problem(too_much, name))
        toward = [replace(debt, amount=split[name]) for name, debt in self._debts.items()]
        pay = partial(
            payments.take,
            self.desk,
            self.case,
            receipt,
            toward,
            confirmed=self.panel.is_confirmed,
            form_token=self._token,
        )
        try:
            receipt_id = applications.complete_by_paying(
                self.desk, pay, self._mark_complete.value(), receipt.on
            )
        except receipts.RepeatedPayment as repeat:
            raise self.panel.ask_about(repeat) from repeat
        saved = receipts.of_case(self.desk, cases.get(self.desk, self.case.id)).get(receipt_id)
        parent = self.parentWidget()
        self.accept()
        if saved and not receipt.number:
            text = (
                f"The payment from {saved.payer} is recorded. Its receipt number is {saved.number}."
            )
            messages.mention(parent or self, text, "OK")

    def _expect_from(self, payer: str) -> None:
        """After a sale, neither seller nor buyer pays the other's fees unless the clerk says so."""
        owing = {name: debt.debtors for name, debt in self._debts.items()}
        is_a_debtor = payer == self.case.permittee or any(payer in x for x in owing.values())
        needs, usual = {}, ev.ZERO
        for name, debt in self._debts.items():
            is_anothers = is_a_debtor and payer not in owing[name] and name != ESCROW
            needs[name] = ev.ZERO if is_anothers else debt.amount
            if debt.case.id == self.case.id and (self._is_for_escrow or not debt.is_escrow):
                usual += needs[name]
        self.panel.expect(needs, usual)

    def _cases_awaiting_fee(self, on: date) -> dict[int, str]:
        """A check box label, by case id, for each application that lacks only its fee."""
        return {
            case.id: f"Mark {case.details.number} complete, and start its review"
            for case in (debt.case for debt in self._debts.values() if not debt.is_escrow)
            if applications.lacks_only_the_fee(case, on)
        }

    def _village_work_warning(self, on: date) -> str:
        for name, debt in self._debts.items():
            if debt.is_for_work and (paid := self.panel.split.get(name)):
                account = debt.case.village_work(on)
                if paid > account.balance:
                    owed = f"Only {formatting.dollars(account.balance)} was owed for the work"
                    return f"{owed} on that date, so the rest would be an overpayment to refund."
                if paid > account.owed:
                    return (
                        "This debt is on the tax roll, so the county must be notified of the "
                        "payment."
                    )
        return ""
