"""Every worked example gives its expected results when it is entered through the office too."""

from contextlib import closing
from datetime import datetime, time

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.case_files.reading import read_case_file
from erosiondesk.law.case_files.run import compared
from erosiondesk.law.money.account import account_of, allocate
from erosiondesk.office import opening
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.records import CaseDetails
from erosiondesk.office.core.settings import Settings, Village
from erosiondesk.office.money import fees, payments, receipts, releases, sureties
from erosiondesk.office.weather import rain
from tests.paths import CASE_FILES


def office_for(case_file, path):
    rules = case_file.rules
    settings = Settings(
        Village("Village of Testing"),
        rules.pack,
        rules.calendar,
        rules.rulings,
        rules.figures,
        fee_schedules=tuple(replace(each, id=n) for n, each in enumerate(case_file.schedules, 1)),
    )
    last_day = max([case_file.as_of, *(event.on for event in case_file.entered)])
    desk = opening.create(path, settings, "Pat", lambda z: datetime.combine(last_day, time(23), z))
    return closing(desk)


def pay(desk, case, entry, escrow=ev.ZERO):
    debts = [] if escrow else payments.debts(desk, case)
    amount = entry.amount or sum(debt.amount for debt in debts)
    parts = allocate(amount, [debt.amount for debt in debts])
    toward = [replace(debt, amount=part) for debt, part in zip(debts, parts, strict=True)]
    if amount:
        receipt = receipts.Receipt(amount=amount, on=entry.on, payer="Ann Able")
        payments.take(desk, case, receipt, [*toward, payments.escrow(case, escrow)], confirmed=True)


def enter(desk, case, event):
    """Enter the event as its form would."""
    match event:
        case ev.Rain():
            rain.record(desk, rain.DailyRain(event.on, event.inches, event.at, runoff=event.runoff))
        case ev.SuretyPosted(type=ev.CASH):
            pay(desk, case, event, escrow=event.amount)
        case ev.SuretyPosted():
            surety = sureties.Surety(type=event.type, depositor="Ann Able")
            term = sureties.SuretyTerm(event.expires, event.renews)
            sureties.post(desk, case, surety, term, on=event.on, amount=event.amount)
        case ev.SuretyDraw():
            [share] = account_of(case.ledger).live_shares
            amount = event.amount or share.held
            releases.draw(desk, case, share.surety, on=event.on, amount=amount, reason="Repairs")
        case ev.FeePaid() | ev.Payment():
            if fees.uncharged(desk.settings, case, event.on):
                fees.charge(desk, case, "application", event.on)
            pay(desk, case, event)
        case _:
            timeline.record(desk, case, event, "It happened")


@pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: path.stem)
def test_worked_example_at_the_desk(path, tmp_path):
    case_file = read_case_file(path)
    with office_for(case_file, tmp_path / "office.db") as desk:
        details = CaseDetails(address="1 Elm St", site=case_file.site)
        case_id = cases.open_case(desk, details, [])
        orders = {}
        for event in case_file.entered:
            case = cases.get(desk, case_id)
            orders[event.order] = case.next_order
            enter(desk, case, replace(event, concerns=tuple(orders[n] for n in event.concerns)))
        assert compared(case_file, cases.get(desk, case_id).assessment).mismatches == []
        assert find_problems(desk) == []
