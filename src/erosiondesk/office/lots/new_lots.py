"""Adding many lots to a development at once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, validate
from erosiondesk.law import events as ev
from erosiondesk.law.site import Site, as_lot_of
from erosiondesk.office.cases import applications, cases, parcels, timeline
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.core import case_loading, keys, numbering
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, Case, CaseDetails, Party
from erosiondesk.office.lots import lots
from erosiondesk.problems import Problem, Refused, refuse_if_any

MOST_AT_ONCE = 200
PERMITS = {
    "developer": "They work under the developer's permit",
    "later": "Each will apply for its own permit later",
    "application": "Each has applied for its own permit",
}
#: The facts that hold for all of a development's land, and so for each lot.
_SHARED_FACTS = (
    "developers_agreement",
    "plat",
    "certified_survey",
    "county_or_state",
    "outside_village",
)
_RANGE = re.compile(
    r"(?:lots?\s*)?(\d{1,6})\s*(?:[-–—]|to|through)\s*(?:lot\s*)?(\d{1,6})", re.IGNORECASE
)


class NewLot(Struct, frozen=True):
    """A lot that is about to be added, with its parcel if one was chosen."""

    label: str
    parcel: parcels.Parcel | None = None


class Shared(Struct, frozen=True, kw_only=True):
    """What all the new lots have in common."""

    permit: Annotated[
        str, FieldSpec("Permit", FieldType.CHOICE, required=True, choices=PERMITS)
    ] = "developer"
    on: Annotated[date, FieldSpec("Received on", FieldType.DATE, required=True)]
    has_plan: Annotated[bool, FieldSpec("Their erosion control plans are in", FieldType.FLAG)] = (
        False
    )
    builder: Annotated[str, FieldSpec("Builder", FieldType.PARTY, "The developer")] = ""
    description: Annotated[str, FieldSpec("The work", hint="New house…")] = ""
    site_type: Annotated[str, FieldSpec("Type of site")] = ""
    disturbed_sq_ft: Annotated[
        Decimal | None, FieldSpec("Area disturbed on each lot", FieldType.AREA, "If known")
    ] = None
    common_plan_sq_ft: Annotated[
        Decimal | None, FieldSpec("Area disturbed in the whole development", FieldType.AREA)
    ] = None


def labels_in(typed: str) -> list[str]:
    """The labels in a list such as "1-12, 14, Outlot A". Raises `ValueError` for a bad range."""
    labels: list[str] = []
    for part in filter(None, map(keys.tidy, re.split(r"[,;]|(?<=\d)\s+(?:and|&)\s", typed))):
        if span := _RANGE.fullmatch(part):
            numbers = range(int(span[1]), int(span[2]) + 1)
            if not numbers:
                raise ValueError(f"The range {part} runs backward.")
            labels += (f"Lot {number}" for number in numbers[: MOST_AT_ONCE + 1])
        else:
            labels.append(lots.label_from(re.sub(r"(?i)^(lots|and)\s+(?=\d)", "", part)))
        if len(labels) > MOST_AT_ONCE:
            raise ValueError(f"Add up to {MOST_AT_ONCE} lots at a time.")
    return labels


def paired(labels: Sequence[str], chosen: Sequence[parcels.Parcel]) -> list[NewLot]:
    """Each label with the parcel in the same place. A lot with no label is named for its parcel."""
    if not chosen:
        return [NewLot(label) for label in labels]
    labels = labels or [f"Parcel {parcel.number}" for parcel in chosen]
    if len(labels) != len(chosen):
        counts = formatting.counted(len(labels), "lot"), formatting.counted(len(chosen), "parcel")
        raise Refused(Problem("That is {}, but you have chosen {}.".format(*counts), "labels"))
    return list(map(NewLot, labels, chosen))


def add(desk: Desk, development: CaseVersion, new: Sequence[NewLot], shared: Shared) -> list[int]:
    """Open a case for each lot, all or none, and return their ids."""
    application = Application(shared.on, has_plan=shared.has_plan)
    refuse_if_any([*validate(shared), *timeline.problems(application.event, desk.today)])
    with desk.change("Add lots") as change:
        developer = case_loading.load_for_update(change, development)
        lots.refuse_a_lot(developer)
        refuse_if_any(problems(desk, developer, new))
        if shared.common_plan_sq_ft not in (None, whole_area(developer)):
            site = replace(developer.site, common_plan_sq_ft=shared.common_plan_sq_ft)
            cases.edit(desk, developer, replace(developer.details, site=site))
        # The permit covers the land from its issue, so work that is entered late is covered too.
        issued = developer.assessment.result.summary_on(shared.on).issued
        first_event = ev.PutUnderDevelopersPermit(on=issued or shared.on)
        is_applied = shared.permit == "application"
        gets_permit_number = is_applied and change.settings.village.numbering == "by_year"
        case_ids = []
        for lot in new:
            details = _details(developer, lot, shared)
            if not gets_permit_number:
                number = numbering.next_for_case(change.db, numbering.LOT, shared.on.year)
                details = replace(details, number=number)
            events = [first_event] if shared.permit == "developer" else []
            case_id = cases.open_case(desk, details, events, year=shared.on.year, action="Add lots")
            lots.link(change, case_id, developer, lot.label)
            if is_applied:
                applications.receive(desk, case_id, application)
            case_ids.append(case_id)
        return case_ids


def already_on_file(desk: Desk, developer: Case, chosen: Sequence[parcels.Parcel]) -> list[str]:
    """A warning for each open case, other than the developer's, on one of those parcels."""
    sites = {p: CaseDetails(address=p.address, parcels=(p.number,)) for p in chosen}
    return [
        f"Parcel {parcel.number} already has a case: {case.plain_title}."
        for parcel, site in sites.items()
        for case in cases.likely_duplicates(desk, site)
        if case.id != developer.id
    ]


def whole_area(developer: Case) -> Decimal | None:
    return as_lot_of(Site(), developer.site).common_plan_sq_ft


def problems(desk: Desk, developer: Case, new: Sequence[NewLot]) -> Iterator[Problem]:
    if not 0 < len(new) <= MOST_AT_ONCE:
        yield Problem(
            f"Enter the lots' numbers or choose their parcels, up to {MOST_AT_ONCE}.", "labels"
        )
    existing = lots.of_development(desk, developer.id)
    labels = [*(lot.label for lot in existing), *(lot.label for lot in new)]
    uses = Counter(map(keys.number_key, labels))
    if repeated := dict.fromkeys(x.label for x in new if uses[keys.number_key(x.label)] > 1):
        first_few = formatting.first_few(list(repeated), 5)
        yield Problem(f"The development would have {first_few} twice.", "labels")
    for parcel in filter(None, (lot.parcel for lot in new)):
        for lot in existing:
            if any(keys.is_same_parcel(parcel.number, each) for each in lot.parcels.split(", ")):
                yield Problem(f"Parcel {parcel.number} is already {lot.label}.")


def _details(developer: Case, lot: NewLot, shared: Shared) -> CaseDetails:
    people = {role: party for role, party in developer.parties.items() if role in ROLES}
    if holder := shared.builder or developer.permittee:
        people["applicant"] = Party.named(holder)
    parcel = lot.parcel
    if parcel and parcel.owner:
        people["owner"] = Party(parcel.owner, address=parcel.mailing)
    facts = {name: getattr(developer.site, name) for name in _SHARED_FACTS}
    return CaseDetails(
        name=cases.lot_name(developer.details, lot.label),
        address=parcel.address if parcel else "",
        description=shared.description,
        parcels=(parcel.number,) if parcel else (),
        site=Site(shared.disturbed_sq_ft, site_type=shared.site_type, **facts),
        parties=people,
    )
