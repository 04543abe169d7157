"""Taking an application, and editing a case's details. Any fact may be missing."""

from datetime import date
from typing import Any
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QPushButton, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.intake.distances import offer_distances
from erosiondesk.gui.intake.parcel_lookup import OWNERS_ADDRESS, ParcelLookup
from erosiondesk.gui.money.payment_panel import ESCROW, PaymentPanel
from erosiondesk.gui.recording.event_form import what_follows
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law import events as ev
from erosiondesk.law.explain.assessment_diff import consequences_of
from erosiondesk.law.money.fees import SURETY
from erosiondesk.law.rules.applicability import facts_in_use
from erosiondesk.law.rules.facts import own_specs, site_specs, site_values, site_with
from erosiondesk.law.site import Site
from erosiondesk.office.cases import applications, cases
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.cases.related import overdue_forfeitures
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, Case, CaseDetails, Party
from erosiondesk.office.letters import outdated
from erosiondesk.office.money import fee_differences, fees, payments, schedules
from erosiondesk.office.money.receipts import CHECK, RepeatedPayment
from erosiondesk.problems import Problem, Refused
from erosiondesk.spreadsheets.values import split_list

_PARCELS = FieldSpec("Parcel numbers", hint="Separate several with commas")
#: The form's name for each of the applicant's contact fields, and its name in `Party`.
_CONTACT = {"phone": "phone", "email": "email", "mailing_address": "address"}
#: What the form can hold about a party who is not on file yet, as its role and its field.
_NEW_CONTACT_DETAILS = {name: ("applicant", field) for name, field in _CONTACT.items()} | {
    "owner_address": ("owner", "address")
}
_FEE = "fee_part"
_AREA = "disturbed_sq_ft"
_WHY_DIFFERENT = FieldSpec(
    "The earlier value",
    FieldType.CHOICE,
    "Choose one",
    choices={"mistake": "Was a mistake", "changed": "Was right, but has changed"},
)
_CHANGED_ON = FieldSpec("Changed on", FieldType.DATE, required=True)


class DetailsPanel(QWidget):
    """The fields for a case's site and people, with a third column for the form to fill."""

    site_fields: FieldSet
    facts: FieldSet
    people: FieldSet
    application_fields: FieldSet
    application_heading: QLabel
    more_button: QPushButton
    duplicate: Banner
    quote: Banner
    follows: Banner
    payment_place: QVBoxLayout

    def __init__(self, desk: Desk, site_type: str) -> None:
        super().__init__()
        load_form(self, "case_details", DetailsPanel)
        self.desk = desk
        #: The facts that it was filled with. Those that it has no field for are kept.
        self._site = Site()
        self._typed_contact: dict[str, object] = {}
        specs = specs_of(CaseDetails)
        facts = site_specs(desk.rules.pack)
        self.lookup = ParcelLookup(desk, specs["address"].hint, _PARCELS.hint)
        self.site_fields.add("address", specs["address"], editor=self.lookup.address)
        self.site_fields.add("parcels", _PARCELS, editor=self.lookup.numbers)
        self.site_fields.add_all({name: specs[name] for name in ("name", "description")})
        self.site_fields.add(_AREA, facts.pop(_AREA))
        if types := schedules.site_types(desk.settings):
            choices = {name: name for name in (*types, "Any other", site_type) if name}
            self.site_fields.add(
                "site_type",
                FieldSpec(
                    facts.pop("site_type").label, FieldType.CHOICE, "Not known", choices=choices
                ),
            )
        relevant = facts_in_use(desk.rules.pack, schedules.facts_used(desk.settings))
        facts = {name: spec for name, spec in facts.items() if name in relevant}
        # The office's own facts and those of its fees are always shown, not under More facts.
        lines = [line for schedule in desk.settings.fee_schedules for line in schedule.lines]
        fee_facts = (
            fact for line in lines if line.purpose in ("application", SURETY) for fact in line.facts
        )
        for name in dict.fromkeys([*fee_facts, *own_specs(desk.rules.pack)]):
            if name in facts:
                self.site_fields.add(name, facts.pop(name), desk)
        offer_distances(desk, self.site_fields, self.lookup.numbers)
        self.facts.add_all(facts)
        self.more_button.toggled.connect(self.facts.setVisible)
        for role, text in ROLES.items():
            self.people.add(role, FieldSpec(text, FieldType.PARTY), desk)
            if role == "applicant":
                for name, field in _CONTACT.items():
                    self.people.add(name, specs_of(Party)[field], beside=name == "email")
            if role == "owner":
                self.people.add("owner_address", OWNERS_ADDRESS)
                self.people.set_shown("owner_address", False)
        self.people.editor("applicant").changed.connect(self._show_known_applicant)
        self.application_fields.add("number", specs["number"])

    def fill(self, details: CaseDetails) -> None:
        self._site = details.site
        for fields in (self.site_fields, self.facts):
            fields.fill(site_values(details.site))
        self.site_fields.fill({name: getattr(details, name) for name in specs_of(CaseDetails)})
        self.site_fields.fill({"parcels": ", ".join(details.parcels)})
        self.people.fill({role: party.identity for role, party in details.parties.items()})
        self.application_fields.fill(details)
        for name, (role, field) in _NEW_CONTACT_DETAILS.items():
            party, editor = details.parties.get(role), self.people.editor(name)
            if party and not party.id and editor.isEnabled():
                editor.set_value(getattr(party, field))

    def details(self) -> CaseDetails:
        """The details as entered. A value that cannot be parsed counts as missing."""
        values: dict[str, Any] = {}
        for fields in (self.site_fields, self.facts, self.people, self.application_fields):
            values |= fields.read()[0]
        people = {role: Party.named(values[role]) for role in ROLES}
        contact = {field: values[name] for name, field in _CONTACT.items()}
        people["applicant"] = Party.named(values["applicant"], **contact)
        people["owner"] = Party.named(values["owner"], address=values["owner_address"])
        return CaseDetails(
            **{name: values[name] for name in specs_of(CaseDetails)},
            parcels=split_list(values["parcels"]),
            site=site_with(self._site, self.desk.rules.pack, values),
            parties=people,
        )

    def _show_known_applicant(self) -> None:
        """Show what is on file for the applicant. What is blank on file can be filled in here."""
        name = self.people.value("applicant")
        known = (parties.find(self.desk, name) if name else None) or Party("")
        for field_name, field in _CONTACT.items():
            editor = self.people.editor(field_name)
            on_file = getattr(known, field)
            if editor.isEnabled():  # A name on file may be only the start of the one being typed.
                self._typed_contact[field_name] = editor.value()
            if on_file or not editor.isEnabled():
                editor.set_value(on_file or self._typed_contact.get(field_name, ""))
            editor.setEnabled(not on_file)
            editor.setToolTip(
                "To change it, press the button in the name's box." if on_file else ""
            )


class _DetailsFormBase(FormDialog):
    """The base of the forms that hold a `DetailsPanel`."""

    def __init__(
        self, parent: QWidget, desk: Desk, heading: str, intro: str, verb: str, site_type: str = ""
    ) -> None:
        super().__init__(parent, heading, intro, verb, width=1060)
        self.desk = desk
        self.panel = DetailsPanel(desk, site_type)
        self.body.addWidget(self.panel)

    def check_fields(self) -> None:
        """Validate, first expanding More facts if a field there has a problem."""
        if self.panel.facts.read()[1]:
            self.panel.more_button.setChecked(True)
        super().check_fields()


class IntakeForm(_DetailsFormBase):
    """The form for a new application. It shows the fee, likely duplicates and deadlines."""

    help_topic = HelpTopic.APPLICATIONS

    #: The id of the new case.
    taken = Signal(int)

    def __init__(self, parent: QWidget, desk: Desk, known: CaseDetails | None = None) -> None:
        intro = "Enter what you have. Anything missing can be added later."
        super().__init__(parent, desk, "New application", intro, "Take the application")
        self._token = uuid4().hex
        for name, spec in specs_of(Application).items():
            self.panel.application_fields.add(name, spec, desk, beside=name in ("on", "amount"))
        self.panel.application_fields.fill(Application(desk.today))
        captions = {_FEE: "Application fee", ESCROW: payments.ESCROW}
        takes_cash = ev.CASH in desk.rules.pack.surety_types
        self.payment = PaymentPanel(desk, captions, is_part=True)
        self.payment.parts.editor(_FEE).setEnabled(False)
        self.payment.parts.setVisible(takes_cash)
        self.panel.payment_place.addWidget(self.payment)
        self._was_typed_in = self._has_a_fee = False
        self.panel.people.set_shown("owner_address", True)
        self.add_print_button("Take it and print…")
        if known:
            self.panel.fill(known)
            self.note_edit()
        people = self.panel.people
        self.panel.lookup.fill_in(people.editor("owner"), people.editor("owner_address"))

    def follow_input(self) -> None:
        panel = self.panel
        details = panel.details()
        self._follow_payment()
        duplicate = []
        if matches := cases.likely_duplicates(self.desk, details):
            duplicate.append("This may be a duplicate. On the same site:")
            for case in matches[:3]:
                status = case.assessment.result.summary_on(self.desk.today).status
                duplicate.append(f"•  {case.title} ({status.label.lower()})")
        overdue = list(map(str, overdue_forfeitures(self.desk, details)))
        panel.duplicate.show_text(
            "\n".join(overdue + duplicate), Tone.DANGER if overdue else Tone.WARNING
        )
        values, problems = panel.application_fields.read()
        if problems:
            panel.follows.show_text("")
            return
        application = self._application(values)
        self._show_fee(details, application)
        number = cases.next_number(self.desk, application.on)
        panel.application_fields.editor("number").setProperty("placeholderText", number or "")
        if application.missing:
            text = (
                f"The application is incomplete without {formatting.listed(application.missing)}. "
                "No clock starts yet."
            )
            panel.follows.show_text(text, Tone.NEUTRAL)
        else:
            consequences = cases.preview(self.desk, details, [application.event])
            new = [consequence for consequence in consequences if not consequence.before]
            panel.follows.show_text(*what_follows(new))

    def room_to_grow(self) -> int:
        return self.screen().availableSize().height()  # Its notices come and go as one types.

    def save(self) -> None:
        application = self._application(self.panel.application_fields.values())
        if self.payment.is_typed_in and self.payment.isVisibleTo(self):
            if not application.is_paid:
                raise Refused(Problem("Say how it was paid, or clear the payment below.", "fee"))
            if not self._has_a_fee:
                raise Refused(Problem("There is no fee yet for this payment to go to.", "fee"))
        if application.is_paid and self._has_a_fee:
            paid = self.payment.values()
            escrow = self.payment.split[ESCROW]
            more = {"total": paid.pop("amount"), "is_confirmed": self.payment.is_confirmed}
            application = replace(application, escrow=escrow, **more, **paid)
        try:
            case_id = applications.take(self.desk, self.panel.details(), application, self._token)
        except RepeatedPayment as repeat:
            raise self.payment.ask_about(repeat) from repeat
        self.accept()
        self.taken.emit(case_id)

    def _follow_payment(self) -> None:
        """Typing a payment says that the fee is paid. The clerk changes the method if need be."""
        fields, was = self.panel.application_fields, self._was_typed_in
        self._was_typed_in = self.payment.is_typed_in
        if self._was_typed_in and not was and fields.value("fee") == "unpaid":
            fields.fill({"fee": CHECK})

    def _show_fee(self, details: CaseDetails, application: Application) -> None:
        quote = fees.quote(self.desk.settings, "application", details.site, application.on)
        surety = fees.quote(self.desk.settings, SURETY, details.site, application.on).total
        text = str(quote)
        if not self.desk.rules.surety_is_mandatory(details.site, application.on):
            surety = None
        if surety:
            amount = formatting.dollars(surety)
            text += f"\nA surety of {amount} is required before the permit is issued."
        self.panel.quote.show_text(text, Tone.NEUTRAL if quote.total is None else Tone.GOOD)
        fee = quote.total or (quote.is_open and application.amount) or ev.ZERO
        escrow = surety if ev.CASH in self.desk.rules.pack.surety_types else None
        is_waived = application.fee == "waived"
        self._has_a_fee = bool(fee)
        self.payment.setVisible(not is_waived)
        self.payment.expect({_FEE: fee, ESCROW: escrow or ev.ZERO}, fee * application.is_paid)
        self.payment.show_outcome(application.fee * application.is_paid, application.on)
        for name, shown in {
            "amount": quote.is_open,
            "reason": is_waived,
            "authority": is_waived,
        }.items():
            self.panel.application_fields.set_shown(name, shown)

    def _application(self, values: dict[str, Any]) -> Application:
        return Application(**{name: values[name] for name in specs_of(Application)})


class DetailsForm(_DetailsFormBase):
    """The form that edits an existing case's details, with a preview of the consequences."""

    help_topic = HelpTopic.APPLICATIONS

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        super().__init__(parent, desk, "Edit details", case.title, "Save", case.site.site_type)
        self.case = case
        self.panel.application_heading.setText("The permit")
        self.panel.fill(replace(case.details, site=case.site))
        self.why = self.panel.application_fields
        self.why.add("why", _WHY_DIFFERENT)
        self.why.add("changed_on", _CHANGED_ON, desk)
        self.why.fill({"changed_on": desk.today})
        if case.parties.get("owner") != case.details.parties.get("owner"):
            transfer = (
                "“Owner” here is the original owner. "
                f"The land has since been transferred to {case.name_of('owner')}."
            )
            self.panel.duplicate.show_text(transfer, Tone.NEUTRAL)

    def follow_input(self) -> None:
        details = self.panel.details()
        # Filling in a fact that was not known needs no question.
        was = (
            self.case.site.value_of(x.name)
            for x in ev.ChangedFact.between(self.case.site, details.site)
        )
        self.why.set_shown("why", any(value not in (None, "") for value in was))
        self.why.set_shown("changed_on", self._has_changed)
        edited = cases.as_edited(self.case, details, self._changed_on)
        consequences = consequences_of(self.case.assessment, edited.assessment, self.desk.today)
        text, tone = what_follows(consequences)
        fee = " ".join(map(str, fee_differences.of_case(self.desk.settings, edited)))
        self.panel.follows.show_text(
            "\n".join(
                [text, *filter(None, [fee]), *outdated.affected(self.desk, self.case, edited)]
            ).strip(),
            tone,
        )

    def save(self) -> None:
        if self.why.is_shown("why") and not self.why.values()["why"]:
            raise Refused(Problem("Say whether it was a mistake or has changed.", "why"))
        try:
            cases.edit(self.desk, self.case, self.panel.details(), self._changed_on)
        except Refused as refusal:
            fields = {"on": "changed_on"}
            problems = (replace(p, field=fields.get(p.field, p.field)) for p in refusal.problems)
            raise Refused(*problems) from refusal
        self.accept()

    @property
    def _has_changed(self) -> bool:
        return self.why.is_shown("why") and self.why.read()[0]["why"] == "changed"

    @property
    def _changed_on(self) -> date | None:
        return self.why.read()[0].get("changed_on") if self._has_changed else None
