"""Taking an application, and editing a case's details. Any fact may be missing."""

from typing import Any
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from erosiondesk.gui.case.event_form import what_follows
from erosiondesk.gui.case.parcel_lookup import OWNERS_ADDRESS, ParcelLookup
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.field_set import FieldSet
from erosiondesk.gui.widgets.form_dialog import FormDialog
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.intake.values import split_list
from erosiondesk.law import words
from erosiondesk.law.applicability import facts_asked
from erosiondesk.law.asks import Ask, Shape, asks_of
from erosiondesk.law.fees import SURETY
from erosiondesk.law.site import Site
from erosiondesk.office import applications, cases, parties
from erosiondesk.office.applications import Application
from erosiondesk.office.desk import Desk
from erosiondesk.office.enforcement.history import overdue_forfeitures
from erosiondesk.office.letters import sent
from erosiondesk.office.money import fees, schedules
from erosiondesk.office.records import ROLES, Case, Particulars, Party

_PARCELS = Ask("Parcel numbers", hint="Several go with commas between")
_CONTACT = {"phone": "phone", "email": "email", "mailing_address": "address"}
_AREA = "disturbed_sq_ft"
_OF_ANY_SITE = (
    "estimated_cost",
    "months",
    "site_type",
    "began_early",
    "developers_agreement",
    "no_runoff_leaves",
)


class ParticularsPanel(QWidget):
    """The site and its people, with a third column for the form to fill."""

    place: FieldSet
    facts: FieldSet
    people: FieldSet
    papers: FieldSet
    papers_heading: QLabel
    more_button: QPushButton
    duplicate: Banner
    quote: Banner
    follows: Banner

    def __init__(self, desk: Desk, site_type: str) -> None:
        super().__init__()
        load_form(self, "particulars", ParticularsPanel)
        self.desk = desk
        asks, facts = asks_of(Particulars), dict(asks_of(Site))
        self.lookup = ParcelLookup(desk, asks["address"].hint, _PARCELS.hint)
        self.place.add("address", asks["address"], editor=self.lookup.address)
        self.place.add("parcels", _PARCELS, editor=self.lookup.numbers)
        self.place.add_all({name: asks[name] for name in ("name", "description")})
        self.place.add(_AREA, facts.pop(_AREA))
        if types := schedules.site_types(desk.settings):
            choices = {name: name for name in (*types, "Any other", site_type) if name}
            self.place.add(
                "site_type",
                Ask(facts.pop("site_type").label, Shape.CHOICE, "Not known", choices=choices),
            )
        # Facts that only another ordinance asks about are left out.
        relevant = {*facts_asked(desk.rules.pack), *_OF_ANY_SITE}
        facts = {name: ask for name, ask in facts.items() if name in relevant}
        # What the fee schedule asks about is in view; the rest is a click away.
        lines = [line for schedule in desk.settings.fee_schedules for line in schedule.lines]
        for name in dict.fromkeys(
            fact for line in lines if line.purpose in ("application", SURETY) for fact in line.facts
        ):
            self.place.add(name, facts.pop(name))
        self.facts.add_all(facts)
        self.more_button.toggled.connect(self.facts.setVisible)
        for role, text in ROLES.items():
            self.people.add(role, Ask(text, Shape.PARTY), desk)
            if role == "applicant":
                for name, field in _CONTACT.items():
                    self.people.add(name, asks_of(Party)[field], beside=name == "email")
            if role == "owner":
                self.people.add("owner_address", OWNERS_ADDRESS)
                self.people.set_shown("owner_address", False)
        self.people.editor("applicant").changed.connect(self._show_known_applicant)
        self.papers.add("number", asks["number"])

    def fill(self, particulars: Particulars) -> None:
        for fields in (self.place, self.facts, self.papers):
            fields.fill(particulars.site)
        self.place.fill({name: getattr(particulars, name) for name in asks_of(Particulars)})
        self.place.fill({"parcels": ", ".join(particulars.parcels)})
        self.people.fill({role: party.name for role, party in particulars.parties.items()})
        self.papers.fill(particulars)

    def particulars(self) -> Particulars:
        """As far as it can be read: a mistyped fact counts as missing until it is mended."""
        values: dict[str, Any] = {}
        for fields in (self.place, self.facts, self.people, self.papers):
            values |= fields.read()[0]
        people = {role: Party(values[role]) for role in ROLES}
        people["applicant"] = Party(
            values["applicant"], **{f: values[n] for n, f in _CONTACT.items()}
        )
        people["owner"] = Party(values["owner"], address=values["owner_address"])
        return Particulars(
            **{name: values[name] for name in asks_of(Particulars)},
            parcels=split_list(values["parcels"]),
            site=Site(
                **{name: values[name] for name in asks_of(Site) if values.get(name) is not None}
            ),
            parties=people,
        )

    def _show_known_applicant(self) -> None:
        """A known name brings its own details, which are changed on the People screen."""
        name = self.people.editor("applicant").value()
        known = parties.find(self.desk, str(name)) if name else None
        for field_name, field in _CONTACT.items():
            editor = self.people.editor(field_name)
            if known or not editor.isEnabled():
                editor.set_value(getattr(known, field) if known else "")
            editor.setEnabled(known is None)
            editor.setProperty("placeholderText", "Add under People" if known else "")


class _ParticularsForm(FormDialog):
    def __init__(
        self, parent: QWidget, desk: Desk, heading: str, intro: str, verb: str, site_type: str = ""
    ) -> None:
        super().__init__(parent, heading, intro, verb, width=1060)
        self.desk = desk
        self.panel = ParticularsPanel(desk, site_type)
        self.body.addWidget(self.panel)

    def check_fields(self) -> None:
        if self.panel.facts.read()[1]:
            self.panel.more_button.setChecked(True)
        super().check_fields()


class IntakeForm(_ParticularsForm):
    help_topic = HelpTopic.APPLICATIONS

    taken = Signal(int)

    def __init__(self, parent: QWidget, desk: Desk, known: Particulars | None = None) -> None:
        intro = "Enter what you have. Anything missing can be added later."
        super().__init__(parent, desk, "New application", intro, "Take the application")
        self._token = uuid4().hex
        for name, ask in asks_of(Application).items():
            self.panel.papers.add(
                name, ask, desk, beside=name in ("on", "amount", "receipt_number")
            )
        self.panel.papers.fill(Application(desk.today))
        if known:
            self.panel.fill(known)
            self.note_edit()
        self.panel.lookup.fill_in(*map(self.panel.people.editor, ("owner", "owner_address")))

    def follow_input(self) -> None:
        panel, particulars = self.panel, self.panel.particulars()
        panel.people.set_shown("owner_address", bool(particulars.parties["owner"].name))
        twins = cases.likely_duplicates(self.desk, particulars)
        said = [
            f"•  {c.title} ({c.assessment.course.standing(self.desk.today).status.label.lower()})"
            for c in twins[:3]
        ]
        duplicate = ["This may be a duplicate. On the same site:", *said] if twins else []
        overdue = list(map(str, overdue_forfeitures(self.desk, particulars)))
        panel.duplicate.say(
            "\n".join(overdue + duplicate), Tone.DANGER if overdue else Tone.WARNING
        )
        values, problems = panel.papers.read()
        if problems:
            panel.follows.say("")
            return
        application = self._application(values)
        self._show_fee(particulars, application)
        number = cases.next_number(self.desk, application.on)
        panel.papers.editor("number").setProperty("placeholderText", number or "")
        if application.missing:
            text = f"Incomplete without {words.listed(application.missing)}. No clock starts yet."
            panel.follows.say(text, Tone.NEUTRAL)
        else:
            moves = cases.preview(self.desk, None, particulars, [application.event])
            panel.follows.say(*what_follows([m for m in moves if not m.before]))

    def save(self) -> None:
        application = self._application(self.panel.papers.values())
        case_id = applications.take(self.desk, self.panel.particulars(), application, self._token)
        self.accept()
        self.taken.emit(case_id)

    def _show_fee(self, particulars: Particulars, application: Application) -> None:
        quote = fees.quote(self.desk.settings, "application", particulars.site, application.on)
        surety = fees.quote(self.desk.settings, SURETY, particulars.site, application.on).total
        is_needed = surety and self.desk.rules.surety_is_mandatory(application.on)
        also = (
            f"\nA surety of {words.dollars(surety)} is needed before issue."
            if surety and is_needed
            else ""
        )
        self.panel.quote.say(f"{quote}{also}", Tone.NEUTRAL if quote.total is None else Tone.GOOD)
        is_paid, is_waived = application.fee in ("check", "cash"), application.fee == "waived"
        for name, shown in {
            "amount": quote.is_open,
            "check_number": application.fee == "check",
            "receipt_number": is_paid and self.desk.settings.books.numbering == "own",
            "reason": is_waived,
            "authority": is_waived,
        }.items():
            self.panel.papers.set_shown(name, shown)

    def _application(self, values: dict[str, Any]) -> Application:
        return Application(**{name: values[name] for name in asks_of(Application)})


class DetailsForm(_ParticularsForm):
    help_topic = HelpTopic.APPLICATIONS

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        super().__init__(
            parent, desk, "Edit details", case.title, "Save", case.particulars.site.site_type
        )
        self.case = case
        self.panel.papers_heading.setText("The permit")
        self.panel.fill(case.particulars)
        if case.parties.get("owner") != case.particulars.parties.get("owner"):
            transfer = (
                f"“Owner” here is the first owner. It has since gone to {case.name_of('owner')}."
            )
            self.panel.duplicate.say(transfer, Tone.NEUTRAL)

    def follow_input(self) -> None:
        moves = cases.preview(self.desk, self.case, self.panel.particulars())
        edited = replace(self.case, particulars=self.panel.particulars())
        text, tone = what_follows(moves)
        self.panel.follows.say(
            "\n".join([text, *sent.affected(self.desk, self.case, edited)]).strip(), tone
        )

    def save(self) -> None:
        cases.edit(self.desk, self.case, self.panel.particulars())
        self.accept()
