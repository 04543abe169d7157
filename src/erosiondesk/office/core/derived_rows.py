"""The derived rows: what lists, search and the calendar read, so that none of them replays a case.

A row says over which dates it holds, so nothing goes stale overnight.
"""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Any

from sqlalchemy import Connection, Table, delete

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of, elapsed, time_of
from erosiondesk.law.deadlines.deadlines import NEVER, Outcome
from erosiondesk.law.replay.replay import CaseSummary
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import derived_enforcement_rows as enforcement
from erosiondesk.office.core import keys, numbering, records
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.records import Case
from erosiondesk.store import tables as t
from erosiondesk.store.batches import BATCH, batches, insert_many

#: Raise this when the same records would give other rows, or a shipped rule is added or reworded.
#: Each office then upgrades its rules and rebuilds its rows when it is next opened.
VERSION = 4

_OVER = (Outcome.MET, Outcome.MET_LATE, Outcome.LAPSED)
Rows = list[dict[str, Any]]


def rewrite(db: Connection, rules: Rules, case_ids: Collection[int], progress: Progress) -> None:
    """Replace the derived rows of those cases with ones made from the records as they now are."""
    for number, batch in enumerate(batches(case_ids)):
        progress(number * BATCH, len(case_ids))
        by_case = [rows_of(case) for case in records.load(db, rules, batch)]
        for table in t.DERIVED:
            db.execute(delete(table).where(table.c.case_id.in_(batch)))
            insert_many(db, table, [row for rows in by_case for row in rows.get(table, ())])


def rows_of(case: Case) -> dict[Table, Rows]:
    """A table in which it has none may be left out."""
    found = enforcement.rows_of(case)
    if case.assessment.deadlines:
        found |= {t.deadline_rows: _deadline_rows(case), t.review_rows: list(_review_rows(case))}
    for rows in found.values():
        for position, row in enumerate(rows):
            row["case_id"], row["position"] = case.id, position
    found[t.case_rows] = _case_rows(case)
    return found


def _case_rows(case: Case) -> Rows:
    p = case.details
    sortable = {
        "number": p.number,
        "name": p.name,
        "applicant": case.name_of("applicant"),
        "owner": case.name_of("owner"),
        "address": p.address,
    }
    in_every_row = {
        "case_id": case.id,
        **sortable,
        **{f"{column}_order": keys.sort_key(text) for column, text in sortable.items()},
        "parcels": ", ".join(p.parcels),
        "sq_ft": p.site.disturbed_sq_ft,
        "words": _words(case),
    }
    return [
        {
            **in_every_row,
            "since": since,
            "until": until,
            "status": standing.status.value,
            "applied": standing.applied,
            "issued": standing.issued,
            "expires": standing.expires,
            "fee": standing.fee,
            "begun": standing.applied or standing.issued or _first_heard(case),
        }
        for since, until, standing in _phases(case)
    ]


def _phases(case: Case) -> Iterator[tuple[date, date, CaseSummary]]:
    """How it stands after its last event, then after each thing that time alone will bring."""
    latest = max([event.on for event in case.events], default=date.min)
    since, standing = date.min, CaseSummary()
    for step in case.assessment.result.steps:
        if step.event.on > max(latest, since):
            yield since, step.event.on, standing
            since = step.event.on
        standing = step.summary
    yield since, NEVER, standing


def _first_heard(case: Case) -> date:
    openers = ev.Determination | ev.Complaint | ev.Violation
    return min((e.on for e in case.events if isinstance(e, openers)), default=date.min)


def _words(case: Case) -> str:
    p = case.details
    texts = [p.number, p.name, p.address, p.description, *p.parcels]
    for _, party in sorted(p.parties.items()):
        texts += party.name, party.contact
    for entry in case.entries:
        if entry.party and not entry.is_void:
            texts.append(entry.party.name)
    for event in case.events:
        if isinstance(event, ev.Note):
            texts.append(event.text)
        texts.append(event.remarks)
        if isinstance(event, ev.Complaint):
            texts.append(event.about)
    texts.append(case.extra.get(numbering.EARLIER, ""))
    found = [keys.key(text) for text in texts if text]
    return " ".join(dict.fromkeys([*found, keys.address_key(p.address)]))


def _deadline_rows(case: Case) -> Rows:
    return [
        {
            "rule": deadline.clock.id,
            "thread": deadline.series,
            "due_day": day_of(deadline.due),
            "due_time": time_of(deadline.due),
            "warn_day": deadline.warn_on,
            "opens": deadline.opens,
            "closes": deadline.closes,
            "outcome": deadline.outcome and deadline.outcome.value,
            "other_reading_only": deadline.only_if is not None,
        }
        for deadline in case.assessment.deadlines
    ]


def _review_rows(case: Case) -> Iterator[dict[str, Any]]:
    """One that ended in approval by silence counts too, from the day on which it will."""
    for review in case.assessment.result.deadlines:
        if (
            review.clock.id == rule_ids.REVIEW_DECISION
            and review.outcome in _OVER
            and (count := review.count)
        ):
            used = elapsed(review.opens, review.closes, count.period.unit, case.rules.calendar)
            yield {"day": review.closes, "used": used, "allowed": count.period.count}
