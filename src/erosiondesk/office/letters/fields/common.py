"""The merge fields that every letter about a case has, and those of its event's own form."""

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.law import events as ev
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import MergeField, letter_date, merge_field


@merge_field("village", "The village's name")
def village(letter: LetterContext) -> str:
    return letter.desk.settings.village.name


@merge_field("village_phone", "The village's phone number, or else “the village hall”")
def village_phone(letter: LetterContext) -> str:
    return letter.desk.settings.letterhead.phone or "the village hall"


@merge_field("number", "The permit or case number")
def number(letter: LetterContext) -> str:
    return letter.case.details.number


@merge_field("site", "The site address, or its parcel number if it has no address")
def site(letter: LetterContext) -> str:
    details = letter.case.details
    location = details.address
    if not location and details.parcels:
        noun = "parcels" if len(details.parcels) > 1 else "parcel"
        location = f"{noun} {formatting.listed(details.parcels)}"
    if details.name and location:
        return f"{details.name} ({location})"
    return location or details.name or f"the site of case {details.number}"


@merge_field("parcels", "The parcel numbers")
def parcels(letter: LetterContext) -> str:
    return ", ".join(letter.case.details.parcels)


@merge_field("applicant", "The applicant or, after a transfer, the new permittee")
def applicant(letter: LetterContext) -> str:
    return letter.case.permittee or "the applicant"


@merge_field("owner", "The owner")
def owner(letter: LetterContext) -> str:
    return letter.case.name_of("owner")


@merge_field("issued", "The permit's issue date")
def issued(letter: LetterContext) -> str:
    return letter_date(letter.summary.issued)


@merge_field("expires", "The permit's expiration date, with every extension")
def expires(letter: LetterContext) -> str:
    return letter_date(letter.summary.expires)


@merge_field("date", "The date of the event that the letter is about")
def event_date(letter: LetterContext) -> str:
    return letter_date(letter.about.when) if letter.about else ""


IN_EVERY_LETTER = (village, village_phone, number, site, parcels, applicant, owner, issued, expires)
#: These come from the letterhead, not from the case's record.
ABOUT_THE_VILLAGE = (village, village_phone)


def from_event_form(kind: type[ev.Event]) -> list[MergeField]:
    """A merge field for each entry on that event's form that is fit to print in a sentence."""
    specs = dict(ev.own_specs(kind)) | {"remarks": specs_of(kind)["remarks"]}
    return [
        _form_field(name, spec)
        for name, spec in specs.items()
        if not spec.private
        and spec.field_type not in (FieldType.FLAG, FieldType.LIST, FieldType.EVENTS)
        and name not in ev.own_specs(ev.JointNotice)  # how and to whom it was served
    ]


def _form_field(name: str, spec: FieldSpec) -> MergeField:
    def read(letter: LetterContext) -> str:
        value = letter.about.value_of(name) if letter.about else None
        return letter_date(value) if spec.field_type is FieldType.DATE else spec.format(value)

    return MergeField(name, spec.label, read)
