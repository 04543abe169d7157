"""The derived rows: what lists, search and the calendar read, so that none of them replays a case.

A row says over which dates it holds, so nothing goes stale overnight.
"""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Any

from sqlalchemy import Connection, Table, delete

from erosiondesk.law import events as ev
from erosiondesk.law.counting import day_of, elapsed, time_of
from erosiondesk.law.deadlines import NEVER, Outcome
from erosiondesk.law.permit import REVIEW
from erosiondesk.law.replay import Standing
from erosiondesk.law.rules import Rules
from erosiondesk.office import keys, numbering, records
from erosiondesk.office.change import Progress
from erosiondesk.office.enforcement import derived as enforcement
from erosiondesk.office.records import Case
from erosiondesk.store import tables as t
from erosiondesk.store.batches import BATCH, batches, insert_many

#: Raise this whenever the same records would give other rows. Offices then rebuild on opening.
VERSION = 2

Rows = list[dict[str, Any]]


def rewrite(db: Connection, rules: Rules, case_ids: Collection[int], progress: Progress) -> None:
    for number, batch in enumerate(batches(case_ids)):
        progress(number * BATCH, len(case_ids))
        fresh = [rows_of(case) for case in records.load(db, rules, batch)]
        for table in t.DERIVED:
            db.execute(delete(table).where(table.c.case_id.in_(batch)))
            insert_many(db, table, [row for by_table in fresh for row in by_table[table]])


def rows_of(case: Case) -> dict[Table, Rows]:
    placed = {
        t.deadline_rows: list(_deadline_rows(case)),
        t.review_rows: list(_review_rows(case)),
        **enforcement.rows_of(case),
    }
    return {table: [] for table in t.DERIVED} | {
        t.case_rows: list(_case_rows(case)),
        **{
            table: [{"case_id": case.id, "position": n} | row for n, row in enumerate(rows)]
            for table, rows in placed.items()
        },
    }


def _case_rows(case: Case) -> Iterator[dict[str, Any]]:
    p = case.particulars
    texts = {"number": p.number, "name": p.name, "address": p.address}
    texts |= {role: case.name_of(role) for role in ("applicant", "owner")}
    latest = max((event.on for event in case.events), default=date.min)
    first_heard = min(
        (
            e.on
            for e in case.events
            if isinstance(e, ev.Determination | ev.Complaint | ev.Violation)
        ),
        default=date.min,
    )
    fixed = {
        **texts,
        **{f"{name}_order": keys.sort_key(text) for name, text in texts.items()},
        "case_id": case.id,
        "parcels": ", ".join(p.parcels),
        "sq_ft": p.site.disturbed_sq_ft,
        "words": _words(case),
    }
    course = case.assessment.course
    phases: dict[date, Standing] = {date.min: course.standing(latest)}
    phases |= {step.event.on: step.standing for step in course.steps if step.event.on > latest}
    for (since, standing), until in zip(phases.items(), [*list(phases)[1:], NEVER], strict=True):
        yield fixed | {
            "since": since,
            "begun": standing.applied or standing.issued or first_heard,
            "until": until,
            "status": standing.status.value,
            "applied": standing.applied,
            "issued": standing.issued,
            "expires": standing.expires,
            "fee": standing.fee,
        }


def _words(case: Case) -> str:
    p = case.particulars
    people = [text for party in p.parties.values() for text in (party.name, party.contact)]
    people += [entry.party.name for entry in case.entries if entry.party and not entry.is_void]
    notes = [e.text if isinstance(e, ev.Note) else "" for e in case.events]
    remarks = [event.remarks for event in case.events]
    texts = [p.number, p.name, p.address, p.description, *p.parcels, *people, *notes, *remarks]
    texts += [
        case.extra.get(numbering.EARLIER, ""),
        *(getattr(e, "about", "") for e in case.events),
    ]
    found = [keys.key(text) for text in texts if text] + [keys.address_key(p.address)]
    return " ".join(dict.fromkeys(found))


def _deadline_rows(case: Case) -> Iterator[dict[str, Any]]:
    for deadline in case.assessment.deadlines:
        yield {
            "rule": deadline.clock.id,
            "thread": deadline.thread,
            "due_day": day_of(deadline.due),
            "due_time": time_of(deadline.due),
            "warn_day": deadline.warn_on,
            "opens": deadline.opens,
            "closes": deadline.closes,
            "outcome": deadline.outcome and deadline.outcome.value,
            "other_reading_only": deadline.only_if is not None,
        }


def _review_rows(case: Case) -> Iterator[dict[str, Any]]:
    """One that ended in approval by silence counts too, from the day on which it will."""
    for review in case.assessment.course.deadlines:
        is_over = review.outcome in (Outcome.MET, Outcome.MET_LATE, Outcome.LAPSED)
        if review.clock.id == REVIEW and is_over and (count := review.count):
            used = elapsed(review.opens, review.closes, count.period.unit, case.rules.calendar)
            yield {"day": review.closes, "used": used, "allowed": count.period.count}
