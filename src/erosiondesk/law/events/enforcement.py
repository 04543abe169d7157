"""Violations, the steps taken against them, and appeals."""

from datetime import date, time
from decimal import Decimal
from typing import Annotated

from msgspec import field

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import CENT, ZERO, Event

SERVICES = {"posted": "Posted at the site", "mailed": "Mailed", "handed": "Hand delivered"}
RETURNED = "returned"
GROUNDS = {
    "no_permit": "Work without a permit",
    "plan": "The plan is not carried out in good faith",
    "conditions": "The permit's conditions are not met",
    "other": "Another ground, given in the remarks",
}
#: What a record of service, or an appeal, can be about. It means the latest of that kind.
NOTICES = {
    "warning_given": "The warning",
    "notice_of_violation": "The notice of violation",
    "stop_work_posted": "The stop-work order",
    "revoked": "The revocation",
    "notice_of_intent": "The notice of intent",
    "bill_sent": "The bill",
    "citation": "The citation",
    "hearing_set": "The notice of the hearing",
}
APPEALABLE = {
    **{kind: NOTICES[kind] for kind in list(NOTICES)[1:6]},
    "disapproved": "The disapproval",
    "approved": "The approval",
    "permit_issued": "The permit or its conditions",
    "cease_and_desist": "The cease and desist order",
    "provision": "A provision: a variance is sought",
}
APPEAL_OUTCOMES = {
    "affirmed": "Affirmed",
    "modified": "Modified",
    "reversed": "Reversed",
    "variance": "Variance granted",
    "variance_denied": "Variance denied",
}

ComplyBy = Annotated[
    date | None, FieldSpec("Comply by", FieldType.DATE, "If a date is given", upcoming=True)
]
Found = Annotated[
    str, FieldSpec("The finding", FieldType.LONG_TEXT, "What was found, when and by whom")
]
AnyProvision = Annotated[str, FieldSpec("Provision", hint="Every violation")]
WhichAppeal = Annotated[
    str,
    FieldSpec("The appeal against", FieldType.CHOICE, "The oldest one pending", choices=APPEALABLE),
]


class EnforcementEvent(Event, frozen=True):
    topic = "Violations and orders"


class Notice(EnforcementEvent, frozen=True, kw_only=True):
    """Something that is served. Its first service is given here, and any other as NoticeServed."""

    served: Annotated[str, FieldSpec("Served", FieldType.CHOICE, "Not yet", choices=SERVICES)] = ""
    to: Annotated[str, FieldSpec("Addressed to", FieldType.PARTY)] = ""


class Complaint(EnforcementEvent, frozen=True, kw_only=True):
    kind = "complaint"
    label = "Complaint"
    action = "Take a complaint"
    date_label = "Received on"
    about: Annotated[str, FieldSpec("What was reported", FieldType.LONG_TEXT)] = ""
    complainant: Annotated[str, FieldSpec("Reported by", hint="If they say", private=True)] = ""
    contact: Annotated[str, FieldSpec("Their phone or email", private=True)] = ""


class Violation(EnforcementEvent, frozen=True, kw_only=True):
    kind = "violation"
    label = "Violation"
    action = "Record a violation"
    date_label = "First day"
    through: Annotated[
        date | None, FieldSpec("Last day", FieldType.DATE, "Blank while it continues")
    ] = None
    provision: Annotated[str, FieldSpec("Provision", required=True)]
    responsible: Annotated[str, FieldSpec("Responsible party", FieldType.PARTY)] = ""
    evidence: Annotated[
        str, FieldSpec("Evidence", FieldType.LONG_TEXT, "What was seen; which photos")
    ] = ""
    #: The days of the village's visits that saw it, for visits entered before it was.
    visits: Annotated[tuple[date, ...], FieldSpec("Seen on the visits of", FieldType.LIST)] = ()
    convicted_on: Annotated[
        date | None, FieldSpec("Their last conviction", FieldType.DATE, "If any")
    ] = None
    #: One from an old log has no offense days until it is confirmed.
    imported_on: date | None = None
    reference: str = ""  # its number in that log


class ViolationConfirmed(EnforcementEvent, frozen=True, kw_only=True):
    kind = "violation_confirmed"
    label = "Old violation confirmed"
    action = "Confirm an old violation"
    provision: AnyProvision = ""


class ViolationEnded(EnforcementEvent, frozen=True, kw_only=True):
    kind = "violation_ended"
    label = "Last day of a violation"
    violation: int  # its order


class WarningGiven(Notice, frozen=True, kw_only=True):
    kind = "warning_given"
    label = "Warning"
    action = "Enter a warning"
    comply_by: ComplyBy = None


class NoticeOfViolation(Notice, frozen=True, kw_only=True):
    kind = "notice_of_violation"
    label = "Notice of violation"
    action = "Issue a notice of violation"
    timed = True
    comply_by: ComplyBy = None
    remedy: Annotated[str, FieldSpec("What must be done", FieldType.LONG_TEXT)] = ""


class StopWorkPosted(Notice, frozen=True, kw_only=True):
    kind = "stop_work_posted"
    label = "Stop-work order"
    action = "Post a stop-work order"
    timed = True
    ground: Annotated[str, FieldSpec("Ground", FieldType.CHOICE, "Not stated", choices=GROUNDS)] = (
        ""
    )
    remedy: Annotated[str, FieldSpec("What must be done", FieldType.LONG_TEXT)] = ""


class StopWorkRetracted(EnforcementEvent, frozen=True, kw_only=True):
    kind = "stop_work_retracted"
    label = "Stop-work order retracted"
    action = "Retract the stop-work order"
    timed = True


class Revoked(Notice, frozen=True, kw_only=True):
    kind = "revoked"
    label = "Permit revoked"
    action = "Revoke the permit"
    timed = True
    finding: Found = ""


class RevocationRetracted(EnforcementEvent, frozen=True, kw_only=True):
    kind = "revocation_retracted"
    label = "Revocation retracted"
    action = "Retract the revocation"


class NoticeServed(EnforcementEvent, frozen=True, kw_only=True):
    kind = "notice_served"
    label = "Service of a notice"
    action = "Record service, or a return"
    timed = True
    notice: Annotated[str, FieldSpec("Notice", FieldType.CHOICE, required=True, choices=NOTICES)]
    how: Annotated[
        str,
        FieldSpec(
            "How", FieldType.CHOICE, required=True, choices=SERVICES | {RETURNED: "Returned"}
        ),
    ] = "mailed"
    to: Annotated[
        str, FieldSpec("Recipient or tracking number", hint="A name, an address, a tracking number")
    ] = ""


class Compliance(EnforcementEvent, frozen=True, kw_only=True):
    """Its date is the last offense day of the open violations that were entered before it."""

    kind = "compliance"
    label = "Compliance"
    action = "Record compliance"
    date_label = "Corrected on (counts as the last day)"
    provision: AnyProvision = ""


class CourtEvent(EnforcementEvent, frozen=True):
    topic = "Court"


class ReferredToAttorney(CourtEvent, frozen=True, kw_only=True):
    kind = "referred_to_attorney"
    label = "Referred to the attorney"
    action = "Refer to the attorney"
    timed = True
    finding: Found = ""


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


class CitationDeclined(CourtEvent, frozen=True, kw_only=True):
    kind = "citation_declined"
    label = "Decided not to cite the days so far"
    action = "Decide not to cite"
    by: Annotated[str, FieldSpec("Decided by")] = ""


class Judgment(CourtEvent, frozen=True, kw_only=True):
    """As the court set it. A dismissal is a judgment for nothing."""

    kind = "judgment"
    label = "Judgment"
    action = "Enter a judgment"
    defendant: Annotated[str, FieldSpec("Against", FieldType.PARTY, required=True)] = ""
    court_case: Annotated[str, FieldSpec("Court and case number")] = ""
    forfeiture: Annotated[
        Decimal, FieldSpec("Forfeiture", FieldType.MONEY, "0 if dismissed", required=True)
    ]
    costs: Annotated[Decimal | None, FieldSpec("Costs of prosecution", FieldType.MONEY)] = None
    surcharges: Annotated[Decimal | None, FieldSpec("Surcharges", FieldType.MONEY)] = None
    pay_by: Annotated[
        date | None, FieldSpec("Pay by", FieldType.DATE, "Immediately", upcoming=True)
    ] = None

    @property
    def amount(self) -> Decimal:
        return self.forfeiture + (self.costs or ZERO) + (self.surcharges or ZERO)


class ForfeiturePaid(CourtEvent, frozen=True, kw_only=True):
    """It is paid to the court, so it is no entry in the ledger."""

    kind = "forfeiture_paid"
    label = "Paid on a judgment"
    action = "Record a payment to the court"
    amount: Annotated[Decimal, FieldSpec("Amount", FieldType.MONEY, required=True, minimum=CENT)]
    defendant: Annotated[
        str, FieldSpec("On the judgment against", FieldType.PARTY, "The oldest unpaid")
    ] = ""


class NoticeOfIntent(Notice, frozen=True, kw_only=True):
    kind = "notice_of_intent"
    topic = "Village work"
    label = "Notice of intent"
    action = "Issue a notice of intent"
    date_label = "Mailed or served on"
    work: Annotated[str, FieldSpec("The work the village will do", FieldType.LONG_TEXT)] = ""


class VillageWork(EnforcementEvent, frozen=True, kw_only=True):
    kind = "village_work"
    topic = "Village work"
    label = "Village work"
    action = "Record village work"
    date_label = "Date of the cost"
    amount: Annotated[Decimal, FieldSpec("Cost", FieldType.MONEY, required=True, minimum=CENT)]
    work: Annotated[str, FieldSpec("What was done")] = ""
    done_by: Annotated[str, FieldSpec("Done by", hint="The crew, or a contractor and invoice")] = ""


class BillSent(Notice, frozen=True, kw_only=True):
    kind = "bill_sent"
    topic = "Village work"
    label = "Bill for village work"
    action = "Send the bill"
    #: What the bill said. The desk fills it in, and it is never worked out again.
    amount: Annotated[Decimal | None, FieldSpec("Amount billed", FieldType.MONEY)] = None
    pay_by: Annotated[date, FieldSpec("Pay by", FieldType.DATE, required=True, upcoming=True)]


class AppealEvent(EnforcementEvent, frozen=True):
    topic = "Appeals"


class AppealFiled(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_filed"
    label = "Appeal filed"
    action = "Record an appeal or variance request"
    date_label = "Filed on"
    appellant: Annotated[str, FieldSpec("Filed by", FieldType.PARTY)] = ""
    against: Annotated[
        str, FieldSpec("Against", FieldType.CHOICE, "Not stated", choices=APPEALABLE)
    ] = ""
    grounds: Annotated[str, FieldSpec("Grounds, or the hardship", FieldType.LONG_TEXT)] = ""


class PerilCertified(AppealEvent, frozen=True, kw_only=True):
    kind = "peril_certified"
    label = "Imminent peril certified"
    action = "Certify imminent peril"
    facts: Annotated[
        str, FieldSpec("Why a stay would imperil life or property", FieldType.LONG_TEXT)
    ] = ""


class HearingSet(Notice, frozen=True, kw_only=True):
    kind = "hearing_set"
    topic = "Appeals"
    label = "Hearing set"
    action = "Set the hearing"
    date_label = "Notice given on"
    against: WhichAppeal = ""
    hearing_on: Annotated[
        date, FieldSpec("Hearing on", FieldType.DATE, required=True, upcoming=True)
    ]
    hearing_at: Annotated[time | None, FieldSpec("Hearing at", FieldType.TIME)] = None
    place: Annotated[str, FieldSpec("Place")] = ""


class HearingHeld(AppealEvent, frozen=True, kw_only=True):
    kind = "hearing_held"
    label = "Hearing held"
    action = "Record the hearing"
    against: WhichAppeal = ""


class AppealDecided(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_decided"
    label = "Appeal decided"
    action = "Record the board's decision"
    date_label = "Written decision filed on"
    against: WhichAppeal = ""
    outcome: Annotated[
        str, FieldSpec("Decision", FieldType.CHOICE, required=True, choices=APPEAL_OUTCOMES)
    ] = "affirmed"
    lifts_order: Annotated[
        bool, FieldSpec("It lifts the order (a reversal always does)", FieldType.FLAG)
    ] = False
    conditions: Annotated[str, FieldSpec("Changes or conditions", FieldType.LONG_TEXT)] = ""


class AppealWithdrawn(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_withdrawn"
    label = "Appeal withdrawn"
    action = "Record that it was withdrawn"
    against: WhichAppeal = ""


def appealed_kind(event: Event) -> str:
    """The kind of event that a step of an appeal is against. Blank if it does not say."""
    if isinstance(event, AppealFiled | HearingSet | HearingHeld | AppealDecided | AppealWithdrawn):
        return event.against
    return ""


def enforcement_amount(event: Event) -> Decimal | None:
    """The dollars cited, adjudged, paid, spent or billed in a step of enforcement, if any."""
    if isinstance(event, Citation | Judgment | ForfeiturePaid | VillageWork | BillSent):
        return event.amount
    return None
