"""Derived rows, which lists, search and the calendar read so that they need not replay cases.

Each row holds the range of dates for which it is valid, so nothing goes stale overnight.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from sqlalchemy import Connection, Table, delete, select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of, elapsed, time_of
from erosiondesk.law.deadlines.deadlines import NEVER, Deadline, Outcome
from erosiondesk.law.explain.next_steps import in_words, next_steps
from erosiondesk.law.money.account import account_of
from erosiondesk.law.own_values import OwnValue
from erosiondesk.law.parties import party_id
from erosiondesk.law.replay.result import CaseSummary
from erosiondesk.law.replay.state_clocks.money import SURETY_ENDS_EARLY
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import case_loading, keys
from erosiondesk.office.core.derived import enforcement_rows as enforcement
from erosiondesk.office.core.derived import search_words
from erosiondesk.office.core.records import Case
from erosiondesk.progress import Progress
from erosiondesk.store import tables as t
from erosiondesk.store.batches import BATCH, batches, insert_many, select_among

_FINISHED = (Outcome.MET, Outcome.MET_LATE, Outcome.LAPSED)
Rows = list[dict[str, Any]]


def rewrite(db: Connection, rules: Rules, case_ids: Collection[int], progress: Progress) -> None:
    """Rebuild the derived rows of those cases, and of their lots, from their current records."""
    lots = select_among(db, t.lots.c.development_id, case_ids, t.lots.c.case_id)
    case_ids = {*case_ids, *(lot.case_id for lot in lots)}
    for number, batch in enumerate(batches(case_ids)):
        progress(number * BATCH, len(case_ids))
        by_case = rows_of(db, list(case_loading.load(db, rules, batch)))
        for table in t.DERIVED_BY_CASE:
            db.execute(delete(table).where(table.c.case_id.in_(batch)))
            insert_many(db, table, [row for rows in by_case for row in rows.get(table, ())])


def rewrite_parties(db: Connection, party_ids: Collection[int]) -> None:
    table = t.party_search_rows
    for batch in batches(party_ids):
        db.execute(delete(table).where(table.c.party_id.in_(batch)))
        insert_many(db, table, rows_of_parties(db, batch))


def rewrite_all(db: Connection, rules: Rules, progress: Progress) -> int:
    """Rebuild every derived row, and return the number of cases."""
    case_ids = db.scalars(select(t.cases.c.id)).all()
    rewrite(db, rules, case_ids, progress)
    db.execute(delete(t.party_search_rows))
    rewrite_parties(db, db.scalars(select(t.parties.c.id)).all())
    return len(case_ids)


def rows_of_parties(db: Connection, party_ids: Sequence[int]) -> Rows:
    texts = search_words.of_parties(db, party_ids)
    return [{"party_id": n, **search_words.row_of(texts[n])} for n in sorted(texts)]


def rows_of(db: Connection, cases: Sequence[Case]) -> list[dict[Table, Rows]]:
    """Each case's derived rows by table. A table in which it has no rows may be left out."""
    numbers = search_words.of_money(db, cases)
    return [_rows_of(case, numbers.get(case.id, [])) for case in cases]


def _rows_of(case: Case, numbers: list[search_words.Text]) -> dict[Table, Rows]:
    by_table = enforcement.rows_of(case) | {
        t.application_rows: _application_rows(case),
        t.party_rows: _party_rows(case),
        t.fact_rows: [_fact_row(each) for each in case.site.own],
        t.case_search_rows: [search_words.row_of([*search_words.of_case(case), *numbers])],
    }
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
        "site": case.site_name,
        **_balances(case),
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
            "next_step": next_step,
            "begun": summary.applied or summary.issued or _first_contact(case),
        }
        for since, until, (summary, next_step) in _phases(case)
    ]


def _phases(case: Case) -> list[tuple[date, date, tuple[CaseSummary, str]]]:
    """The case's summary and next step over time, as (since, until, both).

    The first phase is the state after its last event. Each later one starts with something that the
    passing of time alone will bring, such as expiration.
    """
    assessment = case.assessment
    latest = max([event.on for event in case.events], default=date.min)
    days = {step.event.on for step in assessment.result.steps}
    days.update(day for each in assessment.deadlines for day in (each.opens, each.closes))
    days.update(gate.since for gate in case.rules.pack.gate)
    starts: list[tuple[date, tuple[CaseSummary, str]]] = []
    for day in [latest, *sorted(day for day in days if latest < day < NEVER)]:
        state = assessment.result.summary_on(day), in_words(next_steps(assessment, day))
        if not starts or state != starts[-1][1]:
            starts.append((day if starts else date.min, state))
    ends = [*(since for since, _ in starts[1:]), NEVER]
    return [(since, until, state) for (since, state), until in zip(starts, ends, strict=True)]


def _balances(case: Case) -> dict[str, Any]:
    account = account_of(case.ledger)
    is_unsettled = False
    if any(isinstance(event, ev.VillageWork | ev.PaidForWork) for event in case.events):
        work_account = case.village_work(case.last_day)
        is_unsettled = bool(work_account.balance or work_account.credit)
    return {
        "fees_owed": account.owed,
        "credit": max(account.credit, ev.ZERO),
        "surety_held": account.surety_held,
        "has_work_unsettled": is_unsettled,
    }


def _first_contact(case: Case) -> date:
    """The date of the case's first determination, complaint or violation, or else `date.min`.

    A lot on which nothing has happened takes its development's first date.
    """
    openers = ev.Determination | ev.Complaint | ev.Violation | ev.PutUnderDevelopersPermit
    first = min((e.on for e in case.events if isinstance(e, openers)), default=None)
    if first is None and case.lot:
        return min((event.on for event in case.lot.developer.events), default=date.min)
    return first or date.min


def _fact_row(fact: OwnValue) -> dict[str, Any]:
    number = float(fact.value) if isinstance(fact.value, Decimal) else None
    return {"fact": fact.id, "text": fact.text, "number": number}


def _party_rows(case: Case) -> Rows:
    permittee = party_id(case.permittee)
    return [
        {"party_id": n, "roles": formatting.listed(roles), "is_permittee": n == permittee}
        for n, roles in sorted(case.roles.items())
    ]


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
            "surety": _surety_of(case, deadline),
        }
        for deadline in case.assessment.deadlines
    ]


def _surety_of(case: Case, deadline: Deadline) -> int | None:
    """The surety that a deadline is about as a whole, and not just this case's share of it."""
    if deadline.clock.id == rule_ids.SURETY_EXPIRY:
        return deadline.series
    if deadline.clock.during == SURETY_ENDS_EARLY:
        result = case.assessment.result
        expires = result.summary_on(deadline.opens).expires or date.min
        shares = result.account(deadline.opens).live_shares
        return next((share.surety for share in shares if share.ends_before(expires)), None)
    return None


def _ended_overdue(review: Deadline) -> bool:
    """Whether it was still undecided after its last day, as when the applicant then withdraws."""
    return review.outcome is Outcome.STOPPED and review.closes > day_of(review.due)


def _review_rows(case: Case) -> Iterator[dict[str, Any]]:
    """The days used and allowed for each finished review.

    A review that will end in deemed approval counts too, from the day on which it will.
    """
    for review in case.assessment.result.deadlines:
        if (
            review.clock.id == rule_ids.REVIEW_DECISION
            and (review.outcome in _FINISHED or _ended_overdue(review))
            and (count := review.count)
        ):
            used = elapsed(review.opens, review.closes, count.period.unit, case.rules.calendar)
            yield {"day": review.closes, "used": used, "allowed": count.period.count}
