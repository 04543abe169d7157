"""The life of an application and its permit: review, deemed approval, term and extensions."""

from datetime import date, timedelta

from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, day_of
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.readings import INFORMATION_REQUEST
from erosiondesk.law.status import ENDED, IN_FORCE, PENDING, Status

_KEPT_FROM_A_LOG = ENDED | IN_FORCE | {Status.STABILIZED, Status.REVOKED}
_DEEMED_NOTE = (
    "The day after the last day counts as the issue date, and a later request or disapproval "
    "does not undo it. Both points are this program's interpretation."
)


class PermitState(Struct):
    """The application and permit of a case during a replay."""

    clocks: RunningClocks
    #: The status, were the permit never to expire.
    stage: Status = Status.NONE
    expired: bool = False
    applied: date | None = None
    issued: date | None = None
    expires: date | None = None
    plan_approved: bool = False
    deemed_on: date | None = None
    requests: int = 0  # for information, in this round of review
    extensions: list[int] = field(default_factory=list)
    may_amend: bool = False
    _round: int = 0
    _before_revoking: Status | None = None
    _is_written: bool = False
    _is_stable: bool = False
    _authorization_ends: date | None = None
    _old_log: ev.Imported | None = None

    @property
    def status(self) -> Status:
        return Status.EXPIRED if self.expired and self.stage in IN_FORCE else self.stage

    @property
    def issued_if_known(self) -> date | None:
        """An old log can show that there is a permit without saying when it was issued."""
        return self._old_log.issued if self._old_log else self.issued

    @property
    def _has_work_open(self) -> bool:
        return any(not d.outlasts_case for d in self.clocks.running)

    def why_no_effect(self, event: ev.Event) -> str | None:
        """Why this event, though it goes on the record, would change no status and no clock."""
        match event:
            case ev.Imported():
                return None  # History always counts.
            case ev.ReviewEvent() if self.issued and event.action:
                if self.deemed_on:
                    return (
                        f"The plan was deemed approved on {formatting.full_date(self.deemed_on)}."
                    )
                return "The permit has been issued, so the review is over."
            case ev.ApplicationReceived() | ev.ApplicationComplete() if self.plan_approved:
                return "The plan has already been approved."
            case ev.ApplicationReceived() if self.stage in PENDING:
                return "The application was already complete."
            case ev.ApplicationComplete() if self.clocks.find(rule_ids.REVIEW_DECISION):
                return "The application was already complete, and its review keeps its dates."
            case ev.InformationRequested() if self.stage not in PENDING:
                return "No complete application is under review."
            case ev.InformationReceived() if self.stage is not Status.AWAITING_INFORMATION:
                return "No information is awaited, so no clock starts."
            case ev.Approved() | ev.Disapproved() | ev.Withdrawn() if self.stage in ENDED:
                return f"The case is already {self.stage}."
            case ev.Closed() if self.stage is Status.CLOSED and not self._has_work_open:
                return "The case is already closed."
            case ev.PermitIssued(authorization_ends=None) if self._is_written:
                return "The permit was issued before. To give it more time, extend it."
            case ev.PermitExtended() if not self.issued:
                return "There is no permit to extend."
            case ev.Revoked() if not self.issued:
                return "There is no permit to revoke."
        return None

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.Imported():
                self._take_history(event)
            case ev.ApplicationReceived():
                self.applied = self.applied or event.on
                self.stage = Status.INCOMPLETE
            case ev.ApplicationComplete():
                self.applied = self.applied or event.on
                if self.stage is not Status.AWAITING_INFORMATION:
                    self._round, self.requests, self.plan_approved = event.order, 0, False
                self._start_review(event)
            case ev.InformationRequested():
                self._request_information(event)
            case ev.InformationReceived():
                self._start_review(event)
            case ev.Approved() | ev.Disapproved():
                self.plan_approved = isinstance(event, ev.Approved)
                self.stage = Status.APPROVED if self.plan_approved else Status.DISAPPROVED
                self._end_review(event, Outcome.MET)
            case ev.DeemedApproved():
                self.stage, self.plan_approved = Status.DEEMED_APPROVED, True
                self.issued = self.deemed_on = event.on
                self._end_review(event, Outcome.LAPSED)
                self._set_term(event)
            case ev.PermitIssued():
                self._issue(event)
            case ev.PermitExtended():
                self.extensions.append(event.days)
                self._set_term(event)
            case ev.PermitExpired():
                self._expire(event)
            case ev.AmendmentPermitted() | ev.PlanAmended():
                self.may_amend = isinstance(event, ev.AmendmentPermitted)
            case ev.WorkStarted() | ev.FinalStabilization():
                self._is_stable = isinstance(event, ev.FinalStabilization)
                if self._is_stable and self.stage in IN_FORCE:
                    self.stage = Status.STABILIZED
            case ev.Withdrawn() | ev.Closed():
                self.stage = Status.CLOSED if isinstance(event, ev.Closed) else Status.WITHDRAWN
                self.plan_approved = self.issued is not None

    def set_revoked(self, is_revoked: bool, event: ev.Event) -> None:
        """A revocation that is lifted gives back what is left of the term, and no more."""
        if is_revoked and self._before_revoking is None:
            self._before_revoking, self.stage = self.stage, Status.REVOKED
            self.clocks.end(rule_ids.PERMIT_EXPIRY, event, Outcome.STOPPED)
        elif not is_revoked and (before := self._before_revoking):
            self._before_revoking = None
            if self.stage is Status.REVOKED:
                self.stage = Status.STABILIZED if self._is_stable and before in IN_FORCE else before
                self._set_term(event)

    def next_by_time(self) -> ev.Event | None:
        """What happens next if nobody does anything."""
        if deemed := self.clocks.find(rule_ids.DEEMED_APPROVAL):
            return ev.DeemedApproved(on=day_of(deemed.due) + DAY, order=-1)
        if not self.expired and (term := self.clocks.find(rule_ids.PERMIT_EXPIRY)):
            return ev.PermitExpired(on=day_of(term.due) + DAY, order=-2)
        return None

    def _start_review(self, event: ev.Event) -> None:
        self.stage = Status.UNDER_REVIEW
        self.clocks.start(rule_ids.REVIEW_DECISION, event, self._round)
        if not self.clocks.find(rule_ids.DEEMED_APPROVAL) and (
            deemed := self.clocks.start(rule_ids.DEEMED_APPROVAL, event, self._round)
        ):
            deemed.notes += (_DEEMED_NOTE,)

    def _request_information(self, event: ev.Event) -> None:
        self.stage = Status.AWAITING_INFORMATION
        self.requests += 1
        self.clocks.end(rule_ids.REVIEW_DECISION, event, Outcome.MET)
        if self.clocks.find(rule_ids.DEEMED_APPROVAL) and not self.clocks.reads_otherwise(
            INFORMATION_REQUEST
        ):
            self.clocks.end(rule_ids.DEEMED_APPROVAL, event, Outcome.MET)

    def _end_review(self, event: ev.Event, outcome: Outcome) -> None:
        self.clocks.end(rule_ids.REVIEW_DECISION, event, outcome)
        self.clocks.end(rule_ids.DEEMED_APPROVAL, event, outcome)

    def _issue(self, event: ev.PermitIssued) -> None:
        if not self.issued or self.stage in IN_FORCE:
            self.stage = Status.STABILIZED if self._is_stable else Status.ISSUED
        self.issued, self._is_written = self.issued or event.on, True
        self._authorization_ends = event.authorization_ends or self._authorization_ends
        self._end_review(event, Outcome.MET)
        self._set_term(event)

    def _expire(self, event: ev.Event) -> None:
        self.expired = True
        # One that ran out before the office kept it here is history, not work to do.
        if self._old_log and not self.extensions and event.on <= self._old_log.imported_on:
            self.clocks.end(rule_ids.PERMIT_EXPIRY, event, Outcome.LAPSED)

    def _take_history(self, event: ev.Imported) -> None:
        self.applied = event.applied or self.applied
        stated = Status(event.status) if event.status else None
        if not event.shows_a_permit:
            if self.stage is Status.NONE:
                self.stage = stated or Status.INCOMPLETE
                self.plan_approved = stated is Status.APPROVED
            return
        self._old_log, self.plan_approved, self._is_written = event, True, True
        self.issued = event.issued or event.on
        self.stage = stated if stated and stated in _KEPT_FROM_A_LOG else Status.ISSUED
        self.expired = stated is Status.EXPIRED and not (event.issued or event.expires)
        self._end_review(event, Outcome.STOPPED)
        if stated in ENDED and event.expires and not self.clocks.running:
            self.expires = event.expires  # It is over, and there is nothing to count.
        else:
            self._set_term(event)

    def _set_term(self, event: ev.Event) -> None:
        if self._old_log and not (self._old_log.issued or self._old_log.expires):
            return  # There is no date to count from.
        self.clocks.end(rule_ids.PERMIT_EXPIRY, event, Outcome.REPLACED)
        term = self.clocks.start(rule_ids.PERMIT_EXPIRY, event, series=0, counted_from=self.issued)
        if term is None:
            return
        self._lengthen(term)
        self.expires = term.due
        self.expired = self.expired and term.due < event.on
        if self.stage not in IN_FORCE:
            self.clocks.close(term, event, Outcome.STOPPED)

    def _lengthen(self, term: Deadline) -> None:
        if self.deemed_on:
            term.notes += ("The date of the deemed approval counts as the issue date.",)
        if self._old_log and self._old_log.expires:
            term.due, term.count = self._old_log.expires, None
            term.notes += (f"The old log's own date is kept: {formatting.full_date(term.due)}.",)
        if ends := self._authorization_ends:
            which = "later, so it governs" if ends > term.due else "not later"
            term.notes += (
                f"The building permit ends {formatting.full_date(ends)}, which is {which}.",
            )
            term.due = max(term.due, ends)
        for days in self.extensions:
            term.due += timedelta(days)
            added = formatting.counted(days, "day")
            term.notes += (
                f"An extension of {added} brings it to {formatting.full_date(term.due)}.",
            )
