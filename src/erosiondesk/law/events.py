"""Everything that can happen to a case. Each kind is declared here, once.

The store, the case-file reader, the timeline and the form for recording an event all work from
these declarations. A kind's name in files is its class name in snake case.
"""

import re
from datetime import date, time
from decimal import Decimal
from typing import Annotated, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from erosiondesk.law.asks import EARLIEST, Ask, Shape, asks_of
from erosiondesk.law.counting import moment
from erosiondesk.law.status import IN_FORCE, PENDING, Status

SURETY_TYPES = {
    "bond": "Bond",
    "letter_of_credit": "Letter of credit",
    "cash_escrow": "Cash escrow",
}
CASH = "cash_escrow"
CHARGE_PURPOSES = {
    "application": "Application",
    "extension": "Extension",
    "resubmittal": "Resubmittal",
    "reinspection": "Re-inspection",
    "returned_check": "Returned check",
    "engineer": "Engineer's costs",
    "other": "Other",
}
ANSWERS = {"yes": "Yes", "no": "No", "unknown": "Not known yet"}
REVIEWERS = {"inspector": "Building inspector", "engineer": "Engineer"}
VISITS = {
    "routine": "Routine",
    "rain": "After rain",
    "complaint": "Complaint",
    "follow_up": "Follow-up",
    "final": "Final",
}
RESULTS = {"good": "In order", "deficient": "Needs repair", "missing": "Not in place"}
CENT, ZERO = Decimal("0.01"), Decimal("0.00")

Pile = Annotated[str, Ask("Which pile", hint="If there is more than one")]


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    topic: ClassVar[str]  # its group in the menu
    label: ClassVar[str]  # on the timeline
    action: ClassVar[str] = ""  # on the button; empty if staff never record this kind
    date_label: ClassVar[str] = "Date"
    timed: ClassVar[bool] = False  # whether the time of day can matter

    on: Annotated[date, Ask("Date", Shape.DATE, required=True)]
    at: Annotated[time | None, Ask("Time", Shape.TIME, "If known")] = None
    remarks: Annotated[str, Ask("Remarks")] = ""
    #: Its place in the order of entry, which a correction keeps.
    order: int = 0

    @classmethod
    def kind(cls) -> str:
        return _NAMES[cls]

    @property
    def when(self) -> date:
        return moment(self.on, self.at)


class Review(Event, frozen=True):
    topic = "Application and review"


class ApplicationReceived(Review, frozen=True, kw_only=True):
    label, action = "Application received", "Receive an application"
    missing: Annotated[str, Ask("Still missing")] = ""


class ApplicationComplete(Review, frozen=True, kw_only=True):
    label, action = "Application complete", "Mark complete"
    date_label = "Form, plan and fee all in on"


class InformationRequested(Review, frozen=True, kw_only=True):
    label, action = "Information requested", "Request information"
    date_label = "Applicant told on"
    needed: Annotated[str, Ask("What is needed", Shape.LONG_TEXT)] = ""
    in_writing: Annotated[bool, Ask("Asked in writing", Shape.FLAG)] = True


class InformationReceived(Review, frozen=True, kw_only=True):
    label, action = "Information received", "Receive information"
    date_label = "Received on"


class Approved(Review, frozen=True, kw_only=True):
    label, action = "Plan approved", "Approve the plan"
    date_label = "Applicant told on"
    despite: Annotated[str, Ask("Why approve with items not met", Shape.LONG_TEXT)] = ""


class Disapproved(Review, frozen=True, kw_only=True):
    label, action = "Plan disapproved", "Disapprove the plan"
    date_label = "Applicant told on"
    reasons: Annotated[str, Ask("Reasons", Shape.LONG_TEXT)] = ""


class DeemedApproved(Review, frozen=True, kw_only=True):
    label = "Approved by silence"


class Money(Event, frozen=True, kw_only=True):
    """An entry in a case's ledger. A negative amount undoes that much of its kind."""

    topic = "Money"
    amount: Annotated[Decimal, Ask("Amount", Shape.MONEY)] = ZERO
    description: str = ""
    account: str = ""  # the village's account code
    charge: int | None = None  # the order of the charge that it bears on; None for the credit
    surety: int | None = None
    receipt: int | None = None
    reverses: int | None = None  # the order of the entry that it undoes
    bounced: bool = False  # undone because the bank returned the check


class FeeCharged(Money, frozen=True, kw_only=True):
    label, action = "Fee charged", "Charge a fee"
    purpose: Annotated[str, Ask("For", Shape.CHOICE, choices=CHARGE_PURPOSES)] = "application"
    #: How the amount was reached, as it was told then. It is never worked out again.
    working: str = ""
    schedule: int | None = None
    for_event: int | None = None  # the order of the step that brought it on


class FeePaid(Money, frozen=True, kw_only=True):
    label, action = "Payment", "Take a payment"


class CreditUsed(Money, frozen=True, kw_only=True):
    label, action = "Credit applied", "Apply the credit"


class FeeWaived(Money, frozen=True, kw_only=True):
    label, action = "Fee waived", "Waive a fee"
    authority: Annotated[str, Ask("Authority")] = ""


class WrittenOff(Money, frozen=True, kw_only=True):
    label, action = "Written off", "Write off a debt"
    authority: Annotated[str, Ask("Authority")] = ""


class Refunded(Money, frozen=True, kw_only=True):
    label, action = "Refund", "Make a refund"
    payee: Annotated[str, Ask("Paid to")] = ""


class SuretyEntry(Money, frozen=True, kw_only=True):
    topic = "Surety"
    type: Annotated[str, Ask("Kind", Shape.CHOICE, choices=SURETY_TYPES)] = "bond"
    #: Given when a case first has a share of the surety, and when it is renewed.
    expires: Annotated[date | None, Ask("Ends", Shape.DATE)] = None
    renews: Annotated[bool, Ask("Renews by itself", Shape.FLAG)] = False
    in_exchange: bool = False  # one half of replacing a surety with another


class SuretyPosted(SuretyEntry, frozen=True, kw_only=True):
    label, action = "Surety posted", "Record a surety"


class SuretyShared(SuretyEntry, frozen=True, kw_only=True):
    label, action = "Surety shared", "Share it with another permit"


class SuretyRenewed(SuretyEntry, frozen=True, kw_only=True):
    label, action = "Surety renewed", "Renew the surety"


class SuretyReleased(SuretyEntry, frozen=True, kw_only=True):
    label, action = "Surety released", "Release the surety"
    payee: Annotated[str, Ask("Paid to")] = ""


class SuretyDraw(SuretyEntry, frozen=True, kw_only=True):
    label, action = "Surety drawn on", "Draw on the surety"


class Permitting(Event, frozen=True):
    topic = "Permit"


class SuretyRequired(Permitting, frozen=True, kw_only=True):
    label, action = "Surety required", "Require a surety"
    amount: Annotated[Decimal | None, Ask("Amount", Shape.MONEY, least=CENT)] = None


class PermitIssued(Permitting, frozen=True, kw_only=True):
    label, action = "Permit issued", "Issue the permit"
    date_label = "Issued on"
    authorization_ends: Annotated[
        date | None, Ask("Building permit ends", Shape.DATE, "If there is one", ahead=True)
    ] = None
    conditions: Annotated[str, Ask("Added conditions", Shape.LONG_TEXT)] = ""


class BuildingPermitCleared(Permitting, frozen=True, kw_only=True):
    label, action = "Cleared for a building permit", "Clear for a building permit"
    building_permit: Annotated[str, Ask("Building permit number")] = ""


class PermitExtended(Permitting, frozen=True, kw_only=True):
    label, action = "Permit extended", "Extend the permit"
    date_label = "Granted on"
    days: Annotated[int, Ask("Days added", Shape.WHOLE, required=True, least=1, most=3650)]
    conditions: Annotated[str, Ask("Added conditions", Shape.LONG_TEXT)] = ""


class PermitExpired(Permitting, frozen=True, kw_only=True):
    label = "Permit expired"


class AmendmentRequested(Permitting, frozen=True, kw_only=True):
    label, action = "Village asked for a plan amendment", "Ask for a plan amendment"
    changes: Annotated[str, Ask("Changes needed", Shape.LONG_TEXT)] = ""


class AmendmentPermitted(Permitting, frozen=True, kw_only=True):
    label, action = "Written permission to amend the plan", "Permit a plan amendment"
    changes: Annotated[str, Ask("Changes allowed", Shape.LONG_TEXT)] = ""


class PlanAmended(Permitting, frozen=True, kw_only=True):
    label, action = "Plan amended", "Record the amended plan"
    changes: Annotated[str, Ask("What changed", Shape.LONG_TEXT)] = ""


class Transferred(Permitting, frozen=True, kw_only=True):
    label, action = "Transferred to a new owner", "Transfer to a new owner"
    new_owner: Annotated[str, Ask("New owner", Shape.PARTY, required=True)]


class SiteWork(Event, frozen=True):
    topic = "Work on site"


class WorkStarted(SiteWork, frozen=True, kw_only=True):
    label, action, timed = "Work started", "Record the start of work", True


class StartNoticeReceived(SiteWork, frozen=True, kw_only=True):
    label, action, timed = "Notice of the start received", "Receive the start notice", True


class PracticesPlanned(SiteWork, frozen=True, kw_only=True):
    label, action = "BMPs listed from the plan", "List the planned BMPs"
    practices: Annotated[str, Ask("Practices", Shape.LONG_TEXT, "One to a line", required=True)]


class BmpInstalled(SiteWork, frozen=True, kw_only=True):
    label, action = "BMP installed", "Record an installed BMP"
    practice: Annotated[str, Ask("Practice", hint="Silt fence, tracking pad…")] = ""


class BmpNoticeReceived(SiteWork, frozen=True, kw_only=True):
    label, action = "BMP notice received", "Receive the BMP notice"


class BmpRemoved(SiteWork, frozen=True, kw_only=True):
    label, action = "BMP removed", "Record a removed BMP"
    practice: Annotated[str, Ask("Practice", Shape.TEXT, required=True)]


class Finding(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    practice: str
    result: Literal["good", "deficient", "missing"]
    note: str = ""

    def __str__(self) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"{self.practice}: {RESULTS[self.result].lower()}{note}"


class VillageInspection(SiteWork, frozen=True, kw_only=True):
    label, action, timed = "Village inspection", "Write up a visit", True
    visit: Annotated[str, Ask("Kind", Shape.CHOICE, required=True, choices=VISITS)] = "routine"
    phase: Annotated[str, Ask("Phase of work")] = ""
    findings: Annotated[tuple[Finding, ...], Ask("Findings", Shape.LIST)] = ()
    comply_by: Annotated[
        date | None, Ask("Comply by", Shape.DATE, "If anything is amiss", ahead=True)
    ] = None


class SelfInspection(SiteWork, frozen=True, kw_only=True):
    label, action, timed = "Permittee's inspection logged", "Log their inspection", True
    inspector: Annotated[str, Ask("Inspected by")] = ""
    phase: Annotated[str, Ask("Phase of work")] = ""
    repairs: Annotated[str, Ask("Repairs")] = ""


class FinalStabilization(SiteWork, frozen=True, kw_only=True):
    label, action = "Site finally stabilized", "Record final stabilization"
    cover_percent: Annotated[
        Decimal | None, Ask("Percent perennial cover", Shape.NUMBER, most=100)
    ] = None
    equivalent: Annotated[bool, Ask("Equivalent permanent measures", Shape.FLAG)] = False
    work_done: Annotated[bool, Ask("All work is done", Shape.FLAG)] = True


class ControlsRemoved(SiteWork, frozen=True, kw_only=True):
    label, action = "Temporary controls removed", "Record controls removed"


class SiteCondition(Event, frozen=True):
    topic = "Site conditions"


class Rain(SiteCondition, frozen=True, kw_only=True):
    """In an office it is entered once for the village, and joins the timeline of each site."""

    label, timed = "Rain", True
    inches: Annotated[Decimal, Ask("Inches", Shape.NUMBER, required=True, most=30)]
    runoff: Annotated[bool, Ask("It caused runoff", Shape.FLAG)] = True


class NoRunoff(SiteCondition, frozen=True, kw_only=True):
    label, action = "The rain did not run off this site", "Record that rain did not run off"


class SiteInactive(SiteCondition, frozen=True, kw_only=True):
    label, action = "Site marked inactive", "Mark the site inactive"


class WorkResumed(SiteCondition, frozen=True, kw_only=True):
    label, action = "Work resumed", "Record that work resumed"


class GroundIdle(SiteCondition, frozen=True, kw_only=True):
    label, action = "Bare ground left idle", "Record idle ground"


class GroundStabilized(SiteCondition, frozen=True, kw_only=True):
    label, action = "Idle ground stabilized", "Record idle ground stabilized"


class VarianceGranted(SiteCondition, frozen=True, kw_only=True):
    label, action = "Village Board variance for idle ground", "Record the board's variance"
    cause: Annotated[str, Ask("Cause", hint="Long rain, or a delay beyond their control")] = ""


class StockpilePlaced(SiteCondition, frozen=True, kw_only=True):
    label, action = "Stockpile placed", "Record a stockpile"
    pile: Pile = ""


class StockpileStabilized(SiteCondition, frozen=True, kw_only=True):
    label, action = "Stockpile stabilized", "Record a stockpile stabilized"
    pile: Pile = ""


class StockpileRemoved(SiteCondition, frozen=True, kw_only=True):
    label, action = "Stockpile removed", "Record a stockpile removed"
    pile: Pile = ""


class SedimentFound(SiteCondition, frozen=True, kw_only=True):
    label, action = "Sediment found off the site", "Record sediment off the site"
    storm: Annotated[bool, Ask("A storm carried it there", Shape.FLAG)] = False


class SedimentCleaned(SiteCondition, frozen=True, kw_only=True):
    label, action = "Sediment cleaned up", "Record the cleanup"


class Casework(Event, frozen=True):
    topic = "Case"


class Determination(Casework, frozen=True, kw_only=True):
    """The answer as it was given at the counter. It is not worked out again."""

    label = "Determination"
    answer: Annotated[str, Ask("Permit needed", Shape.CHOICE, required=True, choices=ANSWERS)]
    reasons: Annotated[str, Ask("Reasons", Shape.LONG_TEXT)] = ""


class ReviewAssigned(Casework, frozen=True, kw_only=True):
    label, action = "Review assigned", "Assign the review"
    reviewer: Annotated[str, Ask("To", Shape.CHOICE, required=True, choices=REVIEWERS)] = (
        "inspector"
    )


class Withdrawn(Casework, frozen=True, kw_only=True):
    label, action = "Application withdrawn", "Record a withdrawal"


class Closed(Casework, frozen=True, kw_only=True):
    label, action = "Case closed", "Close the case"


class Note(Casework, frozen=True, kw_only=True):
    label, action = "Note", "Add a note"
    text: Annotated[str, Ask("Note", Shape.LONG_TEXT, required=True)]


_STATUSES = {status.value: status.label for status in Status}


class Imported(Casework, frozen=True, kw_only=True):
    """A row of an older permit log. It is history: it passes no gate and starts no review."""

    label = "From the old permit log"
    on: date = EARLIEST  # follows from the dates below, so it is not asked
    applied: Annotated[date | None, Ask("Applied", Shape.DATE)] = None
    issued: Annotated[date | None, Ask("Issued", Shape.DATE)] = None
    expires: Annotated[date | None, Ask("Expires", Shape.DATE)] = None
    status: Annotated[str | None, Ask("Status in the log", Shape.CHOICE, choices=_STATUSES)] = None
    fee: Annotated[Decimal | None, Ask("Fee", Shape.MONEY, least=-999_999_999)] = None
    imported_on: date

    def __post_init__(self) -> None:
        # With no date of its own it goes before everything that staff may record.
        force_setattr(self, "on", min(self.issued or self.applied or EARLIEST, self.imported_on))

    @property
    def shows_a_permit(self) -> bool:
        """A log that calls an application pending or denied outweighs a date in its row."""
        if self.status in (*PENDING, Status.NONE, Status.INCOMPLETE, Status.DISAPPROVED):
            return False
        says_so = self.status in (*IN_FORCE, Status.EXPIRED, Status.STABILIZED, Status.REVOKED)
        return says_so or bool(self.issued or self.expires)


def _kinds_under(family: type[Event]) -> list[type[Event]]:
    return [kind for each in family.__subclasses__() for kind in _kinds_under(each)] or [family]


_NAMES = {kind: _snake_case(kind.__name__) for kind in _kinds_under(Event)}
KINDS: dict[str, type[Event]] = {name: cls for cls, name in _NAMES.items()}


def own_asks(kind: type[Event]) -> dict[str, Ask]:
    """The fields that this kind adds to those of every event."""
    return {name: ask for name, ask in asks_of(kind).items() if name not in asks_of(Event)}
