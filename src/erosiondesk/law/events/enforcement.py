"""Violations, the steps taken against them, and appeals."""

from datetime import date, time
from decimal import Decimal
from typing import Annotated

from msgspec import field

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import CENT, ZERO, Event, Orders, concerning

UNSTATED = "unstated"
SERVICES = {
    "posted": "Posted at the site",
    "mailed": "Mailed",
    "certified": "Sent by certified mail",
    "handed": "Hand delivered",
    UNSTATED: "Served, method not recorded",
}
RETURNED = "returned"
GROUNDS = {
    "no_permit": "Work without a permit",
    "plan": "The plan is not carried out in good faith",
    "conditions": "The permit's conditions are not met",
    "other": "Another ground, given in the remarks",
}
REFERRALS = {
    "cease_and_desist": "A cease and desist order",
    "injunction": "An injunction",
    "prosecution": "Prosecution",
    "abatement": "Abatement of a nuisance",
}
#: The kinds of event that a record of service can be about.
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
VARIANCE = "provision"
#: The kinds of event that an appeal can be against.
APPEALABLE = {
    **{kind: NOTICES[kind] for kind in list(NOTICES)[1:6]},
    "disapproved": "The disapproval",
    "approved": "The approval",
    "permit_issued": "The permit or its conditions",
    "extension_refused": "The refusal of an extension",
    "amendment_refused": "The refusal of an amendment",
    "cease_and_desist": "The cease and desist order",
    VARIANCE: "A provision: a variance is sought",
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
AppealAgainst = Annotated[
    str,
    FieldSpec("The appeal against", FieldType.CHOICE, "The oldest one pending", choices=APPEALABLE),
]
Tracking = Annotated[str, FieldSpec("Tracking number", hint="For certified mail")]
WhichViolations = Annotated[Orders, concerning("The violations", "violation")]
WhichProvisions = Annotated[Orders, concerning("The violations", "violation", replaces="provision")]
WhichCitations = Annotated[Orders, concerning("The citations", "citation")]
WhichStopWork = Annotated[Orders, concerning("The stop-work orders", "stop_work_posted")]
WhichAppeal = Annotated[
    Orders, concerning("The appeal", "appeal_filed", default="oldest", replaces="against")
]


class EnforcementEvent(Event, frozen=True):
    topic = "Violations and orders"


class Notice(EnforcementEvent, frozen=True, kw_only=True):
    """Something that is served. Its first service is given here, and any other as NoticeServed."""

    to: Annotated[str, FieldSpec("Addressed to", FieldType.PARTY)] = ""
    #: How it was served on its date, on every recipient.
    served: Annotated[str, FieldSpec("Served", FieldType.CHOICE, "Not yet", choices=SERVICES)] = ""
    tracking: Tracking = ""

    @property
    def recipients(self) -> tuple[str, ...]:
        return (self.to,) if self.to else ()

    @property
    def tags(self) -> tuple[str, ...]:
        return self.recipients


class JointNotice(Notice, frozen=True, kw_only=True):
    """A notice that can be addressed to several parties."""

    also_to: Annotated[tuple[str, ...], FieldSpec("Also addressed to", FieldType.PARTIES)] = ()

    @property
    def recipients(self) -> tuple[str, ...]:
        return tuple(name for name in (self.to, *self.also_to) if name)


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

    @property
    def tags(self) -> tuple[str, ...]:
        return self.provision, self.responsible


class ViolationConfirmed(EnforcementEvent, frozen=True, kw_only=True):
    kind = "violation_confirmed"
    label = "Old violation confirmed"
    action = "Confirm an old violation"
    concerns: WhichProvisions = ()
    provision: AnyProvision = ""


class ViolationEnded(EnforcementEvent, frozen=True, kw_only=True):
    kind = "violation_ended"
    label = "Last day of a violation"
    violation: int  # its order


class WarningGiven(JointNotice, frozen=True, kw_only=True):
    kind = "warning_given"
    label = "Warning"
    action = "Enter a warning"
    concerns: WhichViolations = ()
    comply_by: ComplyBy = None


class NoticeOfViolation(JointNotice, frozen=True, kw_only=True):
    kind = "notice_of_violation"
    label = "Notice of violation"
    action = "Issue a notice of violation"
    timed = True
    concerns: WhichViolations = ()
    comply_by: ComplyBy = None
    remedy: Annotated[str, FieldSpec("What must be done", FieldType.LONG_TEXT)] = ""


class StopWorkPosted(JointNotice, frozen=True, kw_only=True):
    kind = "stop_work_posted"
    label = "Stop-work order"
    action = "Post a stop-work order"
    timed = True
    concerns: WhichViolations = ()
    ground: Annotated[str, FieldSpec("Ground", FieldType.CHOICE, "Not stated", choices=GROUNDS)] = (
        ""
    )
    remedy: Annotated[str, FieldSpec("What must be done", FieldType.LONG_TEXT)] = ""


class StopWorkRetracted(EnforcementEvent, frozen=True, kw_only=True):
    kind = "stop_work_retracted"
    label = "Stop-work order retracted"
    action = "Retract the stop-work order"
    timed = True
    concerns: WhichStopWork = ()


class Revoked(JointNotice, frozen=True, kw_only=True):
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
    concerns: Annotated[
        Orders, concerning("The notice", *NOTICES, default="latest", replaces="notice")
    ] = ()
    notice: Annotated[str, FieldSpec("Notice", FieldType.CHOICE, choices=NOTICES)] = ""
    how: Annotated[
        str,
        FieldSpec(
            "How", FieldType.CHOICE, required=True, choices=SERVICES | {RETURNED: "Returned"}
        ),
    ] = "mailed"
    to: Annotated[str, FieldSpec("Recipient", FieldType.PARTY, "Every recipient")] = ""
    tracking: Tracking = ""


class Compliance(EnforcementEvent, frozen=True, kw_only=True):
    """Its date is the last offense day of the violations that it concerns."""

    kind = "compliance"
    label = "Compliance"
    action = "Record compliance"
    date_label = "Corrected on (counts as the last day)"
    concerns: Annotated[
        Orders,
        concerning(
            "What was corrected",
            Violation.kind,
            WarningGiven.kind,
            NoticeOfViolation.kind,
            StopWorkPosted.kind,
            replaces="provision",
        ),
    ] = ()
    provision: AnyProvision = ""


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


class NoticeOfIntent(JointNotice, frozen=True, kw_only=True):
    kind = "notice_of_intent"
    topic = "Village work"
    label = "Notice of intent"
    action = "Issue a notice of intent"
    concerns: WhichStopWork = ()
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


class BillSent(JointNotice, frozen=True, kw_only=True):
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
    concerns: Annotated[
        Orders,
        concerning(
            "What is appealed",
            *(kind for kind in APPEALABLE if kind != VARIANCE),
            "deemed_approved",
            default="latest",
            replaces="against",
            none="Something else, or a variance",
        ),
    ] = ()
    grounds: Annotated[str, FieldSpec("Grounds, or the hardship", FieldType.LONG_TEXT)] = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return APPEALABLE.get(self.against, ""), self.appellant


class PerilCertified(AppealEvent, frozen=True, kw_only=True):
    kind = "peril_certified"
    label = "Imminent peril certified"
    action = "Certify imminent peril"
    concerns: Annotated[Orders, concerning("The appeals", AppealFiled.kind)] = ()
    facts: Annotated[
        str, FieldSpec("Why a stay would imperil life or property", FieldType.LONG_TEXT)
    ] = ""


class HearingSet(JointNotice, frozen=True, kw_only=True):
    kind = "hearing_set"
    topic = "Appeals"
    label = "Hearing set"
    action = "Set the hearing"
    date_label = "Notice given on"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""
    hearing_on: Annotated[
        date, FieldSpec("Hearing on", FieldType.DATE, required=True, upcoming=True)
    ]
    hearing_at: Annotated[time | None, FieldSpec("Hearing at", FieldType.TIME)] = None
    place: Annotated[str, FieldSpec("Place")] = ""


class HearingHeld(AppealEvent, frozen=True, kw_only=True):
    kind = "hearing_held"
    label = "Hearing held"
    action = "Record the hearing"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""


class AppealDecided(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_decided"
    label = "Appeal decided"
    action = "Record the board's decision"
    date_label = "Written decision filed on"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""
    outcome: Annotated[
        str, FieldSpec("Decision", FieldType.CHOICE, required=True, choices=APPEAL_OUTCOMES)
    ] = "affirmed"
    lifts_order: Annotated[
        bool, FieldSpec("It lifts the order (a reversal always does)", FieldType.FLAG)
    ] = False
    sets_aside: Annotated[
        bool, FieldSpec("The board found that there was no violation", FieldType.FLAG)
    ] = False
    conditions: Annotated[str, FieldSpec("Changes or conditions", FieldType.LONG_TEXT)] = ""

    @property
    def is_reversal(self) -> bool:
        return self.outcome == "reversed"


class DecisionCarriedOut(AppealEvent, frozen=True, kw_only=True):
    kind = "decision_carried_out"
    label = "Board's decision carried out"
    action = "Record that the decision was carried out"
    concerns: Annotated[Orders, concerning("The appeal", AppealFiled.kind, default="oldest")] = ()


class AppealWithdrawn(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_withdrawn"
    label = "Appeal withdrawn"
    action = "Record that it was withdrawn"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""


#: The steps that follow the filing of an appeal.
AppealStep = HearingSet | HearingHeld | AppealDecided | AppealWithdrawn
#: The notices and orders that compliance cures.
Demand = WarningGiven | NoticeOfViolation | StopWorkPosted


def enforcement_amount(event: Event) -> Decimal | None:
    """The dollars cited, adjudged, paid, spent or billed in a step of enforcement, if any."""
    if isinstance(event, Citation | Judgment | ForfeiturePaid | VillageWork | BillSent):
        return event.amount
    return None
