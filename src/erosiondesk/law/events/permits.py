"""An application, its review and its permit."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from erosiondesk.law.asks import Ask, Shape
from erosiondesk.law.events.base import CENT, Event


class Review(Event, frozen=True):
    topic = "Application and review"


class ApplicationReceived(Review, frozen=True, kw_only=True):
    kind = "application_received"
    label = "Application received"
    action = "Receive an application"
    missing: Annotated[str, Ask("Still missing")] = ""


class ApplicationComplete(Review, frozen=True, kw_only=True):
    kind = "application_complete"
    label = "Application complete"
    action = "Mark complete"
    date_label = "Form, plan and fee all in on"


class InformationRequested(Review, frozen=True, kw_only=True):
    kind = "information_requested"
    label = "Information requested"
    action = "Request information"
    date_label = "Applicant told on"
    needed: Annotated[str, Ask("What is needed", Shape.LONG_TEXT)] = ""
    in_writing: Annotated[bool, Ask("Asked in writing", Shape.FLAG)] = True


class InformationReceived(Review, frozen=True, kw_only=True):
    kind = "information_received"
    label = "Information received"
    action = "Receive information"
    date_label = "Received on"


class Approved(Review, frozen=True, kw_only=True):
    kind = "approved"
    label = "Plan approved"
    action = "Approve the plan"
    date_label = "Applicant told on"
    despite: Annotated[str, Ask("Why approve with items not met", Shape.LONG_TEXT)] = ""


class Disapproved(Review, frozen=True, kw_only=True):
    kind = "disapproved"
    label = "Plan disapproved"
    action = "Disapprove the plan"
    date_label = "Applicant told on"
    reasons: Annotated[str, Ask("Reasons", Shape.LONG_TEXT)] = ""


class DeemedApproved(Review, frozen=True, kw_only=True):
    kind = "deemed_approved"
    label = "Approved by silence"


class Permitting(Event, frozen=True):
    topic = "Permit"


class SuretyRequired(Permitting, frozen=True, kw_only=True):
    kind = "surety_required"
    label = "Surety required"
    action = "Require a surety"
    amount: Annotated[Decimal | None, Ask("Amount", Shape.MONEY, least=CENT)] = None


class PermitIssued(Permitting, frozen=True, kw_only=True):
    kind = "permit_issued"
    label = "Permit issued"
    action = "Issue the permit"
    date_label = "Issued on"
    authorization_ends: Annotated[
        date | None, Ask("Building permit ends", Shape.DATE, "If there is one", ahead=True)
    ] = None
    conditions: Annotated[str, Ask("Added conditions", Shape.LONG_TEXT)] = ""


class BuildingPermitCleared(Permitting, frozen=True, kw_only=True):
    kind = "building_permit_cleared"
    label = "Cleared for a building permit"
    action = "Clear for a building permit"
    building_permit: Annotated[str, Ask("Building permit number")] = ""


class PermitExtended(Permitting, frozen=True, kw_only=True):
    kind = "permit_extended"
    label = "Permit extended"
    action = "Extend the permit"
    date_label = "Granted on"
    days: Annotated[int, Ask("Days added", Shape.WHOLE, required=True, least=1, most=3650)]
    conditions: Annotated[str, Ask("Added conditions", Shape.LONG_TEXT)] = ""


class PermitExpired(Permitting, frozen=True, kw_only=True):
    kind = "permit_expired"
    label = "Permit expired"


class AmendmentRequested(Permitting, frozen=True, kw_only=True):
    kind = "amendment_requested"
    label = "Village asked for a plan amendment"
    action = "Ask for a plan amendment"
    changes: Annotated[str, Ask("Changes needed", Shape.LONG_TEXT)] = ""


class AmendmentPermitted(Permitting, frozen=True, kw_only=True):
    kind = "amendment_permitted"
    label = "Written permission to amend the plan"
    action = "Permit a plan amendment"
    changes: Annotated[str, Ask("Changes allowed", Shape.LONG_TEXT)] = ""


class PlanAmended(Permitting, frozen=True, kw_only=True):
    kind = "plan_amended"
    label = "Plan amended"
    action = "Record the amended plan"
    changes: Annotated[str, Ask("What changed", Shape.LONG_TEXT)] = ""


class Transferred(Permitting, frozen=True, kw_only=True):
    kind = "transferred"
    label = "Transferred to a new owner"
    action = "Transfer to a new owner"
    new_owner: Annotated[str, Ask("New owner", Shape.PARTY, required=True)]
