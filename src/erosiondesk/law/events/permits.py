"""An application, its review and its permit."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from erosiondesk.law.asks import Ask, Shape
from erosiondesk.law.events.base import CENT, Event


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
