"""The status of a case. Nobody sets it: it is computed from the timeline."""

from enum import StrEnum


class Status(StrEnum):
    """How far a case's application or permit has come."""

    NONE = "none"
    INCOMPLETE = "incomplete"
    UNDER_REVIEW = "under_review"
    AWAITING_INFORMATION = "awaiting_information"
    APPROVED = "approved"
    DISAPPROVED = "disapproved"
    DEEMED_APPROVED = "deemed_approved"
    ISSUED = "issued"
    UNDER_DEVELOPER = "under_developer"  # a lot that has no permit of its own
    EXPIRED = "expired"
    STABILIZED = "stabilized"
    REVOKED = "revoked"
    WITHDRAWN = "withdrawn"
    CLOSED = "closed"

    @property
    def label(self) -> str:
        return _LABELS.get(self) or self.replace("_", " ").capitalize()


_LABELS = {
    Status.NONE: "No application",
    Status.DEEMED_APPROVED: "Deemed approved",
    Status.UNDER_DEVELOPER: "Under developer's permit",
}

PENDING = frozenset({Status.UNDER_REVIEW, Status.AWAITING_INFORMATION})
#: The stages of an application that is still on its way to a permit.
OPEN_APPLICATION = PENDING | {Status.INCOMPLETE, Status.APPROVED}
#: With one of these, the application has led to no permit.
NO_PERMIT = PENDING | {Status.NONE, Status.INCOMPLETE, Status.DISAPPROVED}
WITH_APPLICANT = frozenset({Status.INCOMPLETE, Status.AWAITING_INFORMATION})
IN_FORCE = frozenset({Status.ISSUED, Status.DEEMED_APPROVED})
ENDED = frozenset({Status.WITHDRAWN, Status.CLOSED})
