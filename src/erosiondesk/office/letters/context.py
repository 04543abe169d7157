"""What a letter is written from: its case, its event, and the day on which it is written."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

from msgspec import Struct
from sqlalchemy import false, or_, select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.enforcement.appeals import Appeal
from erosiondesk.law.enforcement.forfeitures import Forfeitures
from erosiondesk.law.enforcement.notices import IssuedNotice
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.parties import UNNAMED, party_key
from erosiondesk.law.replay.result import CaseSummary, ReplayResult
from erosiondesk.law.rules.pack import Rule, in_force
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import receipts, sureties
from erosiondesk.store import tables as t


class LetterContext(Struct, frozen=True, dict=True):
    """The facts that a letter's merge fields, recipient and table are read from."""

    desk: Desk
    case: Case
    #: The day on which the letter is written.
    on: date
    #: The event that the letter is about. None for a letter about the case as a whole.
    about: ev.Event | None
    #: Which recipient's copy it is, for a notice that has several.
    to: str = ""
    #: For a letter that was sent: on which day. In the first release, that was not always its date.
    sent_on: date | None = None

    @cached_property
    def case_then(self) -> Case:
        """The case on the letter's date. One that is entered late names the parties of its day."""
        return self.case.as_of(self.on)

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
    def concerned(self) -> Sequence[ev.Event]:
        """What the letter's event concerns."""
        step = self.case.assessment.result.step_of(self.about.order) if self.about else None
        return step.concerned if step else ()

    @cached_property
    def notice(self) -> IssuedNotice | None:
        return self.enforcement.notices.get(self.about.order) if self.about else None

    @property
    def why_lifted(self) -> str:
        """For a notice or bill that no longer stands, a sentence that says why."""
        if not (self.notice and (by := self.notice.lifted_by)):
            return ""
        how = "lifted on appeal" if self.notice.is_lifted_on_appeal else "retracted"
        return f"{ev.NOTICES[self.notice.event.kind]} was {how} on {formatting.short_date(by.on)}."

    @cached_property
    def violations(self) -> list[RecordedViolation]:
        """The violations that the notice concerns, less any that are someone else's.

        A stop-work order binds everyone, so a party who has none is told of them all.
        """
        every = self.notice.violations if self.notice else []
        own = party_key(self.to), UNNAMED
        theirs = [recorded for recorded in every if not self.to or recorded.key[0] in own]
        return theirs or (every if isinstance(self.about, ev.StopWorkPosted) else [])

    def sightings(self, recorded: RecordedViolation) -> list[ev.VillageInspection]:
        """The visits that saw a violation. A notice cites none from after its own date."""
        last = self.event_date if self.notice else self.on
        return [visit for visit in self.forfeitures.sightings(recorded) if visit.on <= last]

    @cached_property
    def addressees(self) -> list[str]:
        """Who the notice or the retracted order names, or else whose violations it concerns."""
        events: Sequence[ev.Event | None]
        events = self.concerned if isinstance(self.about, ev.StopWorkRetracted) else [self.about]
        if isinstance(self.about, ev.RevocationRetracted):
            notices = self.enforcement.notices.values()
            events = [each.event for each in notices if each.lifted_by == self.about]
        names: list[str] = []
        for event in events:
            if isinstance(event, ev.Notice):
                issued = self.enforcement.notices.get(event.order)
                responsible = (
                    x.violation.responsible for x in (issued.violations if issued else ())
                )
                names += event.recipients or filter(None, responsible)
        return list(dict.fromkeys(names))

    @property
    def debtor(self) -> str:
        """Whose fees the letter speaks of: its addressee's if they owe any, or the permittee's."""
        return self.to if self.to in self.case.fees_owed(self.on) else self.case_then.permittee

    @cached_property
    def appeal(self) -> Appeal | None:
        """The appeal whose hearing or decision the letter is about."""
        appeals = self.enforcement.appeals
        return next((appeals[e.order] for e in self.concerned if e.order in appeals), None)

    @cached_property
    def related_case_ids(self) -> set[int]:
        """Its case, and the others that share its surety or receipt, and so its letter."""
        ids = {self.case.id, *(each.case.id for each in self.holdings)}
        if self.receipt:
            with self.desk.read() as db:
                ids.update(db.scalars(receipts.case_ids(self.receipt.id)))
        return ids

    @cached_property
    def receipt(self) -> receipts.OnFile | None:
        """The receipt of the payment that the letter is about."""
        if not (isinstance(self.about, ev.LedgerEntry) and self.about.receipt):
            return None
        return receipts.of_case(self.desk, self.case).get(self.about.receipt)

    @cached_property
    def returned_check(self) -> list[receipts.OnFile]:
        """The receipts that were written for the check whose return the letter is about."""
        if not self.receipt:
            return []
        with self.desk.read() as db:
            parts = receipts.of_same_check(db, self.receipt, self.receipt.state)
        return [p for p in parts if p.deposit_id == self.receipt.deposit_id] or [self.receipt]

    @cached_property
    def sent_about_return(self) -> list[str]:
        """The kinds of the letters about any return of that check, on any case, oldest first."""
        letters = t.letters.c
        occasions = (letters.occasion.startswith(f"{each.id} ") for each in self.returned_check)
        query = select(letters.kind).where(or_(false(), *occasions)).order_by(letters.id)
        with self.desk.read() as db:
            return list(db.scalars(query))

    @cached_property
    def holding(self) -> sureties.Holding | None:
        """This case's share of the surety that the letter is about."""
        if not isinstance(self.about, ev.LedgerEntry):
            return None
        holdings = sureties.of_case(self.desk, self.case)
        return next((each for each in holdings if each.surety.id == self.about.surety), None)

    @cached_property
    def holdings(self) -> list[sureties.Holding]:
        """Every case's share of that surety."""
        return sureties.of_surety(self.desk, self.holding.surety.id) if self.holding else []

    def started(self, clock_id: str) -> Deadline | None:
        """The deadline of that clock which the letter's own event started, if it started one."""
        own = [
            deadline
            for deadline in self.once_served.deadlines
            if deadline.clock.id == clock_id and deadline.trigger == self.about
        ]
        theirs = (deadline for deadline in own if party_key(deadline.party) == party_key(self.to))
        return next(theirs, own[0] if own else None)

    @cached_property
    def time_to_comply(self) -> date | None:
        """The last day or hour to comply, where a rule gives one for this notice."""
        clocks = self.case.rules.pack.clock
        ids = (
            c.id
            for c in clocks
            if c.kind == "deadline" and ev.Compliance.kind in c.met_by and c.starts_with
        )
        return next((deadline.due for name in ids if (deadline := self.started(name))), None)

    @cached_property
    def once_served(self) -> ReplayResult:
        """The case once this letter has gone out. A notice's periods run from its service."""
        case = self.case
        unserved = [party_key(each.name) for each in self.notice.unserved] if self.notice else []
        is_unserved = party_key(self.to) in unserved if self.to else bool(unserved)
        if self.notice and self.to and not self.notice.event.recipients:
            is_unserved |= party_key(self.to) not in self.notice.recipients
        if self.about and is_unserved:
            service = ev.NoticeServed(
                on=self.sent_on or self.on,
                concerns=(self.about.order,),
                to=self.to,
                order=case.next_order,
            )
            case = case.with_event(service.order, service)
        return case.assessment.result

    def rule(self, rule_id: str) -> Rule | None:
        """The version of a clock, reference or enforcement step that applies to this letter."""
        deadline = self.started(rule_id) or self.case.assessment.latest(self.on).get(rule_id)
        if deadline:
            return deadline.clock
        pack = self.case.rules.pack
        tables = (pack.reference, pack.rung, pack.step, pack.clock)
        rules = (rule for table in tables for rule in in_force(table, self.event_date))
        return next((rule for rule in rules if rule.id == rule_id), None)
