"""The successive applications and permits of a case, and the status that they give it."""

from datetime import date

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, day_of
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.replay.application import Application
from erosiondesk.law.replay.permit import Permit
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import ENDED, IN_FORCE, OPEN_APPLICATION, PENDING, Status

_KEPT_FROM_A_LOG = ENDED | IN_FORCE | {Status.STABILIZED, Status.REVOKED}
#: The stages of an application that no other can follow yet.
_UNDECIDED = PENDING | {Status.NONE, Status.INCOMPLETE}
#: The statuses in which marking an application complete can only mean a new one.
_OVER = ENDED | {Status.EXPIRED, Status.REVOKED}
#: The stages of an application that came to nothing.
_DROPPED = frozenset({Status.WITHDRAWN, Status.DISAPPROVED})
_SAY_IF_NEW = "If this is another application, say that it is a new one."


class Permitting:
    """The applications and permits of a case during a replay, oldest first."""

    def __init__(self, clocks: RunningClocks) -> None:
        self.clocks = clocks
        #: The latest, unless that was withdrawn and left an earlier approval standing.
        self.application = Application(clocks)
        self.applications = [self.application]
        self.permits: list[Permit] = []
        self._earlier: Application | None = None
        self._is_stable = False
        #: The application that was to renew an expired permit when the site was stabilized.
        self._stable_under: Application | None = None
        self._is_put_under_developer = False
        self._developers_status = Status.NONE

    @property
    def permit(self) -> Permit | None:
        return self.permits[-1] if self.permits else None

    @property
    def status(self) -> Status:
        """The latest permit's status, unless it is over and a later application stands."""
        application = self.application
        permit = self.permit
        if self.relies_on_developer and application.stage is not Status.CLOSED:
            if self.is_covered and not self._is_stable:
                return Status.UNDER_DEVELOPER
            if self._is_stable and application.stage not in OPEN_APPLICATION:
                return Status.STABILIZED
            if application.stage is Status.WITHDRAWN:
                return Status.NONE
        if permit is None:
            return application.stage
        is_dropped = application.stage in _DROPPED and permit.stage not in ENDED
        if application.permit or permit.status in IN_FORCE or is_dropped:
            return permit.status
        return application.stage

    @property
    def relies_on_developer(self) -> bool:
        """Whether it is a lot put under the developer's permit, and has none of its own."""
        return self._is_put_under_developer and not self.permits

    @property
    def is_covered(self) -> bool:
        """Whether the developer's permit allows work on this lot."""
        return self.relies_on_developer and self._developers_status in IN_FORCE

    @property
    def to_issue(self) -> Application:
        """The application that a permit issued now would be for.

        An approval can be used until the next application is complete.
        """
        latest = self.application
        if latest.stage is Status.INCOMPLETE and (earlier := self._earlier):
            is_unwritten = earlier.permit is not None and not earlier.permit.is_written
            if earlier.stage is Status.APPROVED or is_unwritten:
                return earlier
        is_unapproved = latest.stage in PENDING | _DROPPED
        if is_unapproved and self.permit and self.permit.status is Status.DEEMED_APPROVED:
            return next(each for each in self.applications if each.permit is self.permit)
        return latest

    def begins_permit(self, event: ev.Event) -> bool:
        is_issue = isinstance(event, ev.PermitIssued) and not self.to_issue.permit
        return is_issue or isinstance(event, ev.DeemedApproved)

    def begins_application(self, event: ev.Event) -> bool:
        """Whether the event opens another application, after an earlier one."""
        if self.application.stage in _UNDECIDED:
            return False
        if isinstance(event, ev.ApplicationComplete):
            is_resubmittal = self.application.stage is Status.DISAPPROVED
            is_over = self.status in _OVER or self.application.stage in ENDED
            return event.is_new or (is_over and not is_resubmittal)
        return isinstance(event, ev.ApplicationReceived)

    def ends_case(self, event: ev.Event) -> bool:
        """Whether it closes or withdraws the whole case, and not just a later application."""
        has_other_permit = self.relies_on_developer or (
            self.permit is not None
            and self.permit.stage not in (*ENDED, Status.DISAPPROVED)
            and not self.application.permit
        )
        has_other = has_other_permit or self.to_issue is not self.application
        return isinstance(event, ev.Closed) or (isinstance(event, ev.Withdrawn) and not has_other)

    def why_no_effect(self, event: ev.Event) -> str | None:
        """Why this event, though it goes on the record, would change no status and no clock."""
        permit = self.permit
        match event:
            case ev.ReviewEvent() if event.action and not self.begins_application(event):
                return self._why_no_review_step(event)
            case ev.Withdrawn() if self.application.stage in ENDED:
                what = "case" if self.status in ENDED else "application"
                return f"The {what} is already {self.application.stage}."
            case ev.Closed() if self.status is Status.CLOSED:
                has_work_open = any(not d.outlasts_case for d in self.clocks.running)
                return None if has_work_open else "The case is already closed."
            case ev.PermitIssued(authorization_ends=None, expires_on=None):
                issued = self.to_issue.permit
                if issued and issued.is_written:
                    return "The permit was issued before. To give it more time, extend it."
            case ev.WorkResumed() if self._is_stable:
                return f"The site was finally stabilized, so use “{ev.WorkStarted.action}” instead."
            case ev.PutUnderDevelopersPermit() if permit:
                return "This lot has a permit of its own."
            case ev.PermitExtended() | ev.ExtensionRequested() if not permit:
                return "There is no permit to extend."
            case ev.Revoked() if not permit:
                return "There is no permit to revoke."
        return None

    def _why_no_review_step(self, event: ev.ReviewEvent) -> str | None:
        application = self.application
        stage = application.stage
        advice = f" {_SAY_IF_NEW}" if isinstance(event, ev.ApplicationComplete) else ""
        if permit := application.permit:
            if permit.is_deemed:
                deemed_on = formatting.full_date(permit.began_with.on)
                return f"The plan was deemed approved on {deemed_on}.{advice}"
            return f"The permit has been issued, so the review is over.{advice}"
        match event:
            case ev.ApplicationComplete() if application.is_approved:
                return f"The plan has already been approved.{advice}"
            case ev.ApplicationReceived() if stage in PENDING:
                return "The application was already complete."
            case ev.ApplicationComplete() if self.clocks.find(rule_ids.REVIEW_DECISION):
                return "The application was already complete, and its review keeps its dates."
            case ev.InformationRequested() if stage not in PENDING:
                return "No complete application is under review."
            case ev.InformationReceived() if stage is not Status.AWAITING_INFORMATION:
                return "No information is awaited, so no clock starts."
            case ev.Approved() | ev.Disapproved() if stage in ENDED:
                return f"The case is already {stage}."
        return None

    def apply(self, event: ev.Event) -> None:
        permit = self.permit
        match event:
            case ev.ReviewEvent():
                if self.begins_application(event):
                    self._earlier, self.application = self.application, Application(self.clocks)
                    self.applications.append(self.application)
                self.application.apply(event)
                if isinstance(event, ev.DeemedApproved):
                    deemed = self._add_permit(self.application, event, Status.DEEMED_APPROVED)
                    deemed.set_stable(self._is_stable, event)
                    deemed.set_term(event)
            case ev.Imported():
                self._take_history(event)
            case ev.PermitIssued():
                self._issue(event)
            case ev.PutUnderDevelopersPermit():
                self._is_put_under_developer = True
            case ev.DevelopersPermitChanged():
                self._developers_status = Status(event.status)
            case ev.PermitExtended() if permit:
                permit.extend(event)
            case ev.PermitExpired() if permit:
                permit.expire(event)
            case ev.WorkStarted() | ev.FinalStabilization():
                self._is_stable = isinstance(event, ev.FinalStabilization)
                is_renewing = permit and permit.is_expired and not self.application.permit
                self._stable_under = self.application if self._is_stable and is_renewing else None
                if permit:
                    permit.set_stable(self._is_stable, event)
            case ev.Withdrawn() | ev.Closed():
                self._end(event)

    def set_revoked(self, is_revoked: bool, event: ev.Event) -> None:
        if self.permit:
            self.permit.set_revoked(is_revoked, self._is_stable, event)

    def reverse(self, granted: ev.Event, decision: ev.Event) -> None:
        """Apply the board's reversal of an approval or of a permit's issue."""
        for application in self.applications:
            permit = application.permit
            is_standing = application.is_approved or permit is not None
            if granted not in application.events or not is_standing:
                continue
            if application.stage in ENDED or (permit and permit is not self.permit):
                continue
            if permit:
                permit.end(Status.DISAPPROVED, decision)
                permit.expires = min(permit.expires or decision.on, decision.on)
            application.stage = Status.DISAPPROVED
            application.is_approved = False
            application.permit = None
            self._stop_tasks_of(application, decision)

    def next_by_time(self) -> ev.Event | None:
        """What happens next if nobody does anything. Each has an order that no entry has."""
        coming: list[ev.Event] = []
        if deemed := self.clocks.find(rule_ids.DEEMED_APPROVAL):
            order = -2 * len(self.permits) - 1
            coming.append(ev.DeemedApproved(on=day_of(deemed.due) + DAY, order=order))
        is_running = self.permit is not None and not self.permit.is_expired
        if is_running and (term := self.clocks.find(rule_ids.PERMIT_EXPIRY)):
            coming.append(ev.PermitExpired(on=day_of(term.due) + DAY, order=-2 * len(self.permits)))
        return min(coming, key=lambda event: event.on, default=None)

    def _add_permit(self, application: Application, event: ev.Event, stage: Status) -> Permit:
        if earlier := self.permit:
            earlier.replaced_on = event.on
        if earlier or self._is_put_under_developer:  # Except in a renewal, that was other work.
            self._is_stable = self._stable_under is application
        permit = Permit(self.clocks, event, len(self.permits), stage)
        self.permits.append(permit)
        application.permit = permit
        application.stage = Status.ISSUED
        self.clocks.note_permit(event, application.applied or date.min)
        return permit

    def _issue(self, event: ev.PermitIssued) -> None:
        application = self.to_issue
        application.events.append(event)
        permit = application.permit or self._add_permit(application, event, Status.ISSUED)
        if application is self.application:
            application.end_review(event, Outcome.MET)
        permit.set_stable(self._is_stable, event)
        permit.write_out(event)

    def _end(self, event: ev.Withdrawn | ev.Closed) -> None:
        stage = Status.CLOSED if isinstance(event, ev.Closed) else Status.WITHDRAWN
        application, standing = self.application, self.to_issue
        if not self.ends_case(event):
            self._stop_tasks_of(application, event)
            if standing.stage is Status.APPROVED:
                application.set_aside_on = event.on
                self.application, self._earlier = standing, None
        elif self.permit:
            self.permit.stage = stage
        application.stage = stage
        application.is_approved = application.permit is not None

    def _stop_tasks_of(self, application: Application, event: ev.Event) -> None:
        def is_its_own(deadline: Deadline) -> bool:
            is_about_its_fee = isinstance(deadline.trigger, ev.FeePaid | ev.FeeWaived)
            return deadline.trigger in application.events or is_about_its_fee

        self.clocks.stop(event, lambda deadline: not deadline.clock.during and is_its_own(deadline))

    def _take_history(self, event: ev.Imported) -> None:
        application = self.application
        application.events.append(event)
        application.applied = event.applied or application.applied
        stated = Status(event.status) if event.status else None
        if not event.shows_a_permit:
            if application.stage is Status.NONE:
                application.stage = stated or Status.INCOMPLETE
                application.is_approved = stated is Status.APPROVED
            return
        stage = stated if stated and stated in _KEPT_FROM_A_LOG else Status.ISSUED
        permit = self._add_permit(application, event, stage)
        application.is_approved = permit.is_written = True
        application.stage = stage if stage in ENDED else application.stage
        permit.is_expired = stated is Status.EXPIRED and not (event.issued or event.expires)
        application.end_review(event, Outcome.STOPPED)
        if stated in ENDED and event.expires and not self.clocks.running:
            permit.expires = event.expires  # It is over, and there is nothing to count.
        else:
            permit.set_term(event)
