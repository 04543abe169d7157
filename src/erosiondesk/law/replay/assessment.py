"""What the ordinance makes of a case, with the other result wherever a reading is unsettled."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.law.deadlines.deadlines import NEVER, Deadline, OtherResult, Outcome
from erosiondesk.law.events import Event
from erosiondesk.law.replay.replay import replay
from erosiondesk.law.replay.result import ReplayResult, ReplayStep
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.readings import Reading
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.status import PENDING, Status


class Assessment(Struct, frozen=True):
    """A case's replay result, together with the results under the other readings."""

    result: ReplayResult
    #: The result under the other choice of each unsettled reading that mattered to the case.
    others: Sequence[tuple[Reading, ReplayResult]]
    #: The result's deadlines, then the village's deadlines that run only under another reading.
    deadlines: Sequence[Deadline]

    def open_deadlines(self, on: date) -> list[Deadline]:
        return sorted((d for d in self.deadlines if d.is_open(on)), key=lambda d: d.warn_on)

    def latest(self, on: date) -> dict[str, Deadline]:
        """The latest occurrence of each deadline that had started by then, met or not.

        Where a state keeps several open at once, as unpaid bills do, it is the one due soonest.
        """
        started = [d for d in self.result.deadlines if d.opens <= on and d.clock.is_dated]
        running = (d for d in started if d.clock.during and d.is_open(on))
        soonest_last = sorted(running, key=lambda d: d.warn_on, reverse=True)
        return {d.clock.id: d for d in (*started, *soonest_last)}

    def overdue(self, now: date) -> list[str]:
        return sorted({d.clock.id for d in self.result.deadlines if d.is_overdue(now)})

    def other_statuses(self, on: date) -> Iterator[tuple[Reading, Status]]:
        for reading, other in self.others:
            if (status := other.summary_on(on).status) is not self.result.summary_on(on).status:
                yield reading, status


def assess(site: Site, events: Sequence[Event], rules: Rules) -> Assessment:
    result = replay(site, events, rules, rules.choices)
    others = [
        (reading, replay(site, events, rules, rules.choices | {reading.id: reading.other}))
        for reading in rules.unsettled
        if reading.id in result.consulted
    ]
    deadlines = list(result.deadlines)
    for reading, other in others:
        twins = _by_key(other)
        for deadline in result.deadlines:
            _note_other_date(deadline, reading, twins[deadline.key])
        for step in result.steps:
            _note_other_verdict(step, reading, other)
        deadlines += _only_on_other_reading(result, reading, other)
    return Assessment(result, others, deadlines)


def _by_key(result: ReplayResult) -> dict[tuple[str, int], list[Deadline]]:
    """Each series of the result's deadlines, in the order in which they open."""
    series = defaultdict(list)
    for deadline in sorted(result.deadlines, key=lambda each: each.opens):
        series[deadline.key].append(deadline)
    return series


def _note_other_date(deadline: Deadline, reading: Reading, series: Sequence[Deadline]) -> None:
    """Note the due date of the deadline's twin in that series, which is the other reading's."""
    count = bisect_right(series, deadline.opens, key=lambda each: each.opens)
    if not (count and deadline.clock.is_dated) or deadline.other:
        return
    latest = series[count - 1]
    earlier = (series[index] for index in reversed(range(count)))
    same_day = takewhile(lambda each: each.opens == latest.opens, earlier)
    twin = next((each for each in same_day if each.trigger == deadline.trigger), latest)
    if twin.due != deadline.due:
        deadline.other = OtherResult(reading, twin.due)


def _note_other_verdict(step: ReplayStep, reading: Reading, other: ReplayResult) -> None:
    if not (twin := other.step_of(step.event.order)):
        return
    if not step.refusals:
        step.warnings += tuple(
            replace(problem, message=f"{reading.under_other}: {problem.message}")
            for problem in twin.refusals
        )
    allowed = f" {reading.under_other}, this is allowed."
    step.refusals = tuple(
        problem if twin.refusals else replace(problem, message=problem.message + allowed)
        for problem in step.refusals
    )


def _only_on_other_reading(
    result: ReplayResult, reading: Reading, other: ReplayResult
) -> Iterator[Deadline]:
    """The periods in which the village has a deadline only under the other reading."""
    own = _by_key(result)
    for deadline in other.deadlines:
        if deadline.clock.owed_by != "village" or deadline.clock.kind != "deadline":
            continue
        if deadline.clock.id == rule_ids.REVIEW_DECISION:
            continue  # It is the same under both, until one brings a deemed approval.
        spans = [(d.opens, d.closes) for d in own[deadline.key]]
        opens, ends = deadline.opens, deadline.closes
        if deadline.outcome is Outcome.LAPSED and result.summary_on(ends).application in PENDING:
            # The plan may now stand approved, which matters until the review is over either way.
            later = (s for s in result.steps if s.event.on > ends)
            ends = next((s.event.on for s in later if s.summary.application not in PENDING), NEVER)
        for covered_from, covered_until in [*spans, (ends, ends)]:
            closes = min(covered_from, ends)
            if opens < closes:
                yield replace(deadline, opens=opens, closes=closes, outcome=None, only_if=reading)
            opens = max(opens, covered_until)
