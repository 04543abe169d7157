"""What a letter is about: its case, its event, and the day on which it is written."""

from datetime import date
from functools import cached_property

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines import Deadline
from erosiondesk.law.enforcement import Appeal, Enforcement
from erosiondesk.law.forfeitures import Forfeitures
from erosiondesk.law.pack import Rule, in_force
from erosiondesk.law.replay import Standing
from erosiondesk.law.violations import Run
from erosiondesk.office.desk import Desk
from erosiondesk.office.money import payments, sureties
from erosiondesk.office.records import Case


class Matter(Struct, frozen=True, dict=True):
    desk: Desk
    case: Case
    on: date
    about: ev.Event | None

    @cached_property
    def standing(self) -> Standing:
        return self.case.assessment.course.standing(self.on)

    @cached_property
    def enforcement(self) -> Enforcement:
        return self.case.assessment.course.enforcement(self.on)

    @cached_property
    def forfeitures(self) -> Forfeitures:
        return self.case.assessment.course.forfeitures(self.on)

    @cached_property
    def runs(self) -> list[Run]:
        """The violations that lasted on its event's day; failing those, the latest."""
        day, runs = self.about.on if self.about else self.on, self.forfeitures.runs
        return [run for run in runs if run.violation.on <= day <= run.last] or runs[-1:]

    @cached_property
    def appeal(self) -> Appeal | None:
        appeals = self.enforcement.appeals
        its_own = (a for a in appeals if self.about in (a.hearing, a.ended))
        return next(its_own, appeals[-1] if appeals else None)

    @cached_property
    def receipt(self) -> payments.Receipt | None:
        return payments.receipts_of(self.desk, self.case).get(getattr(self.about, "receipt", 0))

    @cached_property
    def holding(self) -> sureties.Holding | None:
        wanted = getattr(self.about, "surety", None)
        return next(
            (h for h in sureties.of_case(self.desk, self.case) if h.surety.id == wanted), None
        )

    def started(self, clock_id: str) -> Deadline | None:
        """The clock that this letter's own event started."""
        deadlines = self.case.assessment.course.deadlines
        return next(
            (d for d in deadlines if (d.clock.id, d.trigger) == (clock_id, self.about)), None
        )

    def rule(self, rule_id: str) -> Rule | None:
        pack, on = self.case.rules.pack, self.about.on if self.about else self.on
        if started := self.started(rule_id):
            return started.clock
        latest = self.case.assessment.latest(self.on).get(rule_id)
        rules = (
            r for table in (pack.reference, pack.rung, pack.clock) for r in in_force(table, on)
        )
        return latest.clock if latest else next((r for r in rules if r.id == rule_id), None)
