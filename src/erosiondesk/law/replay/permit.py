"""One permit: its term, its extensions, and how it ends."""

from datetime import date, timedelta

from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import IN_FORCE, Status


class Permit(Struct, eq=False):
    """A permit that was issued, deemed, or taken from an old log."""

    clocks: RunningClocks
    #: The issue, the deemed approval or the row of the old log that began it.
    began_with: ev.Event
    #: Tells its term from that of another permit on the case. The first permit's is 0.
    series: int
    #: Its status, were it never to expire.
    stage: Status
    expires: date | None = None
    is_expired: bool = False
    is_written: bool = False
    extensions: list[int] = field(default_factory=list)
    #: Its issue and its extensions.
    grants: list[ev.PermitGrant] = field(default_factory=list)
    #: The day on which a newer permit took its place.
    replaced_on: date | None = None
    _authorization_ends: date | None = None
    _last_day_set: date | None = None
    _before_revoking: Status | None = None

    @property
    def status(self) -> Status:
        return Status.EXPIRED if self.is_expired and self.stage in IN_FORCE else self.stage

    @property
    def old_log(self) -> ev.Imported | None:
        return self.began_with if isinstance(self.began_with, ev.Imported) else None

    @property
    def issued(self) -> date | None:
        """An old log can show that there is a permit without saying when it was issued."""
        return self.old_log.issued if self.old_log else self.began_with.on

    @property
    def is_deemed(self) -> bool:
        return isinstance(self.began_with, ev.DeemedApproved)

    def allows_new_work(self, day: date) -> bool:
        """Whether work may start that day. On a stabilized site it may, within the term."""
        is_within_term = self.expires is not None and day <= self.expires
        return self.status in IN_FORCE or (self.stage is Status.STABILIZED and is_within_term)

    def write_out(self, event: ev.PermitIssued) -> None:
        if self.stage in IN_FORCE:
            self.stage = Status.ISSUED
        self.is_written = True
        self.grants.append(event)
        self._authorization_ends = event.authorization_ends or self._authorization_ends
        self._last_day_set = event.expires_on or self._last_day_set
        self.set_term(event)

    def extend(self, event: ev.PermitExtended) -> None:
        self.extensions.append(event.days)
        self.grants.append(event)
        self.set_term(event)

    def expire(self, event: ev.Event) -> None:
        self.is_expired = True
        # One that ran out before the office kept it here is history, not work to do.
        if self.old_log and not self.extensions and event.on <= self.old_log.imported_on:
            self.clocks.end(rule_ids.PERMIT_EXPIRY, event, Outcome.LAPSED)

    def set_stable(self, is_stable: bool, event: ev.Event) -> None:
        """Work that starts again on a stabilized site puts the permit back on its term."""
        if is_stable and self.stage in IN_FORCE:
            self.stage = Status.STABILIZED
        elif not is_stable and self.stage is Status.STABILIZED:
            self.stage = Status.ISSUED if self.is_written else Status.DEEMED_APPROVED
            self.set_term(event)

    def set_revoked(self, is_revoked: bool, is_stable: bool, event: ev.Event) -> None:
        """A revocation that is lifted gives back what is left of the term, and no more."""
        if is_revoked and self._before_revoking is None:
            self._before_revoking = self.stage
            self.end(Status.REVOKED, event)
        elif not is_revoked and (before := self._before_revoking):
            self._before_revoking = None
            if self.stage is Status.REVOKED:
                self.stage = before
                self.set_stable(is_stable, event)
                self.set_term(event)

    def end(self, stage: Status, event: ev.Event) -> None:
        self.stage = stage
        self.clocks.end(rule_ids.PERMIT_EXPIRY, event, Outcome.STOPPED)

    def set_term(self, event: ev.Event) -> None:
        if self.old_log and not (self.old_log.issued or self.old_log.expires):
            return  # There is no date to count from.
        self.clocks.end(rule_ids.PERMIT_EXPIRY, event, Outcome.REPLACED)
        counted_from = self.issued or self.began_with.on
        given = self._last_day_set or (self.old_log.expires if self.old_log else None)
        term = self.clocks.start(rule_ids.PERMIT_EXPIRY, event, self.series, counted_from, given)
        if term is None:
            return
        self._lengthen(term)
        self.expires = term.due
        self.is_expired = self.is_expired and term.due < event.on
        if self.stage not in IN_FORCE:
            self.clocks.close(term, event, Outcome.STOPPED)

    def _lengthen(self, term: Deadline) -> None:
        if self.is_deemed:
            term.notes += ("The date of the deemed approval counts as the issue date.",)
        if self.old_log and self.old_log.expires:
            term.due = self.old_log.expires
            term.count = None
            term.notes += (f"The old log's own date is kept: {formatting.full_date(term.due)}.",)
        elif self.old_log:
            term.notes += ("The old log gives no expiration date, so this one is counted.",)
        if self._last_day_set and term.clock.due_field:
            term.due = self._last_day_set
            term.count = None
            term.notes += (
                f"Its last day was set when it was issued: {formatting.full_date(term.due)}.",
            )
        if (ends := self._authorization_ends) and not term.clock.own_term_only:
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
