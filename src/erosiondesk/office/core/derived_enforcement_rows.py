"""The derived rows of a case's enforcement."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Table

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.enforcement import violations
from erosiondesk.law.enforcement.forfeitures import daily_range, judgment_balances
from erosiondesk.law.explain import ladder
from erosiondesk.office.core.records import Case
from erosiondesk.store import tables as t

Row = dict[str, Any]


def rows_of(case: Case) -> dict[Table, list[Row]]:
    """The case's enforcement rows by table, without their `case_id` and `position` columns."""
    steps = case.assessment.result.steps
    events = [
        s.event for s in steps if isinstance(s.event, ev.EnforcementEvent) and not s.no_effect
    ]
    if not events:
        return {}
    # The replayed events are included because they can add a violation's last day.
    latest = max(event.on for event in (*case.events, *events))
    summary = {
        "opened": events[0].on,
        "stage": ladder.stage(case.assessment, latest),
        "stop_work": case.is_under_stop_work,
        "responsible": case.responsible,
    }
    recorded_violations = violations.recorded_violations(events)
    return {
        t.enforcement_rows: [summary],
        t.violation_rows: [_violation(case, recorded) for recorded in recorded_violations],
        t.offense_rows: [
            _offense(s, recorded_violations.index(s.recorded))
            for s in violations.offense_spans(events, case.rules)
        ],
        t.step_rows: list(_steps(case, events)),
    }


def _violation(case: Case, recorded: violations.RecordedViolation) -> Row:
    violation = recorded.violation
    has_ended = recorded.last != NEVER
    provision = case.rules.provision(violation.provision)
    return {
        "provision": provision.id if provision else violation.provision,
        "first_day": violation.on,
        "last_day": recorded.last if has_ended else None,
        "days_to_comply": (recorded.last - violation.on).days + 1 if has_ended else None,
        "responsible": case.party_in(violation),
        "evidence": violation.evidence,
    }


def _offense(span: violations.OffenseSpan, violation_position: int) -> Row:
    least, most = daily_range(span)
    days = {"first_day": span.first.toordinal(), "last_day": span.last.toordinal()}
    return days | {
        "violation": violation_position,
        "is_cited": bool(span.citation),
        "least": least,
        "most": most,
    }


def _steps(case: Case, events: list[ev.EnforcementEvent]) -> Iterator[Row]:
    parties = {entry.event.order: entry.party for entry in case.entries}
    judgments = {debt.judgment.order: debt for debt in judgment_balances(events)}
    for event in (event for event in events if event.action):
        party = parties.get(event.order)
        debt = judgments.get(event.order)
        yield {
            "day": event.on,
            "kind": event.kind,
            "amount": ev.enforcement_amount(event),
            "party_id": party and party.id,
            "unpaid": debt and debt.unpaid,
            "due": debt and debt.due,
        }
