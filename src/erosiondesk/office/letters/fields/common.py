"""The merge fields that every letter about a case has, and those of its event's own form."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.rules.pack import SITE, Fact
from erosiondesk.law.rules.situation import Situation
from erosiondesk.municipality import worded
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import MergeField, letter_date, merge_field
from erosiondesk.office.letters.objection import Fix, Objection


@merge_field("village", "The municipality's name")
def village(letter: LetterContext) -> str:
    return letter.desk.settings.village.name


@merge_field("state", "The state")
def state(letter: LetterContext) -> str:
    return letter.desk.settings.pack.state


@merge_field("village_phone", "Our phone number, or else the name of the hall")
def village_phone(letter: LetterContext) -> str:
    return letter.desk.settings.letterhead.phone or worded("the village hall")


@merge_field("village_hall", "The name of the hall, with its address")
def village_hall(letter: LetterContext) -> str:
    address = ", ".join(letter.desk.settings.letterhead.address.splitlines())
    return ", ".join(filter(None, [worded("the village hall"), address]))


@merge_field("how_to_pay", "Who to make the check to and where to take it, as a sentence")
def how_to_pay(letter: LetterContext) -> str:
    return formatting.sentence(
        f"Make your check payable to the {village.read(letter)}, write {number.read(letter)} on "
        f"it, and mail it or bring it to {village_hall.read(letter)}"
    )


@merge_field("number", "The permit or case number")
def number(letter: LetterContext) -> str:
    return letter.case.details.number


def _has_no_location(letter: LetterContext) -> Iterator[Objection]:
    details = letter.case.details
    if not (details.address or details.parcels or details.name):
        yield Objection(
            "It does not say where: the case has no address or parcel.", Fix.EDIT_DETAILS
        )


@merge_field(
    "site",
    "The site address, or its parcel number if it has no address",
    objections=_has_no_location,
)
def site(letter: LetterContext) -> str:
    details = letter.case.details
    location = details.address
    if not location and details.parcels:
        noun = "parcels" if len(details.parcels) > 1 else "parcel"
        location = f"{noun} {formatting.listed(details.parcels)}"
    if details.name and location:
        return f"{details.name} ({location})"
    return location or details.name or f"the site of case {details.number}"


@merge_field("parcels", "The parcel numbers", fix=Fix.EDIT_DETAILS)
def parcels(letter: LetterContext) -> str:
    return ", ".join(letter.case.details.parcels)


@merge_field("applicant", "The applicant or, after a transfer, the new permittee")
def applicant(letter: LetterContext) -> str:
    return letter.case_then.permittee or "the applicant"


@merge_field("owner", "The owner", fix=Fix.EDIT_DETAILS)
def owner(letter: LetterContext) -> str:
    return letter.case_then.name_of("owner")


@merge_field("issued", "The permit's issue date")
def issued(letter: LetterContext) -> str:
    return letter_date(letter.summary.issued)


@merge_field("expires", "The permit's expiration date, with every extension")
def expires(letter: LetterContext) -> str:
    return letter_date(letter.summary.expires)


@merge_field("date", "The date of the event that the letter is about")
def event_date(letter: LetterContext) -> str:
    return letter_date(letter.about.when) if letter.about else ""


def unless_staff_notes(letter: LetterContext, text: str) -> str:
    """The first release printed what are now staff notes. That does not make its letters wrong."""
    return "" if letter.about and text.rstrip(".") == letter.about.remarks.rstrip(".") else text


@merge_field("remarks", "The remarks for the recipient", substance=unless_staff_notes)
def remarks(letter: LetterContext) -> str:
    about = letter.about
    if isinstance(about, ev.LedgerEntry):  # Only these two reasons are asked for the recipient.
        return about.remarks if about.bounced or isinstance(about, ev.SuretyDemanded) else ""
    return about.message if about else ""


#: These come from the letterhead, not from the case's record.
ABOUT_THE_VILLAGE = (village, state, village_phone, village_hall, how_to_pay)
IN_EVERY_LETTER = (*ABOUT_THE_VILLAGE, number, site, parcels, applicant, owner, issued, expires)


def from_event_form(kind: type[ev.Event]) -> list[MergeField]:
    """A merge field for each entry on that event's form that is fit to print in a sentence."""
    return [
        _form_field(name, spec)
        for name, spec in ev.own_specs(kind).items()
        if not spec.private
        and spec.field_type not in (FieldType.FLAG, FieldType.LIST, FieldType.EVENTS)
        and name not in ev.own_specs(ev.JointNotice)  # how and to whom it was served
    ]


def own_fact(fact: Fact) -> MergeField:
    def read(letter: LetterContext) -> str:
        result = letter.case.assessment.result
        latest = {step.event.kind: step.event for step in result.steps_through(letter.event_date)}
        value = Situation(
            result.site_on(letter.event_date), letter.about, letter.concerned, latest
        )(fact.id)
        return letter_date(value) if fact.type == "date" else fact.spec.format(value)

    return MergeField(
        fact.id, fact.title, read, fix=Fix.EDIT_DETAILS if fact.about == SITE else None
    )


def _form_field(name: str, spec: FieldSpec) -> MergeField:
    def value(letter: LetterContext) -> Any:
        given = letter.about.value_of(name) if letter.about else None
        return given or letter.time_to_comply if name == "comply_by" else given

    write = letter_date if spec.field_type is FieldType.DATE else spec.format
    field = MergeField(name, spec.label, lambda letter: write(value(letter)))
    return replace(field, last_day=value) if spec.upcoming else field
