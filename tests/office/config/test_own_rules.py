"""An office's own seasonal and counted-back rules, as they are met, amended and repealed."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Closure
from erosiondesk.law.calendar.counting import Period
from erosiondesk.law.calendar.seasons import DayOfYear, Season
from erosiondesk.law.packs.amendments import amended, deleted
from erosiondesk.law.rules.conditions import is_so
from erosiondesk.law.rules.pack import Clock, Fact, Gate
from erosiondesk.law.site import Site
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.cases import cases
from erosiondesk.office.config import configure
from tests.offices import apply, d, dump, issue, record, set_figures

#: A duty from the permit on, which a note meets.
DUTY = Clock(
    id="own_1",
    title="Report",
    summary="Report to the office.",
    owed_by="permittee",
    starts_with=("permit_issued",),
    met_by=("note",),
)
SUMMER = Season(DayOfYear(4, 1), DayOfYear(10, 31))
BEFORE_EXPIRY = replace(DUTY, starts_with=(), before="permit_expiry", period=Period(30, "days"))


@pytest.fixture(autouse=True)
def lists_follow_the_records(desk):
    yield
    assert find_problems(desk) == []


def amend(desk, old, new=None, since=None, table="clock"):
    pack = amended(desk.rules.pack, table, old, new or old, since and d(since))
    configure.save(desk, replace(desk.settings, pack=pack))


def dates(desk, case_id):
    return [x.due for x in cases.get(desk, case_id).assessment.deadlines if x.clock.id == DUTY.id]


def notes(*days):
    return [ev.Note(on=d(day), text="Reported") for day in days]


def test_a_yearly_duty_is_met_once_a_year(desk):
    amend(desk, replace(DUTY, by=DayOfYear(10, 15), repeats=True))
    case_id = issue(desk)
    record(desk, case_id, *notes("6/1", "6/5", "6/9"))
    assert dates(desk, case_id) == [d("10/15"), d("10/15/28")]


def test_a_series_goes_on_after_one_that_was_met_earlier_the_same_day(desk):
    by_start = {"starts_with": ("work_started",), "same_day_counts": True}
    amend(desk, replace(DUTY, season=SUMMER, times=3, **by_start))
    case_id = issue(desk)
    record(desk, case_id, *notes("6/1"), ev.WorkStarted(on=d("6/1")))
    assert dates(desk, case_id) == [d("10/31")] * 2


def test_a_duty_that_is_repealed_is_not_owed_the_next_season(desk):
    amend(desk, duty := replace(DUTY, season=SUMMER, repeats=True))
    case_id = issue(desk)
    record(desk, case_id, *notes("6/1"))
    amend(desk, duty, replace(duty, off=True), "1/1/28")
    assert dates(desk, case_id) == [d("10/31")]


def test_a_counted_back_rule_applies_as_it_read_when_the_permit_was_issued(desk):
    earlier = issue(desk)
    amend(desk, BEFORE_EXPIRY, since="6/1")
    record(desk, earlier, ev.WorkStarted(on=d("6/5")))
    later = apply(desk)
    record(desk, later, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("6/2")))
    [rule] = (clock for clock in desk.rules.pack.clock if clock.id == DUTY.id)
    amend(desk, rule, replace(rule, before="review_decision"), "1/1/28")
    # The 180th day after June 2 is November 29.
    assert (dates(desk, earlier), dates(desk, later)) == ([], [d("10/30")])


def test_a_new_threshold_ends_a_deadline_that_depends_on_it(desk):
    if_needed = {"starts_with": ("application_complete",), "when": is_so("may_need_permit")}
    amend(desk, replace(DUTY, period=Period(5, "days"), **if_needed))
    small = Site(disturbed_sq_ft=D(3000), cut_fill_cu_yd=D(0), pipe_ft=D(0), slope_percent=D(0))
    case_id = apply(desk, site=small)
    assert dates(desk, case_id) == [d("5/8")]
    set_figures(desk, permit_threshold_sq_ft=D(4000))
    assert dates(desk, case_id) == []


def test_removing_a_holiday_brings_a_deadline_back_into_its_season(desk):
    spring = Season(DayOfYear(4, 1), DayOfYear(6, 15))
    period = Period(5, "business_days")
    amend(desk, replace(DUTY, starts_with=("work_started",), season=spring, period=period))
    usual = desk.settings.calendar
    closed = usual.with_closures([*usual.closures, Closure(d("6/14"), "Flag Day")])
    configure.save(desk, replace(desk.settings, calendar=closed))
    case_id = issue(desk)
    record(desk, case_id, ev.WorkStarted(on=d("6/8")))
    configure.save(desk, replace(desk.settings, calendar=usual))
    assert dates(desk, case_id) == [d("6/15")]


def test_a_dated_gate_changes_the_next_step_in_the_list(desk):
    record(desk, apply(desk), ev.Approved(on=d("5/12")))
    gate = Gate(id="own_1", summary="x", action="permit_issued", requires=is_so("note.recorded"))
    amend(desk, gate, since="6/1", table="gate")
    assert [row.since for row in dump(desk)["case_rows"]][-1] == d("6/1")


def test_deleting_a_wait_deletes_the_gate_that_came_with_it(desk):
    wait = replace(DUTY, kind="wait", period=Period(5, "days"))
    pack = amended(desk.rules.pack, "clock", wait, wait, None)
    assert pack.gate != desk.rules.pack.gate
    assert deleted(pack, "clock", wait) == desk.rules.pack


def test_a_column_that_was_mapped_to_a_retired_fact_is_no_longer(desk, import_csv):
    def save(**changes):
        pond = Fact(id="own_pond", title="Pond size", type="number", about="site", **changes)
        configure.save(desk, replace(desk.settings, pack=replace(desk.settings.pack, fact=(pond,))))

    log = "Permit No,Applicant,Issued,PS\nA-{},Ann,5/14/2027,4\n"
    save()
    import_csv("permits", log.format(1), chosen={"own_pond": "PS"})
    save(off=True)
    assert len(import_csv("permits", log.format(2)).added) == 1
