"""Violations, the notices and orders against them, and the village's own work."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import CENT, Event, Orders, concerning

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
    "other": "Another ground, given in the remarks for the recipient",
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

ComplyBy = Annotated[
    date | None, FieldSpec("Comply by", FieldType.DATE, "If a date is given", upcoming=True)
]
Found = Annotated[
    str, FieldSpec("The finding", FieldType.LONG_TEXT, "What was found, when and by whom")
]
AnyProvision = Annotated[str, FieldSpec("Provision", hint="Every violation")]
Tracking = Annotated[str, FieldSpec("Tracking number", hint="For certified mail")]
WhichViolations = Annotated[Orders, concerning("The violations", "violation")]
WhichProvisions = Annotated[Orders, concerning("The violations", "violation", replaces="provision")]
WhichStopWork = Annotated[Orders, concerning("The stop-work orders", "stop_work_posted")]


class EnforcementEvent(Event, frozen=True):
    topic = "Violations and orders"


class Notice(EnforcementEvent, frozen=True, kw_only=True):
    """Something that is served. Its first service is given here, and any other as NoticeServed."""

    to: Annotated[str, FieldSpec("Addressed to", FieldType.PARTY)] = ""
    #: How it was served on its date, on every recipient.
    served: Annotated[
        str, FieldSpec("Served", FieldType.CHOICE, "Not yet", choices=SERVICES, is_open=True)
    ] = ""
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
        str, FieldSpec("Evidence", FieldType.LONG_TEXT, "What was seen. Notices print this.")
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
    ground: Annotated[
        str, FieldSpec("Ground", FieldType.CHOICE, "Not stated", choices=GROUNDS, is_open=True)
    ] = ""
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
            "How",
            FieldType.CHOICE,
            required=True,
            choices=SERVICES | {RETURNED: "Returned"},
            is_open=True,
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


class NoticeOfIntent(JointNotice, frozen=True, kw_only=True):
    kind = "notice_of_intent"
    topic = "Village work"
    label = "Notice of intent"
    action = "Issue a notice of intent"
    concerns: WhichStopWork = ()
    work: Annotated[str, FieldSpec("The work to be done", FieldType.LONG_TEXT)] = ""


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


#: The notices and orders that compliance cures.
Demand = WarningGiven | NoticeOfViolation | StopWorkPosted
