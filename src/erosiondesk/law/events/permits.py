"""An application, its review and its permit."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import CENT, Event, Orders, concerning
from erosiondesk.law.status import Status


class ReviewEvent(Event, frozen=True):
    topic = "Application and review"


class ApplicationReceived(ReviewEvent, frozen=True, kw_only=True):
    kind = "application_received"
    label = "Application received"
    action = "Receive an application"
    missing: Annotated[str, FieldSpec("Still missing")] = ""


class ApplicationComplete(ReviewEvent, frozen=True, kw_only=True):
    kind = "application_complete"
    label = "Application complete"
    action = "Mark complete"
    date_label = "Date the form, plan and fee were all received"
    #: Needed only after an approval, where marking it complete again could be a slip.
    is_new: Annotated[bool, FieldSpec("This is a new application", FieldType.FLAG)] = False


class InformationRequested(ReviewEvent, frozen=True, kw_only=True):
    kind = "information_requested"
    label = "Information requested"
    action = "Request information"
    date_label = "Applicant notified on"
    needed: Annotated[str, FieldSpec("What is needed", FieldType.LONG_TEXT)] = ""
    in_writing: Annotated[bool, FieldSpec("Asked in writing", FieldType.FLAG)] = True


class InformationReceived(ReviewEvent, frozen=True, kw_only=True):
    kind = "information_received"
    label = "Information received"
    action = "Receive information"
    date_label = "Received on"


class Approved(ReviewEvent, frozen=True, kw_only=True):
    kind = "approved"
    label = "Plan approved"
    action = "Approve the plan"
    date_label = "Applicant notified on"
    despite: Annotated[str, FieldSpec("Why approve with items not met", FieldType.LONG_TEXT)] = ""
    conditions: Annotated[
        str, FieldSpec("Conditions", FieldType.LONG_TEXT, "One per line. The permit repeats them")
    ] = ""


class Disapproved(ReviewEvent, frozen=True, kw_only=True):
    kind = "disapproved"
    label = "Plan disapproved"
    action = "Disapprove the plan"
    date_label = "Applicant notified on"
    reasons: Annotated[str, FieldSpec("Reasons", FieldType.LONG_TEXT)] = ""


class DeemedApproved(ReviewEvent, frozen=True, kw_only=True):
    kind = "deemed_approved"
    label = "Deemed approved"


class PermitEvent(Event, frozen=True):
    topic = "Permit"


class SuretyRequired(PermitEvent, frozen=True, kw_only=True):
    kind = "surety_required"
    label = "Surety required"
    action = "Require a surety"
    amount: Annotated[Decimal | None, FieldSpec("Amount", FieldType.MONEY, minimum=CENT)] = None


class PermitIssued(PermitEvent, frozen=True, kw_only=True):
    kind = "permit_issued"
    label = "Permit issued"
    action = "Issue the permit"
    date_label = "Issued on"
    #: Asked only where the rules leave the date to the office.
    expires_on: Annotated[
        date | None, FieldSpec("The permit's last day", FieldType.DATE, upcoming=True)
    ] = None
    authorization_ends: Annotated[
        date | None,
        FieldSpec("Building permit ends", FieldType.DATE, "If there is one", upcoming=True),
    ] = None
    plan_title: Annotated[str, FieldSpec("The plan's title", hint="From its title block")] = ""
    plan_dated: Annotated[
        date | None, FieldSpec("The plan is dated", FieldType.DATE, "Its latest revision")
    ] = None
    conditions: Annotated[
        str, FieldSpec("Added conditions", FieldType.LONG_TEXT, "One per line")
    ] = ""


class BuildingPermitCleared(PermitEvent, frozen=True, kw_only=True):
    kind = "building_permit_cleared"
    label = "Cleared for a building permit"
    action = "Clear for a building permit"
    building_permit: Annotated[str, FieldSpec("Building permit number")] = ""


class ExtensionRequested(PermitEvent, frozen=True, kw_only=True):
    kind = "extension_requested"
    label = "Extension requested"
    action = "Receive a request for an extension"
    date_label = "Received on"
    days: Annotated[
        int | None, FieldSpec("Days asked for", FieldType.WHOLE, minimum=1, maximum=3650)
    ] = None


WhichRequest = Annotated[
    Orders, concerning("The request", ExtensionRequested.kind, default="oldest")
]


class PermitExtended(PermitEvent, frozen=True, kw_only=True):
    kind = "permit_extended"
    label = "Permit extended"
    action = "Extend the permit"
    date_label = "Granted on"
    concerns: WhichRequest = ()
    days: Annotated[
        int, FieldSpec("Days added", FieldType.WHOLE, required=True, minimum=1, maximum=3650)
    ]
    conditions: Annotated[
        str, FieldSpec("Added conditions", FieldType.LONG_TEXT, "One per line")
    ] = ""


#: The events that can add conditions to a permit.
PermitGrant = Approved | PermitIssued | PermitExtended


class ExtensionRefused(PermitEvent, frozen=True, kw_only=True):
    kind = "extension_refused"
    label = "Extension refused"
    action = "Refuse an extension"
    date_label = "Permittee notified on"
    concerns: WhichRequest = ()
    reasons: Annotated[str, FieldSpec("Reasons", FieldType.LONG_TEXT)] = ""


class PermitExpired(PermitEvent, frozen=True, kw_only=True):
    kind = "permit_expired"
    label = "Permit expired"


class AmendmentRequested(PermitEvent, frozen=True, kw_only=True):
    kind = "amendment_requested"
    label = "Village asked for a plan amendment"
    action = "Ask for a plan amendment"
    changes: Annotated[str, FieldSpec("Changes needed", FieldType.LONG_TEXT)] = ""


class AmendmentSubmitted(PermitEvent, frozen=True, kw_only=True):
    kind = "amendment_submitted"
    label = "Plan amendment submitted"
    action = "Receive a plan amendment"
    date_label = "Received on"
    changes: Annotated[str, FieldSpec("Changes proposed", FieldType.LONG_TEXT)] = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.changes[:40],)


WhichAmendment = Annotated[
    Orders, concerning("The amendment", AmendmentSubmitted.kind, default="oldest")
]


class AmendmentPermitted(PermitEvent, frozen=True, kw_only=True):
    kind = "amendment_permitted"
    label = "Written permission to amend the plan"
    action = "Permit a plan amendment"
    concerns: WhichAmendment = ()
    changes: Annotated[str, FieldSpec("Changes allowed", FieldType.LONG_TEXT)] = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.changes[:40],)


class AmendmentRefused(PermitEvent, frozen=True, kw_only=True):
    kind = "amendment_refused"
    label = "Plan amendment refused"
    action = "Refuse a plan amendment"
    date_label = "Permittee notified on"
    concerns: WhichAmendment = ()
    reasons: Annotated[str, FieldSpec("Reasons", FieldType.LONG_TEXT)] = ""


class PlanAmended(PermitEvent, frozen=True, kw_only=True):
    kind = "plan_amended"
    label = "Plan amended"
    action = "Record the amended plan"
    concerns: Annotated[
        Orders, concerning("The permission", AmendmentPermitted.kind, default="oldest")
    ] = ()
    changes: Annotated[str, FieldSpec("What changed", FieldType.LONG_TEXT)] = ""


class Transferred(PermitEvent, frozen=True, kw_only=True):
    """A change of owner, of permittee, or of both. Earlier violations stay with who had them."""

    kind = "transferred"
    label = "Transferred"
    action = "Transfer to a new owner or permittee"
    new_owner: Annotated[str, FieldSpec("New owner", FieldType.PARTY, "No change")] = ""
    new_permittee: Annotated[str, FieldSpec("New permittee", FieldType.PARTY, "The new owner")] = ""
    permit_stays: Annotated[
        bool, FieldSpec("Only the land changes hands, not the permit", FieldType.FLAG)
    ] = False

    @property
    def permittee(self) -> str:
        """Who holds the permit from then on, or an empty string if that does not change."""
        return "" if self.permit_stays else self.new_permittee or self.new_owner


class PutUnderDevelopersPermit(PermitEvent, frozen=True, kw_only=True):
    """From this day a lot works under the developer's permit, until it gets one of its own."""

    kind = "under_developers_permit"
    label = "Put under the developer's permit"
    action = "Put this lot under the developer's permit"


class DevelopersPermitChanged(PermitEvent, frozen=True, kw_only=True):
    """A change in the developer's permit, as a lot under it sees it. It is never stored."""

    kind = "developers_permit_changed"
    label = "Developer's permit"
    status: Annotated[
        str,
        FieldSpec("Status", FieldType.CHOICE, choices={each.value: each.label for each in Status}),
    ] = ""
