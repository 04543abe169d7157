"""The derived rows of a case's enforcement."""

from datetime import date
from typing import Any

from sqlalchemy import Table

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.enforcement.court import JudgmentBalance
from erosiondesk.law.enforcement.offenses import OffenseSpan, offense_spans
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.explain import ladder
from erosiondesk.law.parties import party_id
from erosiondesk.office.core.records import Case
from erosiondesk.store import tables as t

Row = dict[str, Any]


def rows_of(case: Case) -> dict[Table, list[Row]]:
    """The case's enforcement rows by table, without their `case_id` and `position` columns."""
    if not any(isinstance(event, ev.EnforcementEvent) for event in case.events):
        return {}
    state = case.assessment.result.enforcement(date.max)
    if not state.events:
        return {}
    # The replayed events are included because they can add a violation's last day.
    latest = max(event.on for event in (*case.events, *state.events))
    violations = {each: position for position, each in enumerate(state.violations.values())}
    responsible = dict.fromkeys(filter(None, (each.violation.responsible for each in violations)))
    summary = {
        "opened": state.events[0].on,
        "stage": ladder.stage(case.assessment, latest),
        "stop_work": case.is_under_stop_work,
        "responsible": "; ".join(responsible) or case.responsible,
    }
    spans = offense_spans(violations, state.court.coverage, case.rules)
    return {
        t.enforcement_rows: [summary],
        t.violation_rows: [_violation(case, recorded) for recorded in violations],
        t.offense_rows: [_offense(span, violations[span.recorded]) for span in spans],
        t.step_rows: [
            _step(event, state.court.judgments.get(event.order))
            for event in state.events
            if event.action
        ],
    }


def _violation(case: Case, recorded: RecordedViolation) -> Row:
    violation = recorded.violation
    has_ended = recorded.last != NEVER
    provision = case.rules.provision(violation.provision)
    return {
        "provision": provision.id if provision else violation.provision,
        "first_day": violation.on,
        "last_day": recorded.last if has_ended else None,
        "days_to_comply": (recorded.last - violation.on).days + 1 if has_ended else None,
        "responsible": violation.responsible,
        "evidence": violation.evidence,
        "party_id": party_id(violation.responsible or case.permittee_at(violation)),
    }


def _offense(span: OffenseSpan, violation_position: int) -> Row:
    least, most = span.daily_range
    return {
        "violation": violation_position,
        "first_day": span.first.toordinal(),
        "last_day": span.last.toordinal(),
        "is_cited": bool(span.citation),
        "least": least,
        "most": most,
        "closed": span.closed_by and span.closed_by.on,
    }


def _step(event: ev.Event, debt: JudgmentBalance | None) -> Row:
    defendant = debt.judgment.defendant if debt else ""
    return {
        "day": event.on,
        "kind": event.kind,
        "amount": ev.enforcement_amount(event),
        "party_id": party_id(defendant),
        "unpaid": debt and debt.unpaid,
        "due": debt and debt.due,
    }
