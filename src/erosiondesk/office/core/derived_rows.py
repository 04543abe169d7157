"""Derived rows, which lists, search and the calendar read so that they need not replay cases.

Each row holds the range of dates for which it is valid, so nothing goes stale overnight.
"""

import zlib
from collections.abc import Collection, Iterator
from datetime import date
from functools import cache
from itertools import zip_longest
from typing import Any

from sqlalchemy import Connection, Table, delete

from erosiondesk import bundled
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of, elapsed, time_of
from erosiondesk.law.deadlines.deadlines import NEVER, Outcome
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.law.replay.result import CaseSummary
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import derived_enforcement_rows as enforcement
from erosiondesk.office.core import keys, numbering, records
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.records import Case
from erosiondesk.store import tables as t
from erosiondesk.store.batches import BATCH, batches, insert_many

_FINISHED = (Outcome.MET, Outcome.MET_LATE, Outcome.LAPSED)
Rows = list[dict[str, Any]]


@cache
def fingerprint() -> int:
    """A checksum of the shipped rules, and of the code that derives the stored rows from them."""
    paths = [
        bundled.OFFICE_POLICY,
        *bundled.shipped_packs().values(),
        *sorted((bundled.PACKAGE / "law").rglob("*.py"), key=lambda path: path.as_posix()),
        *sorted((bundled.PACKAGE / "office" / "core").glob("*.py")),
    ]
    return zlib.crc32("".join(path.read_text("utf-8") for path in paths).encode())


def rewrite(db: Connection, rules: Rules, case_ids: Collection[int], progress: Progress) -> None:
    """Rebuild the derived rows of those cases from their current records."""
    for number, batch in enumerate(batches(case_ids)):
        progress(number * BATCH, len(case_ids))
        by_case = [rows_of(case) for case in records.load(db, rules, batch)]
        for table in t.DERIVED:
            db.execute(delete(table).where(table.c.case_id.in_(batch)))
            insert_many(db, table, [row for rows in by_case for row in rows.get(table, ())])


def rows_of(case: Case) -> dict[Table, Rows]:
    """The case's derived rows by table. A table in which it has no rows may be left out."""
    by_table = enforcement.rows_of(case)
    by_table[t.application_rows] = _application_rows(case)
    if case.assessment.deadlines:
        by_table |= {t.deadline_rows: _deadline_rows(case), t.review_rows: list(_review_rows(case))}
    for rows in by_table.values():
        for position, row in enumerate(rows):
            row["case_id"] = case.id
            row["position"] = position
    by_table[t.case_rows] = _case_rows(case)
    return by_table


def _case_rows(case: Case) -> Rows:
    details = case.details
    sortable = {
        "number": details.number,
        "name": details.name,
        "applicant": case.name_of("applicant"),
        "owner": case.name_of("owner"),
        "address": details.address,
    }
    in_every_row = {
        "case_id": case.id,
        **sortable,
        **{f"{column}_order": keys.sort_key(text) for column, text in sortable.items()},
        "parcels": ", ".join(details.parcels),
        "sq_ft": case.site.disturbed_sq_ft,
        "words": _search_text(case),
    }
    return [
        {
            **in_every_row,
            "since": since,
            "until": until,
            "status": summary.status.value,
            "applied": summary.applied,
            "issued": summary.issued,
            "expires": summary.expires,
            "fee": summary.fee,
            "begun": summary.applied or summary.issued or _first_contact(case),
        }
        for since, until, summary in _phases(case)
    ]


def _phases(case: Case) -> Iterator[tuple[date, date, CaseSummary]]:
    """The case's summary over time, as (since, until, summary).

    The first phase is the state after its last event. Each later one starts with something that the
    passing of time alone will bring, such as expiration.
    """
    latest = max([event.on for event in case.events], default=date.min)
    since = date.min
    summary = CaseSummary()
    for step in case.assessment.result.steps:
        if step.event.on > max(latest, since):
            yield since, step.event.on, summary
            since = step.event.on
        summary = step.summary
    yield since, NEVER, summary


def _first_contact(case: Case) -> date:
    """The date of the case's first determination, complaint or violation, or else `date.min`."""
    openers = ev.Determination | ev.Complaint | ev.Violation
    return min((e.on for e in case.events if isinstance(e, openers)), default=date.min)


def _search_text(case: Case) -> str:
    details = case.details
    texts = [details.number, details.name, details.address, details.description, *details.parcels]
    for _, party in sorted(details.parties.items()):
        texts += party.name, party.contact
    for event in case.events:
        texts += names_in(event)
        if isinstance(event, ev.Note):
            texts.append(event.text)
        texts.append(event.remarks)
        if isinstance(event, ev.Complaint):
            texts.append(event.about)
    texts.append(case.extra.get(numbering.EARLIER, ""))
    text_keys = [keys.key(text) for text in texts if text]
    return " ".join(dict.fromkeys([*text_keys, keys.address_key(details.address)]))


def _application_rows(case: Case) -> Rows:
    """The permits include any that the appeals board reversed, since each was still issued."""
    result = case.assessment.result
    applied = (application.applied for application in result.applications)
    issued = (permit.issued for permit in result.permits)
    return [{"applied": a, "issued": i} for a, i in zip_longest(applied, issued) if a or i]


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
            "detail": deadline.detail,
        }
        for deadline in case.assessment.deadlines
    ]


def _review_rows(case: Case) -> Iterator[dict[str, Any]]:
    """The days used and allowed for each finished review.

    A review that will end in deemed approval counts too, from the day on which it will.
    """
    for review in case.assessment.result.deadlines:
        if (
            review.clock.id == rule_ids.REVIEW_DECISION
            and review.outcome in _FINISHED
            and (count := review.count)
        ):
            used = elapsed(review.opens, review.closes, count.period.unit, case.rules.calendar)
            yield {"day": review.closes, "used": used, "allowed": count.period.count}
