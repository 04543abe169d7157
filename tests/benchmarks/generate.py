"""A large office: ten years of cases up to today, each with the events of an ordinary permit."""

from datetime import time, timedelta
from decimal import Decimal
from random import Random

from erosiondesk.law import events as ev
from erosiondesk.law.pack_files import load_pack
from erosiondesk.law.site import Site
from erosiondesk.office import cases, opening
from erosiondesk.office.records import Particulars, Party
from erosiondesk.office.settings import Settings, Village
from tests.offices import CALENDAR

DAYS = 3650
STREETS = ["Alder Ln", "Birch Ct", "Cedar Rd", "Dogwood St", "Elm St", "Heron Ridge Dr", "Mill St"]
NAMES = ["Avery", "Blake", "Zoë", "René", "Dana", "Emery", "Finley", "Harper", "Inés", "Jordan"]
SURNAMES = ["Sampleton", "Exemplar", "O'Specimen", "Mockridge", "Testwell", "Doe-Roe", "Standin"]


def generate(path, count):
    def fill(desk):
        random, today = Random(count), desk.today
        for start in range(0, count, 1000):
            with desk.change("Generate cases") as change:
                numbers = range(start, min(start + 1000, count))
                cases.add_many(change, [_case(random, n, count, today) for n in numbers])

    first = Settings(Village("Village of Benchmark"), load_pack("waterford"), CALENDAR)
    opening.create(path, first, "Benchmark", fill=fill).close()


def _case(random, number, count, today):
    applied = today - timedelta(DAYS - number * DAYS // count)
    owner = Party(
        f"{random.choice(NAMES)} {random.choice(SURNAMES)} {random.randrange(count // 100)}"
    )
    particulars = Particulars(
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
    return cases.NewCase(particulars, [e for e in _story(random, applied) if e.on <= today])


def _story(random, day):
    def later(least, most):
        nonlocal day
        day += timedelta(random.randint(least, most))
        return day

    yield ev.FeeCharged(on=day, amount=Decimal(random.randint(200, 2000)))
    yield ev.FeePaid(on=day)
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
    if random.random() < 0.99:  # some are never wound up
        yield ev.FinalStabilization(on=later(20, 120), cover_percent=Decimal(80))
        yield ev.Closed(on=later(1, 20))
