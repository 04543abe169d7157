"""Referrals, court orders, warrants, citations and judgments."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import field

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import CENT, ZERO, Event, Orders, concerning
from erosiondesk.law.events.enforcement import (
    AnyProvision,
    BillSent,
    EnforcementEvent,
    Found,
    Notice,
    VillageWork,
    WhichProvisions,
    WhichViolations,
)

REFERRALS = {
    "cease_and_desist": "A cease and desist order",
    "injunction": "An injunction",
    "prosecution": "Prosecution",
    "abatement": "Abatement of a nuisance",
}
WhichCitations = Annotated[Orders, concerning("The citations", "citation")]


class CourtEvent(EnforcementEvent, frozen=True):
    topic = "Court"


class ReferredToAttorney(CourtEvent, frozen=True, kw_only=True):
    kind = "referred_to_attorney"
    label = "Referred to the attorney"
    action = "Refer to the attorney"
    timed = True
    purpose: Annotated[
        str, FieldSpec("To seek", FieldType.CHOICE, required=True, choices=REFERRALS)
    ] = "cease_and_desist"
    finding: Found = ""

    @property
    def step_sought(self) -> str:
        """The kind of step that it asks for, where that has a section of its own."""
        return {"prosecution": Citation.kind, "injunction": Injunction.kind}.get(self.purpose, "")


class CourtOrder(CourtEvent, frozen=True, kw_only=True):
    court_case: Annotated[str, FieldSpec("Court and case number")] = ""
    terms: Annotated[str, FieldSpec("What it orders", FieldType.LONG_TEXT)] = ""


class CeaseAndDesist(CourtOrder, frozen=True, kw_only=True):
    kind = "cease_and_desist"
    label = "Cease and desist order"
    action = "Record a cease and desist order"


class Injunction(CourtOrder, frozen=True, kw_only=True):
    kind = "injunction"
    label = "Injunction"
    action = "Record an injunction"


class CourtOrderEnded(CourtEvent, frozen=True, kw_only=True):
    kind = "court_order_ended"
    label = "Court's orders ended"
    action = "Record that the court's orders ended"
    concerns: Annotated[Orders, concerning("The orders", CeaseAndDesist.kind, Injunction.kind)] = ()


class EntryRefused(CourtEvent, frozen=True, kw_only=True):
    kind = "entry_refused"
    label = "Entry refused"
    action = "Record that entry was refused"
    timed = True
    by: Annotated[str, FieldSpec("Refused by")] = ""


class WarrantIssued(CourtEvent, frozen=True, kw_only=True):
    kind = "warrant_issued"
    label = "Inspection warrant"
    action = "Record an inspection warrant"
    timed = True
    judge: Annotated[str, FieldSpec("Issued by", hint="The judge and court")] = ""


class WarrantReturned(CourtEvent, frozen=True, kw_only=True):
    kind = "warrant_returned"
    label = "Warrant returned"
    action = "Record the warrant's return"
    timed = True


class Citation(Notice, frozen=True, kw_only=True):
    kind = "citation"
    topic = "Court"
    label = "Citation"
    action = "Record a citation"
    concerns: WhichProvisions = ()
    provision: AnyProvision = ""
    number: Annotated[str, FieldSpec("Citation number")] = ""
    first: Annotated[
        date | None, FieldSpec("First day cited", FieldType.DATE, "The first offense day")
    ] = field(default=None, name="from")
    through: Annotated[
        date | None, FieldSpec("Last day cited", FieldType.DATE, "The citation's date")
    ] = None
    amount: Annotated[
        Decimal | None, FieldSpec("Forfeiture asked", FieldType.MONEY, "If stated")
    ] = None
    court_date: Annotated[
        date | None, FieldSpec("Court date", FieldType.DATE, "If set", upcoming=True)
    ] = None

    @property
    def tags(self) -> tuple[str, ...]:
        return self.number, self.to


class CitationDismissed(CourtEvent, frozen=True, kw_only=True):
    kind = "citation_dismissed"
    label = "Citation dismissed"
    action = "Record a dismissal"
    concerns: WhichCitations = ()
    defendant: Annotated[str, FieldSpec("Defendant", FieldType.PARTY)] = ""
    without_prejudice: Annotated[
        bool, FieldSpec("Without prejudice: its days can be cited again", FieldType.FLAG)
    ] = False


class CitationDeclined(CourtEvent, frozen=True, kw_only=True):
    kind = "citation_declined"
    label = "Decided not to cite the days so far"
    action = "Decide not to cite"
    concerns: WhichViolations = ()
    by: Annotated[str, FieldSpec("Decided by")] = ""


class Judgment(CourtEvent, frozen=True, kw_only=True):
    """The court's decision on citations, with the amounts that it set."""

    kind = "judgment"
    label = "Judgment"
    action = "Enter a judgment"
    concerns: WhichCitations = ()
    defendant: Annotated[str, FieldSpec("Against", FieldType.PARTY, required=True)] = ""
    court_case: Annotated[str, FieldSpec("Court and case number")] = ""
    forfeiture: Annotated[Decimal, FieldSpec("Forfeiture", FieldType.MONEY, required=True)]
    costs: Annotated[Decimal | None, FieldSpec("Costs of prosecution", FieldType.MONEY)] = None
    surcharges: Annotated[Decimal | None, FieldSpec("Surcharges", FieldType.MONEY)] = None
    pay_by: Annotated[
        date | None, FieldSpec("Pay by", FieldType.DATE, "Immediately", upcoming=True)
    ] = None

    @property
    def amount(self) -> Decimal:
        return self.forfeiture + (self.costs or ZERO) + (self.surcharges or ZERO)

    @property
    def tags(self) -> tuple[str, ...]:
        return self.defendant, self.court_case


class ForfeiturePaid(CourtEvent, frozen=True, kw_only=True):
    """A payment on a judgment. It goes to the court, so it is not a ledger entry."""

    kind = "forfeiture_paid"
    label = "Paid on a judgment"
    action = "Record a payment to the court"
    concerns: Annotated[
        Orders, concerning("The judgments", Judgment.kind, replaces="defendant")
    ] = ()
    amount: Annotated[Decimal, FieldSpec("Amount", FieldType.MONEY, required=True, minimum=CENT)]
    defendant: Annotated[
        str, FieldSpec("On the judgment against", FieldType.PARTY, "The oldest unpaid")
    ] = ""


def enforcement_amount(event: Event) -> Decimal | None:
    """The dollars cited, adjudged, paid, spent or billed in a step of enforcement, if any."""
    if isinstance(event, Citation | Judgment | ForfeiturePaid | VillageWork | BillSent):
        return event.amount
    return None
