"""What a form points out about an entry that no rule forbids, but that is likely a mistake."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import product

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, is_before
from erosiondesk.law.enforcement.court import IssuedCitation
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.events.references import name_of, names_of
from erosiondesk.law.parties import PartyKey, party_key
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.law.replay.result import ReplayResult, ReplayStep
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import IN_FORCE, OPEN_APPLICATION, Status
from erosiondesk.office.core.records import Case

_PERMITTED = IN_FORCE | {Status.UNDER_DEVELOPER}
_TO_THE_HOLDERS = ev.StopWorkPosted | ev.NoticeOfIntent


def about(before: Case, after: Case, step: ReplayStep, today: date) -> Iterator[str]:
    """`step` is the entry's step in the case as it would be `after`."""
    event = step.event
    passed_over = set(event.concerns) - {each.order for each in step.concerned}
    if step.no_effect:
        yield f"{step.no_effect} This goes on the record, but changes nothing."
    elif passed_over:
        names = names_of(sorted(passed_over), after.by_order)
        yield f"This does not apply to: {names}. Check its date and its party."
    yield from stop_work_warnings(before, event)
    yield from _undone(before, after, event)
    yield from _of_its_kind(after, step)
    yield from _misaddressed(after, event.order)
    is_sale = isinstance(event, ev.Transferred)
    yield from overtaken_by_a_sale(after, after.events if is_sale else [event])
    if isinstance(event, ev.EnforcementEvent):
        yield from _before_the_court(before, after, event, today)
        yield from doubtful_days(after, today)


def doubtful_days(case: Case, today: date) -> Iterator[str]:
    """Each violation that counts days on which the record says that it could not be committed."""
    for recorded in case.assessment.result.enforcement(today).violations.values():
        if doubt := doubt_about_days(case, recorded, today):
            yield f"{doubt} Correct that violation's days."


def doubt_about_days(case: Case, recorded: RecordedViolation, today: date) -> str:
    """A sentence if its first or last day lacks the order that it broke, or had a permit."""
    result = case.assessment.result
    provision = case.rules.provision(recorded.violation.provision)
    if not (recorded.counts and provision):
        return ""
    for day in recorded.violation.on, min(recorded.last, today):
        days = day, day - DAY  # What is issued or lifted is in force for part of that day.
        if provision.against_an_order and not any(
            result.enforcement(x).stop_work or case.stop_work_on_whole(x) for x in days
        ):
            when = "no stop-work order was in force"
        elif provision.unpermitted and all(result.summary_on(x).status in _PERMITTED for x in days):
            when = "a permit was in force"
        else:
            continue
        counted = f"“{provision.title}” counts {formatting.short_date(day)}"
        return f"{counted}, when {when}, and any other such days."
    return ""


def stop_work_warnings(case: Case, event: ev.Event) -> list[str]:
    """What a stop-work order warns against on a case, it warns against on that case's lots."""
    is_warned = any(g.id == rule_ids.NO_STOP_WORK for g in case.rules.gates(event.kind, event.on))
    if not (is_warned and (order := case.stop_work_on_whole(event.on))):
        return []
    since = formatting.full_date(order.when)
    return [f"A stop-work order has been in force on the whole development since {since}."]


def _undone(before: Case, after: Case, event: ev.Event) -> Iterator[str]:
    counted = {s.event.order for s in before.assessment.result.steps if not s.no_effect}
    for step in after.assessment.result.steps:
        later = step.event
        if step.no_effect and later.action and later.order in counted - {event.order}:
            yield f"Check the date. {name_of(later)} would then have no effect."


def _before_the_court(before: Case, after: Case, event: ev.Event, today: date) -> Iterator[str]:
    """What the entry would take from a citation or a judgment, which only the court can change."""
    was, now = (each.assessment.result.forfeitures(today) for each in (before, after))
    changed = {each.event.order: each for each in now.citations}
    for citation in was.citations:
        decision, becomes = citation.decided_by, changed.get(citation.event.order)
        if not becomes or event.order in (citation.event.order, decision and decision.order):
            continue
        if decision and becomes.decided_by == event:
            yield f"Check the date. {name_of(decision)} has decided {name_of(citation.event)}."
        elif not isinstance(decision or becomes.decided_by, ev.CitationDismissed):
            old, new = was.covered_by([citation]).days, now.covered_by([becomes]).days
            if new < old:
                yield (
                    f"{name_of(decision or citation.event)} stands until the court says otherwise, "
                    f"though {old - new} of its days would no longer count. Tell the attorney."
                )


def _of_its_kind(after: Case, step: ReplayStep) -> Iterator[str]:
    match step.event:
        case ev.SiteChanged() if step.summary.application in OPEN_APPLICATION:
            yield (
                "The application keeps the fee, kind of plan and review period that it had when it "
                "was made. To have them follow these facts, correct the facts under Edit details."
            )
        case ev.ApplicationReceived(missing=""):
            yield (
                "Nothing is listed as missing, but this starts no review clock. If the form, plan "
                f"and fee are all in, use “{ev.ApplicationComplete.action}” instead."
            )
        case ev.SiteInactive() if after.rules.clocks_started_by(ev.GroundIdle.kind):
            yield "This starts no time to stabilize. If ground is left bare, record that too."
        case ev.StopWorkPosted(ground=""):
            yield "Choose the ground. The order and its placard cannot be printed without one."
        case ev.AppealDecided():
            yield from _set_aside(after, step.event)
            yield from _lifted_for_others(after, step.event)
        case ev.BillSent():
            yield from filter(None, [after.assessment.result.doubt_about_costs(date.max)])
            yield from _not_liable(after, step.event)
            if credit := after.assessment.result.account(step.event.on).unpromised_credit:
                held = f"This case holds a credit of {formatting.dollars(credit)}."
                yield f"{held} If it is to go toward the work, apply it before you bill."
        case ev.VillageWork():
            yield from short_notice(after.assessment.result, step.event.on).values()
        case ev.Revoked():
            yield from _told_late(after, step.event)
        case ev.Judgment():
            yield from _out_of_range(after, step.event)
        case ev.Citation():
            yield from _cited_twice(after, step.event)
        case ev.PermitExtended() | ev.PermitIssued():
            for order in after.assessment.result.enforcement(step.event.on).orders:
                if isinstance(order, ev.CourtOrder):
                    yield f"{name_of(order)} is in force. A permit does not lift it."
            if (last := step.summary.expires) and last < step.event.on:
                yield f"The permit would still have expired, after {formatting.full_date(last)}."
            since = ev.chronological(step.event)
            for each in (e for e in after.events if isinstance(e, ev.PermitExtended)):
                if ev.chronological(each) > since:
                    yield (
                        f"{name_of(each)} still adds its {each.days} days after this. If it was "
                        "granted to a certain date, correct it too."
                    )
        case ev.Compliance():
            bmps = bmps_of(each.event for each in after.assessment.result.steps)
            if found := [str(bmp.open_finding) for bmp in bmps if bmp.open_finding]:
                yield f"Still open until a visit finds it corrected: {formatting.first_few(found)}."


def _told_late(case: Case, revoked: ev.Revoked) -> Iterator[str]:
    """The wait before a revocation counts from the first notice, which may be someone else's."""
    notices = case.assessment.result.enforcement(revoked.on).uncured
    permittee = case.permittee_at(revoked)
    own = next((each for each in notices if each.is_addressed_to(permittee)), None)
    if notices and not own:
        yield f"No notice or order that stands is addressed to the permittee, {permittee}."
    elif own and own is not notices[0]:
        yield (
            f"The first notice was not addressed to the permittee, {permittee}, whose own is of "
            f"{formatting.full_date(own.event.when)}. Count any waiting period from that."
        )


def short_notice(result: ReplayResult, work_on: date) -> dict[PartyKey, str]:
    """A sentence for each party that was served the notice of intent too late for work that day.

    The work is lawful all the same, since the wait runs from the first service on anyone.
    """
    intent = result.enforcement(date.max).intent
    waits = (each for each in result.deadlines if intent and each.trigger == intent.event)
    wait = next((each for each in waits if each.clock.id == rule_ids.VILLAGE_WORK_ALLOWED), None)
    if not (intent and wait and wait.count and wait.clock.from_service):
        return {}
    if is_before(work_on, wait.due):
        return {}
    period, first = wait.count.period, formatting.short_date(wait.count.start)
    found = {}
    for service in intent.services():
        own = result.rules.count(service.when, period, wait.clock.state_rule).due
        if is_before(work_on, own):
            found[party_key(service.party)] = (
                f"The wait runs from the notice's first service, on {first}, so {service.party} "
                f"gets less than {period}. To give them the whole time, start no work before "
                f"{formatting.full_date(own)}."
            )
    return found


def _not_liable(case: Case, bill: ev.BillSent) -> Iterator[str]:
    """The addressees who have never held the permit or the land, and cannot be billed."""
    days = {date.min, *(e.on for e in case.events if isinstance(e, ev.Transferred))}
    liable = [name for day in days for name in case.holders(day)]
    rule = case.rules.reference(rule_ids.HOLDERS_BILLED_REFERENCE, bill.on)
    if not rule:
        named = (e.responsible for e in case.events if isinstance(e, ev.Violation))
        liable += (name for name in named if not case.is_cleared(name, bill.on))
    for name in (each for each in bill.recipients if each not in liable):
        if rule:
            yield f"{name} is not the permittee or the owner. {rule.wording} ({rule.cite})"
        else:
            yield f"{name} is not the permittee or the owner, and is responsible for no violation."


def overtaken_by_a_sale(case: Case, events: Iterable[ev.Event]) -> Iterator[str]:
    """Of those events, each violation laid to a seller, and each order that misses the buyer."""
    sales = [event.on for event in case.events if isinstance(event, ev.Transferred)]
    for event in events:
        if not (earlier := [day for day in sales if day <= event.on]):
            continue
        if isinstance(event, ev.Violation):
            sellers = (name for day in earlier for name in case.holders(day - DAY))
            if event.responsible in sellers and event.responsible not in case.holders(event.on):
                yield f"{name_of(event)} began after {event.responsible} sold. Check its party."
        elif isinstance(event, _TO_THE_HOLDERS) and event.recipients:
            missed = (name for name in case.holders(event.on) if name not in event.recipients)
            if names := formatting.listed(missed):
                yield f"{name_of(event)} is after a sale, and is not addressed to {names}."


def _set_aside(after: Case, decision: ev.AppealDecided) -> Iterator[str]:
    state = after.assessment.result.enforcement(date.max)
    cleared = [each for each in state.violations.values() if each.set_aside_by == decision]
    names = {each.key[0]: each.violation.responsible for each in cleared}
    if len(names) > 1:
        yield (
            f"This clears {formatting.listed(filter(None, names.values()))}. If the board "
            "cleared only one of them, name that party."
        )
    elif decision.sets_aside and decision.cleared and not names:
        yield f"What was appealed concerns no violation by {decision.cleared}."


def _lifted_for_others(after: Case, decision: ev.AppealDecided) -> Iterator[str]:
    """A notice or order is one paper, so it is lifted for those who did not appeal it too."""
    for appeal in after.assessment.result.enforcement(date.max).appeals.values():
        notice, appellant = appeal.target, appeal.filed.appellant
        if appeal.decision == decision and appeal.lifts_order and isinstance(notice, ev.Notice):
            others = [name for name in notice.recipients if name != appellant]
            if others and appellant in notice.recipients:
                yield (
                    f"This lifts it for {formatting.listed(others)} too, though only {appellant} "
                    "appealed. If the board let it stand against them, record that it was modified."
                )


def _out_of_range(after: Case, judgment: ev.Judgment) -> Iterator[str]:
    forfeitures = after.assessment.result.forfeitures(judgment.on)
    decided = forfeitures.covered_by([x for x in forfeitures.citations if x.decided_by == judgment])
    if decided.most and not (decided.least or 0) <= judgment.forfeiture <= decided.most:
        yield f"The range for the days that it decides is {decided}. Check the sum."


def _cited_twice(after: Case, citation: ev.Citation) -> Iterator[str]:
    court = after.assessment.result.enforcement(date.max).court
    for other in (each.event for each in court.citations.values()):
        if citation.number and other.number == citation.number and other.order != citation.order:
            yield f"{name_of(other)} has the same number."
    for every in court.coverage.values() if citation.first else ():
        standing = [(x.by.event, x) for x in every if isinstance(x.by, IssuedCitation) and x.stands]
        own = [days for event, days in standing if event.order == citation.order]
        for mine, (other, theirs) in product(own, standing):
            first, last = max(mine.first, theirs.first), min(mine.last, theirs.last)
            if other.order != citation.order and first <= last:
                days = formatting.period(first, last)
                yield f"{name_of(other)} already covers {days}. A day can be cited only once."


def _misaddressed(after: Case, order: int) -> Iterator[str]:
    for notice in after.assessment.result.enforcement(date.max).uncured:
        for violation in (each.violation for each in notice.violations):
            is_concerned = order in (violation.order, notice.event.order)
            if is_concerned and not notice.is_addressed_to(violation.responsible):
                yield (
                    f"{name_of(notice.event)} is not addressed to {violation.responsible}, "
                    "who is responsible for a violation that it concerns."
                )
