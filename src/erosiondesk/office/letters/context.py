"""What a letter is written from: its case, its event, and the day on which it is written."""

from datetime import date
from functools import cached_property

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.enforcement.forfeitures import Forfeitures
from erosiondesk.law.enforcement.state import Appeal, EnforcementState
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.replay.replay import CaseSummary
from erosiondesk.law.rules.pack import Rule, in_force
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import payments, sureties


class LetterContext(Struct, frozen=True, dict=True):
    """The facts that a letter's merge fields, recipient and table are read from."""

    desk: Desk
    case: Case
    #: The day on which the letter is written.
    on: date
    #: The event that the letter is about. None for a letter about the case as a whole.
    about: ev.Event | None

    @cached_property
    def summary(self) -> CaseSummary:
        return self.case.assessment.result.summary_on(self.on)

    @cached_property
    def enforcement(self) -> EnforcementState:
        return self.case.assessment.result.enforcement(self.on)

    @cached_property
    def forfeitures(self) -> Forfeitures:
        return self.case.assessment.result.forfeitures(self.on)

    @property
    def event_date(self) -> date:
        return self.about.on if self.about else self.on

    @cached_property
    def violations(self) -> list[RecordedViolation]:
        """The violations that were open on the event's date or, if none was, the latest one."""
        every = self.forfeitures.violations
        open_then = [each for each in every if each.violation.on <= self.event_date <= each.last]
        return open_then or every[-1:]

    @cached_property
    def appeal(self) -> Appeal | None:
        """The appeal whose hearing or decision the letter is about or, failing that, the latest."""
        appeals = self.enforcement.appeals
        its_own = (appeal for appeal in appeals if self.about in (appeal.hearing, appeal.ended))
        return next(its_own, appeals[-1] if appeals else None)

    @cached_property
    def receipt(self) -> payments.Receipt | None:
        """The receipt of the payment that the letter is about."""
        if not (isinstance(self.about, ev.LedgerEntry) and self.about.receipt):
            return None
        return payments.receipts_of(self.desk, self.case).get(self.about.receipt)

    @cached_property
    def holding(self) -> sureties.Holding | None:
        """This case's share of the surety that the letter is about."""
        if not isinstance(self.about, ev.LedgerEntry):
            return None
        holdings = sureties.of_case(self.desk, self.case)
        return next((each for each in holdings if each.surety.id == self.about.surety), None)

    def started(self, clock_id: str) -> Deadline | None:
        """The deadline of that clock which the letter's own event started, if it started one."""
        for deadline in self.case.assessment.result.deadlines:
            if deadline.clock.id == clock_id and deadline.trigger == self.about:
                return deadline
        return None

    def rule(self, rule_id: str) -> Rule | None:
        """The version of a clock, reference or enforcement step that applies to this letter."""
        deadline = self.started(rule_id) or self.case.assessment.latest(self.on).get(rule_id)
        if deadline:
            return deadline.clock
        pack = self.case.rules.pack
        tables = (pack.reference, pack.rung, pack.clock)
        rules = (rule for table in tables for rule in in_force(table, self.event_date))
        return next((rule for rule in rules if rule.id == rule_id), None)
