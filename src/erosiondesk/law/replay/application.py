"""One application: its rounds of review, and the decision on it."""

from datetime import date

from msgspec import Struct, field

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.replay.permit import Permit
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.readings import INFORMATION_REQUEST
from erosiondesk.law.status import Status

_DEEMED_NOTE = (
    "The day after the last day counts as the issue date, and a later request or disapproval "
    "does not undo it. Both points are this program's interpretation."
)


class Application(Struct, eq=False):
    """An application, from its receipt to its permit. A case starts with a blank one."""

    clocks: RunningClocks
    stage: Status = Status.NONE
    applied: date | None = None
    #: The events that took effect on it, in order.
    events: list[ev.Event] = field(default_factory=list)
    #: The times that it was marked complete again after a disapproval.
    resubmittals: list[ev.Event] = field(default_factory=list)
    #: Its permit, unless the appeals board has reversed that.
    permit: Permit | None = None
    is_approved: bool = False
    #: The day that it was withdrawn, if that left an earlier approval as the case's application.
    set_aside_on: date = date.max
    requests: int = 0  # for information, in this round of review
    _round: int = 0

    @property
    def is_from_old_log(self) -> bool:
        return any(isinstance(event, ev.Imported) for event in self.events)

    @property
    def submission(self) -> ev.Event | None:
        """The event by which it was first received."""
        kinds = ev.ApplicationReceived | ev.ApplicationComplete
        return next((event for event in self.events if isinstance(event, kinds)), None)

    def apply(self, event: ev.ReviewEvent) -> None:
        self.events.append(event)
        match event:
            case ev.ApplicationReceived():
                self.applied = self.applied or event.on
                self.stage = Status.INCOMPLETE
            case ev.ApplicationComplete():
                self._complete(event)
            case ev.InformationRequested():
                self._request_information(event)
            case ev.InformationReceived():
                self._start_review(event)
            case ev.Approved() | ev.Disapproved():
                self.is_approved = isinstance(event, ev.Approved)
                self.stage = Status.APPROVED if self.is_approved else Status.DISAPPROVED
                self.end_review(event, Outcome.MET)
            case ev.DeemedApproved():
                self.is_approved = True
                self.end_review(event, Outcome.LAPSED)

    def end_review(self, event: ev.Event, outcome: Outcome) -> None:
        self.clocks.end(rule_ids.REVIEW_DECISION, event, outcome)
        self.clocks.end(rule_ids.DEEMED_APPROVAL, event, outcome)

    def _complete(self, event: ev.Event) -> None:
        self.applied = self.applied or event.on
        if self.stage is Status.DISAPPROVED:
            self.resubmittals.append(event)
        if self.stage is not Status.AWAITING_INFORMATION:
            self._round = event.order
            self.requests = 0
            self.is_approved = False
        self._start_review(event)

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
