"""What on a case's record may be a violation, though none has been recorded for it."""

from collections.abc import Iterator
from datetime import date, datetime

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, day_of
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.replay.assessment import Assessment
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import in_force


class PossibleViolation(Struct, frozen=True):
    """Something on record that may be a violation. It is none until someone records it as one."""

    text: str
    first: date
    provision: str = ""
    through: date | None = None
    clock: str = ""
    #: For a finding, the days of the visits that made it.
    visits: tuple[date, ...] = ()


def possible_violations(assessment: Assessment, now: datetime) -> list[PossibleViolation]:
    """The possible violations that no recorded violation covers, newest first."""
    result = assessment.result
    recorded = result.enforcement(date.max).violations.values()

    def is_covered(possible: PossibleViolation) -> bool:
        covering = (each for each in recorded if each.violation.on <= possible.first <= each.last)
        return any(each.is_of(possible.provision) for each in covering)

    found = (possible for possible in _candidates(assessment, now) if not is_covered(possible))
    return sorted(found, key=lambda possible: possible.first, reverse=True)


def _candidates(assessment: Assessment, now: datetime) -> Iterator[PossibleViolation]:
    result, today = assessment.result, now.date()
    provisions = list(in_force(result.rules.pack.provision, today))
    behind = {clock: each.id for each in provisions for clock in each.clocks}
    for step in result.steps_through(today):
        if isinstance(step.event, ev.WorkStarted) and step.refusals:
            unpermitted = next((each.id for each in provisions if each.unpermitted), "")
            yield PossibleViolation("Work started without a permit", step.event.on, unpermitted)
    visits = [s.event for s in result.steps if isinstance(s.event, ev.VillageInspection)]
    for visit in visits:
        for lapse in visit.lapses:
            text = f"{lapse} on {formatting.full_date(visit.on)}"
            yield PossibleViolation(text, visit.on, "", visit.on, visits=(visit.on,))
    for bmp in bmps_of(step.event for step in result.steps):
        if finding := bmp.open_finding:
            seen = _days_found_deficient(visits, finding.practice)
            yield PossibleViolation(
                str(finding),
                seen[0],
                behind.get(rule_ids.COMPLY_BY, "") if finding.result != "missing" else "",
                visits=seen,
            )
    for duty in result.deadlines:
        is_missed = duty.is_overdue(now) or duty.outcome is Outcome.MET_LATE
        first = min(day_of(duty.due) + DAY, duty.closes)  # It may be only hours late.
        if duty.clock.id in behind and is_missed and first <= today:
            through = max(duty.closes - DAY, first) if duty.closes <= today else None
            due, what = formatting.full_date(duty.due), formatting.lower_first(duty.title)
            text = f"Not done by {due}: {what}"
            yield PossibleViolation(text, first, behind[duty.clock.id], through, duty.clock.id)


def _days_found_deficient(visits: list[ev.VillageInspection], practice: str) -> tuple[date, ...]:
    """The days of the visits that found that BMP deficient, since one last found it in order."""
    days: list[date] = []
    for visit in visits:
        for finding in visit.findings:
            if formatting.folded(finding.practice) == formatting.folded(practice):
                days = [*days, visit.on] if finding.is_deficient else []
    return tuple(dict.fromkeys(days))
