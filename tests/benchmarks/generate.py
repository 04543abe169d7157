"""A large office: ten years of cases up to today, each with the events of an ordinary permit."""

from datetime import time, timedelta
from decimal import Decimal
from itertools import groupby
from random import Random

from sqlalchemy import insert

from erosiondesk.law import events as ev
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.site import Site
from erosiondesk.office import opening
from erosiondesk.office.cases import cases
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.core.settings import Settings, Village
from erosiondesk.office.money import ledger
from erosiondesk.office.treasury import deposits
from erosiondesk.store import tables
from tests.offices import CALENDAR

DAYS = 3650
STREETS = ["Alder Ln", "Birch Ct", "Cedar Rd", "Dogwood St", "Elm St", "Heron Ridge Dr", "Mill St"]
NAMES = ["Avery", "Blake", "Zoë", "René", "Dana", "Emery", "Finley", "Harper", "Inés", "Jordan"]
SURNAMES = ["Sampleton", "Exemplar", "O'Specimen", "Mockridge", "Testwell", "Doe-Roe", "Standin"]


def generate(path, count):
    def fill(desk):
        random = Random(count)
        today = desk.today
        for start in range(0, count, 1000):
            with desk.change("Generate cases") as change:
                numbers = range(start, min(start + 1000, count))
                new = [_case(random, n, count, today) for n in numbers]
                added = case_loading.load(change.db, desk.rules, cases.add_many(change, new))
                _add_money(change, random, list(added))
            _deposit_weekly(desk)

    settings = Settings(Village("Village of Benchmark"), load_pack("waterford"), CALENDAR)
    opening.create(path, settings, "Benchmark", fill=fill).close()


def _case(random, number, count, today):
    applied = today - timedelta(DAYS - number * DAYS // count)
    owner = Party(
        f"{random.choice(NAMES)} {random.choice(SURNAMES)} {random.randrange(count // 100)}"
    )
    details = CaseDetails(
        number=f"EC-{applied.year}-{number:05}",
        address=f"{random.randint(1, 9999)} {random.choice(STREETS)}",
        description="New house and driveway",
        parcels=(f"000-{random.randrange(100):02}-{random.randrange(10**6):06}",),
        site=Site(disturbed_sq_ft=Decimal(random.randint(20_000, 400_000))),
        parties={
            "applicant": owner,
            "owner": owner,
            "contractor": Party(f"Builder {number % 200}"),
        },
    )
    return cases.NewCase(details, [e for e in _events(random, applied) if e.on <= today])


def _add_money(change, random, added):
    """Every case pays a fee. One in five posts a bond, released when the case is closed."""
    entries = []
    receipts = []
    tenders = []
    bonds = []
    for case in added:
        case_id = case.id
        first = case.events[0].on
        last = case.events[-1]
        order = len(case.events) + 1
        fee = {
            "on": first,
            "amount": Decimal(random.randint(200, 2000)),
            "charge": order,
            "description": "Application fee",
        }
        number = {"number": f"R-{case_id}", "number_key": f"r-{case_id}"}
        receipts.append(
            {"id": case_id, "day": first, "booked": first, "amount": fee["amount"], **number}
        )
        tenders.append(
            {"receipt_id": case_id, "method": "cash", "payer": "A payer", "check_number": ""}
        )
        money = [
            ev.FeeCharged(**fee, order=order),
            ev.FeePaid(**fee, order=order + 1, receipt=case_id),
        ]
        if case_id % 5 == 0:
            bonds.append(
                {
                    "id": case_id,
                    "type": "bond",
                    "issuer": "",
                    "number": "",
                    "depositor_id": 1,
                    "kept_at": "",
                }
            )
            bond = {"amount": Decimal(5000), "surety": case_id, "description": "Bond"}
            money.append(
                ev.SuretyPosted(on=first, order=order + 2, expires=first + timedelta(365), **bond)
            )
            if isinstance(last, ev.Closed):
                money.append(ev.SuretyReleased(on=last.on - timedelta(1), order=order + 3, **bond))
        entries += [(case_id, entry) for entry in money]
    change.db.execute(insert(tables.receipts), receipts)
    change.db.execute(insert(tables.tenders), tenders)
    change.db.execute(insert(tables.sureties), bonds)
    ledger.add_rows(change, entries)


def _deposit_weekly(desk):
    for _, week in groupby(deposits.waiting(desk), key=lambda x: x.first.on.isocalendar()[:2]):
        tenders = list(week)
        deposits.make(desk, tenders, on=tenders[-1].first.on)


def _events(random, day):
    def later(least, most):
        nonlocal day
        day += timedelta(random.randint(least, most))
        return day

    yield ev.ApplicationComplete(on=day)
    if random.random() < 0.2:
        yield ev.InformationRequested(on=later(3, 10), needed="Contours")
        yield ev.InformationReceived(on=later(3, 20))
    yield ev.Approved(on=later(5, 25))
    yield ev.PermitIssued(on=later(0, 4))
    yield ev.BmpInstalled(on=later(1, 10), practice="Silt fence")
    yield ev.BmpNoticeReceived(on=later(0, 15))
    yield ev.WorkStarted(on=later(0, 5), at=time(8))
    yield ev.StartNoticeReceived(on=later(0, 2))
    for _ in range(random.randint(0, 4)):
        yield ev.SelfInspection(on=later(5, 9))
    if random.random() < 0.1:
        yield ev.Note(on=later(0, 9), text="The neighbor called about mud on the road.")
    if random.random() < 0.15:
        provision = random.choice(("250-9E(4)", "250-9E(5)", "250-9E(7)"))
        yield ev.Violation(on=later(0, 9), provision=provision)
        yield ev.NoticeOfViolation(on=day, served="mailed")
        if random.random() < 0.05:  # some stay open for years
            return
        yield ev.Compliance(on=later(1, 30))
        yield ev.CitationDeclined(on=day)
    if random.random() < 0.99:  # some are never closed
        yield ev.FinalStabilization(on=later(20, 120), cover_percent=Decimal(80))
        yield ev.Closed(on=later(1, 20))
