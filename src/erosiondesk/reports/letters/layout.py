"""The page layout of letters, permits, placards and forms."""

from collections.abc import Iterator
from typing import assert_never

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law.money.fees import FeeSchedule
from erosiondesk.municipality import worded
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters import merge
from erosiondesk.office.letters.drafts import Draft, Recipient
from erosiondesk.office.letters.fields import attachments, common
from erosiondesk.office.letters.fields.base import citation, letter_date
from erosiondesk.office.letters.kinds import FEE_SCHEDULE
from erosiondesk.office.letters.letter_kind import Enclosure, PageLayout
from erosiondesk.reports import fillable_forms
from erosiondesk.reports.letters.enclosures import attached, enclosed
from erosiondesk.reports.output.printout import (
    AddressBlock,
    Heading,
    PagePart,
    PlacardHeading,
    Printout,
    SideBySide,
    Signature,
    Text,
    facts,
    prose,
)

_POINTS = 10
_JURAT = "Subscribed and sworn to before me on ______________________"
_NOTARY = "Notary Public, State of {}\nMy commission expires ______________"


def lay_out(draft: Draft, recipient: Recipient, *, is_draft: bool = False) -> Printout:
    """One recipient's copy of a letter, in the page layout that its kind declares."""
    layout = draft.kind.layout
    letter = draft.context
    settings, wording = letter.desk.settings, list(prose(draft.text))
    if layout is PageLayout.FIELD_SHEET:
        from erosiondesk.reports.maps import location_map

        sheet = fillable_forms.field_sheet(settings, letter.case, wording)
        *body, signature = sheet.parts
        beside = location_map(letter.desk, letter.case.id, width=400)
        return replace(sheet, parts=[*body, SideBySide([signature, *beside])])
    if layout is PageLayout.PERMITTEE_FORM:
        return fillable_forms.permittee_form(settings, letter.case, letter.on, wording)
    number = letter.case.details.number
    title = draft.subject or draft.kind.title
    parts = [*_opening(draft, recipient), *wording]
    if layout is PageLayout.LETTER and draft.kind.enclosure is not Enclosure.INSPECTION_FINDINGS:
        parts += [*_signatures(draft), *enclosed(draft)]
    else:
        parts += [*enclosed(draft), *_signatures(draft)]
    if copied := formatting.listed(each.name for each in draft.recipients if each.is_copy):
        parts.append(Text(f"Copy to: {copied}", is_note=True))
    if enclosures := formatting.listed(each.what.lower() for each in draft.attachments):
        parts.append(Text(f"Attached: {enclosures}", is_note=True))
    return Printout(
        f"{title}, {number}",
        [*parts, *attached(draft)],
        formatting.dotted(number, title),
        has_letterhead=layout is not PageLayout.AFFIDAVIT,
        size=_POINTS,
        is_placard=layout.is_placard,
        is_draft=is_draft,
    )


def forms_with(draft: Draft) -> list[Printout]:
    """The fillable form that goes with the letter, if one does."""
    letter = draft.context
    if attachments.permittee_form not in draft.attachments:
        return []
    return [fillable_forms.permittee_form(letter.desk.settings, letter.case, letter.on)]


def fee_schedule_printout(settings: Settings, schedule: FeeSchedule) -> Printout:
    rule = next((each for each in settings.pack.reference if each.id in FEE_SCHEDULE.cites), None)
    fields = {
        "resolution": f"{schedule.resolution}, in force from {letter_date(schedule.since)}",
        "authority": citation(rule, settings.pack.title),
        "village": settings.village.name,
    }
    parts = [
        Heading(FEE_SCHEDULE.title, 1),
        *prose(merge.merged(FEE_SCHEDULE.wording(settings), fields)),
        fillable_forms.fee_grid(schedule.lines),
    ]
    return Printout(FEE_SCHEDULE.title, parts, schedule.citation)


def _opening(draft: Draft, recipient: Recipient) -> Iterator[PagePart]:
    """What comes before the wording."""
    layout, letter = draft.kind.layout, draft.context
    addressees = formatting.listed(each.name for each in draft.recipients if not each.is_copy)
    if layout is PageLayout.LETTER or (draft.is_mailed and not layout.is_placard):
        yield _address_block(draft, recipient, addressees)
    match layout:
        case PageLayout.LETTER:
            yield Heading(draft.subject or draft.kind.title, 1)
            yield Text(formatting.dotted(*(f"{k}: {v}" for k, v in _case(draft).items() if v)))
            yield Text(f"Dear {addressees}," if addressees else "To whom it may concern,")
        case PageLayout.MEMO:
            yield Heading(draft.subject, 1)
            heading = {"To": addressees, "From": str(draft.signer), "Date": letter_date(letter.on)}
            yield facts(heading | _case(draft))
        case PageLayout.PERMIT:
            yield Heading(draft.subject, 1)
            yield facts(_permit(draft))
        case PageLayout.DOCUMENT if letter.receipt:
            yield Heading(f"{draft.subject} {letter.receipt.number}", 1)
        case PageLayout.DOCUMENT | PageLayout.AFFIDAVIT:
            yield Heading(draft.subject, 1)
            yield facts(_case(draft) | _heading(draft))
        case PageLayout.PERMIT_PLACARD | PageLayout.STOP_WORK_PLACARD:
            is_order = layout is PageLayout.STOP_WORK_PLACARD
            yield PlacardHeading("STOP WORK" if is_order else "Erosion control permit", is_order)
            yield facts(_case(draft) | _heading(draft))
        case PageLayout.FIELD_SHEET | PageLayout.PERMITTEE_FORM:
            pass
        case _:
            assert_never(layout)


def _address_block(draft: Draft, recipient: Recipient, addressees: str) -> AddressBlock:
    street, *town = recipient.address.rsplit(", ", 2)
    address = f"{street}\n{', '.join(town)}" if len(town) == 2 else recipient.address
    notes = [letter_date(draft.context.on)]
    if draft.delivery == "certified":
        is_numbered = draft.tracking and recipient is draft.recipients[0]
        notes.append(
            f"By certified mail, no. {draft.tracking}" if is_numbered else "By certified mail"
        )
    if recipient.is_copy:
        notes.append(f"Your copy of a letter to {addressees}")
    return AddressBlock(formatting.dotted(*notes), f"{recipient.name}\n{address}".strip())


def _case(draft: Draft) -> dict[str, str]:
    details = draft.context.case.details
    return {
        "Permit number" if draft.context.summary.issued else "Case number": details.number,
        "Site": ", ".join(filter(None, [details.name, details.address])),
        "Parcel": ", ".join(details.parcels),
    }


def _heading(draft: Draft) -> dict[str, str]:
    """The facts that the kind declares as its heading."""
    shown = {field.name: draft.fields[field.name] for field in draft.kind.heading}
    return {
        "Permittee": shown.get(common.applicant.name, ""),
        "The work": _the_work(draft) if common.expires.name in shown else "",
        "Issued": shown.get(common.issued.name, ""),
        "Valid through": shown.get(common.expires.name, ""),
        "Issued to": shown.get("addressed_to", ""),
        "Ordered": shown.get(common.event_date.name, ""),
    }


def _permit(draft: Draft) -> dict[str, str]:
    case, fields = draft.context.case_then, draft.fields
    parties = {party.identity: party for party in case.parties.values()}

    def with_address(name: str) -> str:
        return ", ".join(filter(None, [name, parties[name].address if name in parties else ""]))

    owner = case.name_of("owner")
    return {
        **_case(draft),
        "Permittee": with_address(case.permittee),
        "Owner": "The permittee"
        if owner == case.permittee
        else with_address(owner) or "Not on file",
        "The work": _the_work(draft),
        "Approved plan": fields["plan"],
        "Term": " through ".join(filter(None, [fields["issued"], fields["expires"]])),
        "Fee": fields["permit_fee"],
        "Surety": fields["permit_surety"],
    }


def _the_work(draft: Draft) -> str:
    """The area is the one that was approved, whatever has changed since."""
    letter = draft.context
    area = letter.case.assessment.result.site_on(letter.summary.issued or letter.on).disturbed_sq_ft
    disturbed = f"{formatting.area(area)} disturbed" if area else ""
    return formatting.dotted(letter.case.details.description, disturbed)


def _signatures(draft: Draft) -> Iterator[PagePart]:
    layout, signer = draft.kind.layout, draft.signer.signature
    for_village = Signature(worded("For the village:"), signer)
    match layout:
        case PageLayout.LETTER:
            yield Signature("Sincerely,", signer)
        case PageLayout.DOCUMENT:
            yield for_village
        case PageLayout.PERMIT:
            permittee = f"{draft.context.case_then.permittee}\nDate: ______________"
            yield SideBySide([for_village, Signature("Received by the permittee:", permittee)])
        case PageLayout.FIELD_SHEET | PageLayout.PERMITTEE_FORM:
            pass
        case PageLayout.AFFIDAVIT:
            yield from (
                Signature("", "Signature"),
                Signature(_JURAT, _NOTARY.format(draft.context.case.rules.pack.state)),
            )
        case PageLayout.MEMO | PageLayout.PERMIT_PLACARD | PageLayout.STOP_WORK_PLACARD:
            yield Signature("", signer)
        case _:
            assert_never(layout)
