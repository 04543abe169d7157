"""The form that charges a fee."""

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import PURPOSES, STEP
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fees
from erosiondesk.office.money.ledger import AMOUNT, ON, booking_note

_MANUAL_FIELDS = {
    "amount": AMOUNT,
    "account": FieldSpec("Account code"),
    "description": fees.DESCRIPTION,
}
_ENGINEER_HINT = "Enter the engineer's invoice: its amount, and its number in the description."


class ChargeForm(FormDialog):
    """A form to charge a fee: from the schedule if it sets one, and otherwise as typed in."""

    help_topic = HelpTopic.MONEY

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        super().__init__(parent, ev.FeeCharged.action, case.title, "Charge it", width=580)
        self.desk = desk
        self.case = case
        self.fields = self.add_fields()
        purposes = {name: text for name, text in ev.CHARGE_PURPOSES.items() if name != STEP}
        self.fields.add(
            "purpose", FieldSpec("For", FieldType.CHOICE, required=True, choices=purposes)
        )
        self.fields.add("on", ON, desk, beside=True)
        self.quote = Banner()
        self.body.addWidget(self.quote)
        self.manual_fields = self.add_fields()
        for name, spec in _MANUAL_FIELDS.items():
            self.manual_fields.add(name, spec, beside=name == "account")
        self.body.addStretch()
        has_fee = case.assessment.result.summary_on(desk.today).fee
        self.fields.fill(
            {
                "on": desk.today,
                "purpose": "reinspection" if has_fee else "application",
            }
        )
        self.fields.editor("purpose").changed.connect(self._fill_defaults)
        self._fill_defaults()

    def follow_input(self) -> None:
        values = self.fields.read()[0]
        settings = self.desk.settings
        purpose = values["purpose"]
        on = values.get("on") or self.desk.today
        quote = fees.quote_for(settings, self.case, purpose, on) if purpose in PURPOSES else None
        is_quoted = bool(quote and quote.total)
        hint = _ENGINEER_HINT if purpose == "engineer" else ""
        text = f"{quote or hint}\n{booking_note(self.desk, on)}".strip()
        self.quote.show_text(text, Tone.GOOD if is_quoted else Tone.NEUTRAL)
        self.manual_fields.setHidden(is_quoted)

    def save(self) -> None:
        if self.manual_fields.isHidden():
            fees.charge(self.desk, self.case, **self.fields.values())
        else:
            fees.charge_by_hand(
                self.desk, self.case, **self.fields.values(), **self.manual_fields.values()
            )
        self.accept()

    def _fill_defaults(self) -> None:
        purpose = self.fields.read()[0]["purpose"]
        account = self.desk.settings.books.engineer_account if purpose == "engineer" else ""
        description = f"{ev.CHARGE_PURPOSES[purpose]} fee" if purpose in PURPOSES else ""
        self.manual_fields.fill({"account": account, "description": description})
