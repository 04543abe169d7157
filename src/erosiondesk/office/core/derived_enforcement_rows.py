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
    """Each without its case and position."""
    steps = case.assessment.result.steps
    events = [
        s.event for s in steps if isinstance(s.event, ev.EnforcementEvent) and not s.no_effect
    ]
    if not events:
        return {}
    latest = max(event.on for event in (*case.events, *events))  # a violation's last day too
    summary = {
        "opened": events[0].on,
        "stage": ladder.stage(case.assessment, latest),
        "stop_work": case.is_under_stop_work,
        "responsible": case.responsible,
    }
    runs = violations.recorded_violations(events)
    return {
        t.enforcement_rows: [summary],
        t.violation_rows: [_violation(case, run) for run in runs],
        t.offense_rows: [
            _offense(s, runs.index(s.recorded))
            for s in violations.offense_spans(events, case.rules)
        ],
        t.step_rows: list(_steps(case, events)),
    }


def _violation(case: Case, run: violations.RecordedViolation) -> Row:
    violation, is_over = run.violation, run.last != NEVER
    provision = case.rules.provision(violation.provision)
    return {
        "provision": provision.id if provision else violation.provision,
        "first_day": violation.on,
        "last_day": run.last if is_over else None,
        "days_to_comply": (run.last - violation.on).days + 1 if is_over else None,
        "responsible": case.party_in(violation),
        "evidence": violation.evidence,
    }


def _offense(span: violations.OffenseSpan, violation: int) -> Row:
    least, most = daily_range(span)
    days = {"first_day": span.first.toordinal(), "last_day": span.last.toordinal()}
    return days | {
        "violation": violation,
        "is_cited": bool(span.citation),
        "least": least,
        "most": most,
    }


def _steps(case: Case, events: list[ev.EnforcementEvent]) -> Iterator[Row]:
    parties = {entry.event.order: entry.party for entry in case.entries}
    judgments = {debt.judgment.order: debt for debt in judgment_balances(events)}
    for event in (event for event in events if event.action):
        party, debt = parties.get(event.order), judgments.get(event.order)
        yield {
            "day": event.on,
            "kind": event.kind,
            "amount": ev.enforcement_amount(event),
            "party_id": party and party.id,
            "unpaid": debt and debt.unpaid,
            "due": debt and debt.due,
        }
