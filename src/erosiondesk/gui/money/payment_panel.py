"""The panel for one payment and its split, which intake and Take a payment share."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import accumulate
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import Banner, label
from erosiondesk.law.events import ZERO
from erosiondesk.law.money.account import allocate
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import ledger
from erosiondesk.office.money.receipts import CHECK, Receipt, RepeatedPayment
from erosiondesk.problems import Problem, Refused

ESCROW = "escrow"
_CONFIRM = FieldSpec("Yes, this is not a duplicate", FieldType.FLAG)


class PaymentPanel(QWidget):
    """A payer, an amount and a method, over one field for each thing that it can pay.

    The amount is split among those in their order. The split follows it until the clerk takes over.
    """

    def __init__(self, desk: Desk, captions: Mapping[str, str], *, is_part: bool = False) -> None:
        """With `is_part`, the form around it has the date and the method, and a default payer."""
        super().__init__()
        self.fields = FieldSet()
        specs = dict(specs_of(Receipt))
        specs["receipt_number"] = specs.pop("number")
        if is_part:
            specs["payer"] = replace(specs["payer"], required=False, hint="The applicant")
            specs["amount"] = replace(specs["amount"], required=False)
            del specs["on"], specs["method"]
        for name, spec in specs.items():
            self.fields.add(
                name, spec, desk, beside=name in ("on", "check_number", "receipt_number")
            )
        self.fields.set_shown("receipt_number", desk.settings.books.numbering == "own")
        self.parts = FieldSet()
        money = {name: FieldSpec(text, FieldType.MONEY) for name, text in captions.items()}
        self.parts.add_compactly(money, short=42)
        self.parts.setVisible(bool(captions))
        self._desk, self._is_part = desk, is_part
        self.outcome = Banner()
        self._booking = Banner()
        self._confirmation = FieldSet()
        self._confirmation.add("confirmed", _CONFIRM)
        self._confirmation.set_shown("confirmed", False)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        heading = [label("Apply it to", "heading")] if captions and not is_part else []
        for part in (
            self.fields,
            *heading,
            self.parts,
            self.outcome,
            self._booking,
            self._confirmation,
        ):
            column.addWidget(part)
        self._needs: Mapping[str, Decimal] = {}
        self._usual_amount = ZERO
        self._is_filling = self._is_amount_typed = False
        self._typed_parts: set[str] = set()
        self.fields.editor("amount").changed.connect(self._follow_amount)
        for name in captions:
            self.parts.editor(name).changed.connect(partial(self._follow_part, name))

    @property
    def is_confirmed(self) -> bool:
        return bool(self._confirmation.value("confirmed"))

    @property
    def is_typed_in(self) -> bool:
        """Whether the clerk has entered anything of a payment."""
        values = self.fields.read()[0]
        is_amount_theirs = self._is_amount_typed or ESCROW in self._typed_parts
        return bool(values["check_number"] or (is_amount_theirs and values.get("amount")))

    @property
    def split(self) -> dict[str, Decimal]:
        return {name: amount or ZERO for name, amount in self.parts.read()[0].items()}

    def expect(self, needs: Mapping[str, Decimal], amount: Decimal) -> None:
        """Say what each part needs, and what the amount is until the clerk types one."""
        if (needs, amount) != (self._needs, self._usual_amount) and not self._is_filling:
            self._needs, self._usual_amount = needs, amount
            amount += self.split.get(ESCROW, ZERO) * (ESCROW in self._typed_parts)
            self._fill(self.fields, {} if self._is_amount_typed else {"amount": amount or None})
            self._allocate()

    def show_outcome(self, method: str, on: date, warning: str = "") -> None:
        """Say how the split compares with the amount. `warning` is shown if they are equal."""
        self._booking.show_text(ledger.booking_note(self._desk, on))
        self.fields.editor("check_number").setEnabled(method in (CHECK, "other", ""))
        amount = self.fields.read()[0].get("amount")
        surplus = (amount or ZERO) - sum(self.split.values())
        dollars = formatting.dollars(abs(surplus))
        if not amount or self.parts.read()[1]:
            self.outcome.show_text("" if self._is_part else "No payment is entered.", Tone.NEUTRAL)
        elif surplus < 0:
            too_much = f"The amounts applied total {dollars} more than the payment."
            self.outcome.show_text(too_much, Tone.DANGER)
        elif surplus:
            self.outcome.show_text(f"{dollars} is left over, and becomes a credit on this case.")
        else:
            equal = "The amounts applied equal the payment."
            self.outcome.show_text(warning or equal, Tone.WARNING if warning else Tone.GOOD)

    def values(self) -> dict[str, Any]:
        is_numbered = self.fields.editor("check_number").isEnabled()
        return self.fields.values() | ({} if is_numbered else {"check_number": ""})

    def ask_about(self, repeat: RepeatedPayment) -> Refused:
        """Show the box that confirms a likely duplicate, and return the refusal to put by it."""
        self._confirmation.set_shown("confirmed", True)
        return Refused(Problem(str(repeat), "confirmed"))

    def _follow_amount(self) -> None:
        if not self._is_filling:
            self._is_amount_typed = True
            self._allocate()

    def _follow_part(self, name: str) -> None:
        if self._is_filling:
            return
        self._typed_parts.add(name)
        if name == ESCROW:
            if not self._is_amount_typed:
                self._fill(self.fields, {"amount": sum(self.split.values()) or None})
            self._allocate()

    def _allocate(self) -> None:
        amount = self.fields.read()[0].get("amount") or ZERO
        amount -= sum((self.split.get(name, ZERO) for name in self._typed_parts), ZERO)
        needs = {name: need for name, need in self._needs.items() if name not in self._typed_parts}
        escrow_last = dict(sorted(needs.items(), key=lambda need: need[0] == ESCROW))
        if _comes_out_even(amount, escrow_last) and not _comes_out_even(amount, needs):
            needs = escrow_last  # As when one check pays the fees of two applications.
        parts = allocate(max(amount, ZERO), needs.values())
        self._fill(
            self.parts, {name: part or None for name, part in zip(needs, parts, strict=True)}
        )

    def _fill(self, fields: FieldSet, values: Mapping[str, object]) -> None:
        self._is_filling = True
        try:
            fields.fill(values)
        finally:
            self._is_filling = False


def _comes_out_even(amount: Decimal, needs: Mapping[str, Decimal]) -> bool:
    return amount in accumulate(needs.values())
