"""What staff can do to an office, each with random input. A new feature adds its actions here."""

from datetime import time
from decimal import Decimal

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Closure
from erosiondesk.law.events.references import reference_of
from erosiondesk.law.explain.actions import candidates_for
from erosiondesk.law.money.fees import FeeLine, FeeSchedule
from erosiondesk.law.packs.amendments import amended
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.readings import READINGS, Ruling
from erosiondesk.office.cases import applications, cases, records_requests, suggestions, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.core.officials import POSITIONS, Official, with_official
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.enforcement import opening, tax_roll
from erosiondesk.office.imports import undoing
from erosiondesk.office.letters import drafts, outbox, outdated, sending
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.letters.letter_kind import DELIVERY_METHODS
from erosiondesk.office.money import (
    schedules,
)
from erosiondesk.office.weather import rain
from erosiondesk.problems import Refused
from tests.exploring.random_events import (
    PARTIES,
    random_amount,
    random_day,
    random_event,
    random_kind,
    random_site,
)
from tests.imports import SAMPLES, run_import
from tests.letters import addressed

#: Each action takes the desk, a case and a `Random`. The value is its share of the steps.
ACTIONS = {}
BECAUSE = "It happened"
_SERIES = (
    (ev.ApplicationComplete, ev.Approved, ev.PermitIssued, ev.WorkStarted),
    (ev.Violation, ev.Citation, ev.Judgment, ev.ForfeiturePaid),
    (ev.StopWorkPosted, ev.NoticeOfIntent, ev.VillageWork, ev.BillSent),
    (ev.VillageWork, ev.BillSent, ev.NoticeServed),
    (ev.AppealFiled, ev.HearingSet, ev.AppealDecided),
)


def action(weight):
    return lambda function: ACTIONS.setdefault(function, weight) and function


def pick(random, things):
    if not (things := list(things)):
        raise Refused("There is nothing to do this to.")
    return random.choice(things)


def open_a_case(desk, random):
    roles = random.sample(("applicant", "owner", "contractor"), random.randrange(4))
    details = CaseDetails(
        address="1 Elm St",
        parcels=("12-345",),
        site=random_site(random),
        parties={role: Party(random.choice(PARTIES)) for role in roles},
    )
    if random.random() < 0.5:
        return opening.open_case(desk, details, [ev.Complaint(on=random_day(random))])
    received = applications.Application(random_day(random), has_plan=random.random() < 0.8)
    return applications.take(desk, details, received)


# The timeline


def _event_for(case, random, kind, order, on=None):
    """An event of that kind, which usually names some of the things that it could concern."""
    provisions = [each.id for each in case.rules.pack.provision[:2]]
    event = replace(random_event(random, kind, on or random_day(random), provisions), order=order)
    candidates = candidates_for(case.assessment.result, event)
    if candidates and random.random() < 0.7:
        most = 1 if reference_of(kind).is_single else min(len(candidates), 3)
        named = random.sample(candidates, random.randint(1, most))
        return replace(event, concerns=tuple(each.order for each in named))
    return event


def _an_entry(case, random):
    return pick(random, (entry for entry in case.entries if not entry.is_void))


@action(60)
def record(desk, case, random):
    event = _event_for(case, random, random_kind(random), case.next_order)
    timeline.preview(desk, case, event)
    timeline.record(desk, case, event, BECAUSE)


@action(5)
def record_a_series(desk, case, random):
    """Record steps that depend on each other, which single events seldom line up for."""
    kinds = random.choice(_SERIES)
    for kind, on in zip(kinds, sorted(random_day(random) for _ in kinds), strict=True):
        case = cases.get(desk, case.id)
        timeline.record(desk, case, _event_for(case, random, kind, case.next_order, on), BECAUSE)


@action(8)
def correct(desk, case, random):
    entry = _an_entry(case, random)
    old = entry.event
    new = random.choice(
        [
            replace(old, on=random_day(random)),
            replace(old, moved_to=random.choice([None, *suggestions.places(case, old)])),
            _event_for(case, random, type(old), old.order),
        ]
    )
    if not list(timeline.problems(new, desk.today)):
        list(outdated.affected(desk, case, timeline.preview(desk, case, new, entry).after))
    timeline.correct(desk, case, entry.id, new, "Misread", BECAUSE)


@action(4)
def void(desk, case, random):
    entry = _an_entry(case, random)
    list(outdated.affected(desk, case, timeline.preview(desk, case, None, entry).after))
    timeline.void(desk, case, entry.id, "Wrong case")


@action(2)
def edit_the_details(desk, case, random):
    people = case.details.parties | {"owner": Party(random.choice(PARTIES))}
    details = replace(case.details, site=random_site(random), parties=people)
    cases.edit(desk, case, details, random.choice((None, random_day(random))))


@action(5)
def send_a_letter(desk, case, random):
    day = random.choice((desk.today, random_day(random)))
    draft = drafts.draft(desk, case, *pick(random, letters_for(desk, case)), day)
    copies = [drafts.Recipient(random.choice(PARTIES), is_copy=True)] * random.randrange(2)
    how = random.choice([*DELIVERY_METHODS])
    draft = addressed(replace(draft, recipients=(*draft.recipients, *copies), delivery=how))
    pdfs = [b"%PDF"] * len(draft.recipients)
    sending.send(desk, [(draft, pdfs)], lambda: None, despite_warnings=True)


@action(1)
def take_a_letter_out_of_the_outbox(desk, case, random):
    outbox.skip(desk, [pick(random, outbox.waiting(desk))], "Told at the counter")


@action(1)
def log_a_records_request(desk, case, random):
    original = random.choice([None, *records_requests.log(desk)])
    request = records_requests.RecordsRequest(
        received_on=random_day(random),
        asked_for="Everything",
        party=random.choice(["", *PARTIES]),
        case_ids=(case.id,),
        id=original.id if original else 0,
    )
    assert case.id in [
        each.id
        for each in records_requests.cases_of(desk, records_requests.save(desk, request, original))
    ]


@action(1)
def change_the_staff(desk, case, random):
    position, has_left = random.choice([*POSITIONS]), random.random() < 0.3
    official = Official(name="Sam", position=position, has_left=has_left, id=random.randrange(3))
    staff = with_official(desk.settings.officials, official)
    configure.save(desk, replace(desk.settings, officials=staff))


# Money


def when_and_why(random):
    return {"on": random_day(random), "reason": "Asked for"}


@action(3)
def work_on_the_tax_roll(desk, case, random):
    if case.village_work(desk.today).roll_error and random.random() < 0.5:
        tax_roll.correct(desk, case, on=desk.today, reason="Called the county")
    else:
        cut_off = max(random_day(random), random_day(random))
        charge = pick(random, tax_roll.charges(desk, cut_off))
        tax_roll.certify(desk, cut_off, [(charge, "12-345")], "Special charge")


# The office


def _save(desk, settings):
    configure.preview(desk, settings)
    configure.save(desk, settings)


@action(1)
def record_rain(desk, case, random):
    inches = Decimal(random.randrange(20)) / 10
    at = random.choice((None, time(7), time(18)))
    flags = {name: random.random() < 0.3 for name in ("is_gauge_total", "is_snow")}
    rain.record(desk, rain.DailyRain(random_day(random), inches, at, **flags))


@action(1)
def import_or_undo(desk, case, random):
    if random.random() < 0.3:
        undoing.undo(desk, pick(random, undoing.past_imports(desk)).id)
        return
    kind = random.choice([*SAMPLES])
    path = desk.location.with_suffix(".csv")
    path.write_text(SAMPLES[kind], encoding="utf-8")
    run_import(desk, kind, path)


@action(1)
def close_for_a_day(desk, case, random):
    calendar = desk.rules.calendar
    closure = Closure(random_day(random), "Fair", planned=random.random() < 0.7)
    calendar = calendar.with_closures([*calendar.closures, closure])
    _save(desk, replace(desk.settings, calendar=calendar))


@action(1)
def set_the_figures(desk, case, random):
    figures = Figures(
        forfeiture_min=Decimal(50),
        forfeiture_max=Decimal(random.choice((50, 500))),
        forfeiture_per=random.choice(("day", "violation")),
        interest_percent=Decimal(random.choice((1, 12))),
        interest_per=random.choice(("year", "month_or_part")),
        cut_off_month=random.choice(("may", "november")),
        cut_off_day=1,
        days_to_appeal=random.choice((None, 10, 30)),
        routine_visit_days=random.choice((None, 30)),
    )
    _save(desk, desk.settings.with_figures(figures, random.choice((None, random_day(random)))))


@action(0.5)
def decide_a_reading(desk, case, random):
    reading = READINGS[random.choice(desk.rules.pack.readings)]
    ruling = Ruling(choice=random.choice([*reading.choices]), by="Board", on=desk.today)
    _save(desk, replace(desk.settings, rulings=desk.settings.rulings | {reading.id: ruling}))


@action(0.5)
def amend_a_period(desk, case, random):
    old = random.choice([clock for clock in desk.rules.pack.clock if clock.period])
    new = replace(old, period=replace(old.period, count=random.randint(1, 40)))
    pack = amended(desk.rules.pack, "clock", old, new, random_day(random))
    _save(desk, replace(desk.settings, pack=pack))


@action(0.5)
def adopt_a_fee_schedule(desk, case, random):
    purposes = ("application", "extension", "resubmittal")
    lines = tuple(FeeLine(purpose=each, base=random_amount(random)) for each in purposes)
    schedule = FeeSchedule(since=random_day(random), resolution="Resolution 2", lines=lines)
    schedules.save(desk, desk.settings, schedule)
