"""Random plan reviews, photos and e-mails."""

from decimal import Decimal

from msgspec.structs import replace

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.law.review.checklist import Marking, Pin, PlanRevision
from erosiondesk.law.review.plan_checks import MARKS, PlanFigures
from erosiondesk.law.review.soil_loss import EQUATIONS, Period, Worksheet
from erosiondesk.office.cases import reviews
from erosiondesk.office.documents import documents, photos, scales
from erosiondesk.office.inbox import filing, suggesting
from erosiondesk.scratch import scratch_folder
from tests.exploring.actions import action, pick
from tests.exploring.random_events import random_day
from tests.messages import eml

FILES = sorted((RESOURCES / "demo").glob("*.*"))


def _a_document(desk, case, random):
    documents.attach(desk, case.id, [random.choice(FILES)])
    return pick(random, documents.of_case(desk, case.id))


@action(3)
def mark_a_plan(desk, case, random):
    review_round = pick(random, reviews.rounds(desk, case))
    item = pick(random, (each for each in review_round.items if each.requirement.check))
    document = _a_document(desk, case, random)
    r, k, slope, length, share, c = (Decimal(random.randrange(200)) for _ in range(6))
    period = Period(share_of_r=share / 200, c=c / 200, start=random_day(random))
    factors = {"r": r, "k": k / 200, "slope_percent": slope, "length_ft": length}
    sheet = Worksheet(equation=random.choice([*EQUATIONS]), **factors, periods=(period,))
    pin = Pin(number=0, document_id=document.id, page=0, x=9, y=9, sheet="C-1", comment="Here")
    marking = Marking(random.choice([*MARKS]), "", PlanFigures(worksheet=sheet), (pin,))
    scales.save(desk, document, 0, Decimal(40))
    reviews.mark(desk, case.id, review_round.key, item, marking, document)


@action(1)
def name_a_plan(desk, case, random):
    plan = PlanRevision(title="Plan", revision="B", dated=random_day(random))
    plan = random.choice([plan, replace(plan, document_id=_a_document(desk, case, random).id)])
    reviews.name_plan(desk, case.id, pick(random, reviews.rounds(desk, case)), plan)


@action(2)
def tie_a_photo(desk, case, random):
    visits = [e.order for e in case.events if isinstance(e, ev.VillageInspection)]
    entry = photos.PhotoEntry(_a_document(desk, case, random), "Fence", "Silt fence")
    photos.save(desk, case.id, random.choice([None, *visits]), [entry])


@action(1)
def remove_a_document(desk, case, random):
    documents.remove(desk, pick(random, documents.of_case(desk, case.id)), "Wrong case")


@action(2)
def file_an_email(desk, case, random):
    sent = f"{random_day(random):%d %b %Y} 10:00 -0500"
    text = random.choice(["We started.", "Can we extend it?", "I appeal."])
    attached = {each.name: each.read_bytes() for each in random.sample(FILES, random.randrange(2))}
    with scratch_folder() as folder:
        arrivals = filing.read(
            [eml(folder / "a.eml", case.details.number, text, date=sent, files=attached)]
        )
        assert suggesting.cases_for(desk, arrivals)[0].case.id == case.id
        suggesting.step_for(desk, case, arrivals[0].message)
        filing.file(desk, case.id, arrivals)
