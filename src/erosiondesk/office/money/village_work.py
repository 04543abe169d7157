"""The account for work that the village did. Its payments come in through `payments.take`."""

from datetime import date
from decimal import Decimal

from sqlalchemy import select, union

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.municipality import worded
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, AUTHORITY, ON, REASON
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t


def accounts(desk: Desk, on: date) -> list[tuple[Case, VillageWorkAccount]]:
    """Each case with village work, or a payment for it, by that date, and its account."""
    steps = t.step_rows.c
    entries = t.ledger.c
    kinds = ev.TaxRollCertified.kind, ev.Payment.kind, ev.SuretyDraw.kind
    worked = union(
        select(steps.case_id).where(steps.kind == ev.VillageWork.kind, steps.day <= on),
        select(entries.case_id).where(entries.kind.in_(kinds), entries.day <= on),
    )
    with desk.read() as db:
        found = case_loading.load(db, desk.rules, db.scalars(worked).all())
        return [(case, case.village_work(on)) for case in found]


def write_off(
    desk: Desk,
    case: CaseVersion,
    *,
    on: date,
    reason: str,
    authority: str,
    amount: Decimal | None = None,
) -> None:
    ledger.check(
        on=(ON, on),
        amount=(AMOUNT_OR_ALL, amount),
        reason=(REASON, reason),
        authority=(AUTHORITY, authority),
    )
    with desk.change(ev.WorkWrittenOff.action) as change, ledger.writing(change, case) as writer:
        limit = min(writer.case.village_work(day).balance for day in (on, change.today))
        if limit <= 0:
            raise Refused(
                Problem(worded("Nothing is unpaid for village work on that date."), "amount")
            )
        if amount and amount > limit:
            raise Refused(Problem(f"Only {formatting.dollars(limit)} is unpaid.", "amount"))
        amount = amount or limit
        writer.add(ev.WorkWrittenOff(on=on, amount=amount, remarks=reason, authority=authority))
