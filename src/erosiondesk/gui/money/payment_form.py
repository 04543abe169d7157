"""The form that takes a payment."""

from datetime import date
from decimal import Decimal
from functools import partial
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import Banner, label
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import allocate
from erosiondesk.office.cases import applications, cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import payments, sureties
from erosiondesk.office.money.payments import Debt, Receipt
from erosiondesk.problems import Problem, Refused

_CONFIRM = FieldSpec("Yes, this is a second payment", FieldType.FLAG)


class PaymentForm(FormDialog):
    """A form to record one receipt and apply it to what is owed and to an escrow deposit."""

    help_topic = HelpTopic.CASE_ACCOUNT

    def __init__(
        self, parent: QWidget, desk: Desk, case: Case, *, for_escrow: bool = False
    ) -> None:
        super().__init__(parent, ev.FeePaid.action, case.title, "Record the payment", width=600)
        self.desk = desk
        self.case = case
        self._token = uuid4().hex
        self._debts = {f"part_{n}": debt for n, debt in enumerate(payments.debts(desk, case))}
        self.fields = self.add_fields()
        for name, spec in specs_of(Receipt).items():
            self.fields.add(name, spec, desk, beside=name in ("on", "check_number", "number"))
        self.fields.set_shown("number", desk.settings.books.numbering == "own")
        is_expected = self._debts or for_escrow
        self.body.addWidget(label("Apply it to" if is_expected else "Nothing is owed", "heading"))
        self.parts = self.add_fields()
        specs = {
            name: FieldSpec(self._caption(debt), FieldType.MONEY)
            for name, debt in self._debts.items()
        }
        needed = None
        if desk.rules.surety_is_mandatory(desk.today) or for_escrow:
            needed, _ = sureties.still_needed(desk, case)
        escrow = formatting.dotted(
            payments.ESCROW.label, f"{formatting.dollars(needed)} needed" if needed else ""
        )
        self.parts.add_compactly(
            specs | {"escrow": replace(payments.ESCROW, label=escrow)}, short=42
        )
        self.parts.set_shown("escrow", ev.CASH in desk.rules.pack.surety_types)
        self.outcome = Banner()
        self.confirmation = FieldSet()
        self._mark_complete = CheckBoxList()
        for part in (self.outcome, self._mark_complete, self.confirmation):
            self.aside.addWidget(part)
        self.aside.addStretch()
        waiting = self._cases_awaiting_fee(desk.today)
        self._mark_complete.offer(waiting)
        self._mark_complete.set_value(waiting)
        self.confirmation.add("confirmed", _CONFIRM)
        self.confirmation.set_shown("confirmed", False)
        self._fill_defaults(needed if for_escrow else None)
        for editor in (self.fields.editor("amount"), self.parts.editor("escrow")):
            editor.changed.connect(self._allocate)

    def follow_input(self) -> None:
        receipt = self.fields.read()[0]
        parts, problems = self.parts.read()
        self.fields.set_shown("check_number", receipt["method"] != "cash")
        unpaid = {d.case.id for name, d in self._debts.items() if parts.get(name) != d.amount}
        waiting = self._cases_awaiting_fee(receipt.get("on") or self.desk.today)
        self._mark_complete.offer({n: text for n, text in waiting.items() if n not in unpaid})
        if problems or not receipt.get("amount"):
            self.outcome.show_text("")
            return
        surplus = receipt["amount"] - sum(filter(None, parts.values()))
        if surplus < 0:
            self.outcome.show_text(
                f"The amounts applied total {formatting.dollars(-surplus)} more than the payment.",
                Tone.DANGER,
            )
        elif surplus:
            self.outcome.show_text(
                f"{formatting.dollars(surplus)} is left over, and becomes a credit on this case."
            )
        elif warning := self._village_work_warning(receipt.get("on") or self.desk.today, parts):
            self.outcome.show_text(warning)
        else:
            self.outcome.show_text("The amounts applied equal the payment.", Tone.GOOD)

    def save(self) -> None:
        receipt = Receipt(**self.fields.values())
        parts = self.parts.values()
        if receipt.method == "cash":
            receipt = replace(receipt, check_number="")
        allocations = [
            replace(debt, amount=parts[name] or ev.ZERO) for name, debt in self._debts.items()
        ]
        for name, debt in self._debts.items():
            if (parts[name] or 0) > debt.amount:
                raise Refused(
                    Problem(f"Only {formatting.dollars(debt.amount)} is owed on this.", name)
                )
        options = {"escrow": parts["escrow"] or ev.ZERO, **self.confirmation.values()}
        pay = partial(
            payments.take,
            self.desk,
            self.case,
            receipt,
            allocations,
            form_token=self._token,
            **options,
        )
        try:
            receipt_id = applications.complete_by_paying(
                self.desk, pay, self._mark_complete.value(), receipt.on
            )
        except payments.RepeatedPayment as repeat:
            self.confirmation.set_shown("confirmed", True)
            raise Refused(Problem(str(repeat), "confirmed")) from repeat
        saved = payments.receipts_of(self.desk, cases.get(self.desk, self.case.id)).get(receipt_id)
        parent = self.parentWidget()
        self.accept()
        if saved and not receipt.number:
            messages.tell(parent, f"The payment is recorded. Its receipt number is {saved.number}.")

    def _cases_awaiting_fee(self, on: date) -> dict[int, str]:
        """A check box label, by case id, for each application that lacks only its fee."""
        return {
            case.id: f"Mark {case.details.number} complete, and start its review"
            for case in (debt.case for debt in self._debts.values())
            if applications.lacks_only_the_fee(case, on)
        }

    def _village_work_warning(self, on: date, parts: dict[str, Decimal | None]) -> str:
        paid = sum(parts[name] or 0 for name, debt in self._debts.items() if debt.is_for_work)
        account = self.case.village_work(on)
        if paid > account.balance:
            owed = f"Only {formatting.dollars(account.balance)} was owed for the work on that date"
            return f"{owed}, so the rest would be an overpayment to refund."
        if paid > account.owed:
            return "This debt is on the tax roll, so the county must be notified of the payment."
        return ""

    def _caption(self, debt: Debt) -> str:
        other_case = "" if debt.case.id == self.case.id else debt.case.details.number
        owed = "owed today" if debt.is_for_work else "owed"
        return formatting.dotted(
            other_case, debt.description, f"{formatting.dollars(debt.amount)} {owed}"
        )

    def _fill_defaults(self, escrow: Decimal | None) -> None:
        owed_on_case = sum(
            (d.amount for d in self._debts.values() if d.case.id == self.case.id), ev.ZERO
        )
        payer = self.case.permittee
        self.fields.fill(
            {"on": self.desk.today, "payer": payer, "amount": owed_on_case + (escrow or 0) or None}
        )
        self.parts.fill({"escrow": escrow})
        self._allocate()

    def _allocate(self) -> None:
        """Apply the amount to the escrow, then to the oldest debts. The clerk can adjust it."""
        amount = self.fields.read()[0].get("amount") or ev.ZERO
        left = max(amount - (self.parts.read()[0].get("escrow") or 0), ev.ZERO)
        parts = allocate(left, (debt.amount for debt in self._debts.values()))
        self.parts.fill({name: part or None for name, part in zip(self._debts, parts, strict=True)})
