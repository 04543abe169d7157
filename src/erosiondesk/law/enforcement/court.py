"""Citations and judgments, and which offense days each one covers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct, field

from erosiondesk.fields import EARLIEST
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.enforcement.violations import OffenseKey, RecordedViolation
from erosiondesk.law.events import ZERO
from erosiondesk.law.money.account import allocate
from erosiondesk.law.parties import UNNAMED, party_key


class IssuedCitation(Struct, eq=False):
    """A citation, with the violations that it is for and the court's decision on it."""

    event: ev.Citation
    violations: list[RecordedViolation]
    #: True if it names no defendant though several parties have violations. It then covers nothing.
    lacks_defendant: bool = False
    decided_by: ev.Judgment | ev.CitationDismissed | None = None

    @property
    def can_be_refiled(self) -> bool:
        """Whether it was dismissed without prejudice, which leaves its days uncited."""
        decision = self.decided_by
        return isinstance(decision, ev.CitationDismissed) and decision.without_prejudice


class Coverage(Struct, frozen=True):
    """A run of days that a citation covers, or that the village decided not to cite."""

    first: date
    last: date
    by: IssuedCitation | ev.CitationDeclined

    @property
    def stands(self) -> bool:
        return not (isinstance(self.by, IssuedCitation) and self.by.can_be_refiled)


class JudgmentBalance(Struct):
    """A judgment, and what has been paid on it."""

    judgment: ev.Judgment
    paid: Decimal = ZERO

    @property
    def unpaid(self) -> Decimal:
        return self.judgment.amount - self.paid

    @property
    def due(self) -> date:
        return self.judgment.pay_by or self.judgment.on


class CourtRecord(Struct):
    """The citations and judgments of one case, and the decisions not to cite."""

    citations: dict[int, IssuedCitation] = field(default_factory=dict)
    judgments: dict[int, JudgmentBalance] = field(default_factory=dict)
    payments: list[ev.ForfeiturePaid] = field(default_factory=list)
    coverage: dict[OffenseKey, list[Coverage]] = field(default_factory=lambda: defaultdict(list))

    @property
    def pending(self) -> list[ev.Citation]:
        """Every citation that the court has yet to decide."""
        return [each.event for each in self.citations.values() if not each.decided_by]

    def undecided(self, defendant: str) -> list[ev.Citation]:
        """The open citations that are to that defendant or name nobody.

        With no defendant given, they are all of them if they name only one party.
        """
        events = self.pending
        named = {party_key(event.to) for event in events} - {UNNAMED}
        if not defendant and len(named) <= 1:
            return events
        return [e for e in events if party_key(e.to) in (UNNAMED, party_key(defendant))]

    def unpaid(self, defendant: str = "") -> list[JudgmentBalance]:
        """The judgments that are not paid in full, oldest first: that party's, or anyone's."""
        key = party_key(defendant)
        owing = (each for each in self.judgments.values() if each.unpaid)
        return [each for each in owing if key in (UNNAMED, party_key(each.judgment.defendant))]

    def cite(self, citation: IssuedCitation) -> None:
        self.citations[citation.event.order] = citation
        for key, coverage in coverage_of(citation.event, citation.violations, citation):
            self.coverage[key].append(coverage)

    def decline(self, event: ev.CitationDeclined, violations: Sequence[RecordedViolation]) -> None:
        for key, coverage in coverage_of(event, violations, event):
            self.coverage[key].append(coverage)

    def pay(self, payment: ev.ForfeiturePaid, judgments: Iterable[ev.Event]) -> None:
        self.payments.append(payment)
        balances = [self.judgments[judgment.order] for judgment in judgments]
        parts = allocate(payment.amount, [balance.unpaid for balance in balances])
        for balance, part in zip(balances, parts, strict=True):
            balance.paid += part

    def first_open_day(self, recorded: RecordedViolation) -> date | None:
        """The violation's first day that is neither cited nor declined."""
        day = recorded.violation.on
        for coverage in sorted(self.coverage.get(recorded.key, ()), key=lambda each: each.first):
            if coverage.first <= day <= coverage.last and coverage.stands:
                day = coverage.last + DAY
        return day if day <= recorded.last else None


def coverage_of(
    event: ev.Citation | ev.CitationDeclined,
    violations: Sequence[RecordedViolation],
    by: IssuedCitation | ev.CitationDeclined,
) -> list[tuple[OffenseKey, Coverage]]:
    """The days that the event covers. If it names its violations, it covers only their own days."""
    first = EARLIEST
    last = event.on
    if isinstance(event, ev.Citation):
        first = event.first or first
        last = event.through or last
    if not event.concerns:
        keys = dict.fromkeys(each.key for each in violations)
        return [(key, Coverage(first, last, by)) for key in keys]
    return [
        (each.key, Coverage(max(first, each.violation.on), min(last, each.last), by))
        for each in violations
    ]
