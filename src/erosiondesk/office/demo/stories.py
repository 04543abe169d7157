"""The demo's cases: an old log, an ordinary year, and then an open case of each kind."""

from datetime import date, time
from decimal import Decimal
from random import Random

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Closure
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.packs.amendments import NEW_RULES, amended
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.situation import Situation
from erosiondesk.law.site import Site
from erosiondesk.office.agenda import reminders
from erosiondesk.office.agenda.reminders import Reminder
from erosiondesk.office.board import packets
from erosiondesk.office.cases import records_requests, timeline
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.cases.records_requests import RecordsRequest
from erosiondesk.office.config import configure
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.demo import (
    enforcement,
    fieldwork,
    money,
    old_log,
    own_rules,
    parcel_list,
    people,
    plan_reviews,
    subdivision,
)
from erosiondesk.office.demo.script import DemoCase, DemoScript

_DAYS_OF_HISTORY = 365
_PROJECTS = {2: "Mockingbird Meadows", 5: "Example Estates"}


def write(script: DemoScript) -> None:
    money.adopt_schedules(script)
    parcel_list.load_parcels(script.desk)
    old_log.import_it(script, _DAYS_OF_HISTORY)
    for number, days_ago in enumerate(range(_DAYS_OF_HISTORY, 190, -24)):
        name = _PROJECTS.get(number, "")
        _from_start_to_finish(_apply(script, script.days_ago(days_ago), name), number)
    _at_the_counter(script)
    _under_review(script)
    _needing_attention(script)
    _under_a_developers_agreement(script)
    _around_the_office(script)
    enforcement.work_done_by_the_village(
        _at_work(_issued(_apply(script, script.days_ago(120), "Kestrel Landing")), 75)
    )
    enforcement.without_permits(script)
    _applying_again(script)
    _with_changes_of_plan(script)
    fieldwork.weather(script)
    fieldwork.make_determinations(script)
    subdivision.write(script, _at_work)
    own_rules.meet_by_the_water(_issued(_apply(script, script.days_ago(45), "Pretend Pond House")))
    money.keep_the_books(script, script.days_ago(_DAYS_OF_HISTORY))
    script.on(script.days_ago(3), lambda: _for_the_public_and_the_board(script.desk, script.today))


def _for_the_public_and_the_board(desk: Desk, today: date) -> None:
    builder = people.BUILDERS[1].name
    request = RecordsRequest(
        requester="The Sample Creek Bugle",
        contact="news@example.com",
        received_on=desk.today,
        asked_for=f"Every permit and notice of violation issued to {builder}",
        party=builder,
    )
    records_requests.save(desk, request, None)
    last_month = (today.replace(day=1) - DAY).replace(day=1)
    note = "The inspector asks the board to consider raising the re-inspection fee next year."
    packets.save_note(desk, desk.settings, last_month, today, note)


def _apply(script: DemoScript, on: date, name: str = "", address: str | None = None) -> DemoCase:
    paid = Application(on, has_plan=True, fee="check", check_number=money.check_number(script))
    return DemoCase(script, people.case_details(script.random, name, address), paid)


def _issued(demo_case: DemoCase, surety_days: int = 365) -> DemoCase:
    dated = demo_case.day - 4 * DAY
    demo_case.record(ev.Approved(on=demo_case.after(demo_case.script.random.randint(5, 12))))
    money.post_surety(demo_case, surety_days)
    title = "Erosion Control Plan, sheets C1 to C3"
    demo_case.record(ev.PermitIssued(on=demo_case.after(2), plan_title=title, plan_dated=dated))
    return demo_case


def _start_work(demo_case: DemoCase) -> None:
    demo_case.record(ev.BmpInstalled(on=demo_case.after(4), practice="Silt fence"))
    demo_case.record(ev.BmpInstalled(on=demo_case.day, practice="Tracking pad"))
    demo_case.record(ev.BmpNoticeReceived(on=demo_case.after(1)))
    demo_case.record(ev.WorkStarted(on=demo_case.after(1), at=time(7, 30)))
    demo_case.record(ev.StartNoticeReceived(on=demo_case.day, at=time(10)))


def _at_work(demo_case: DemoCase, logged_until: int = 0) -> DemoCase:
    fieldwork.plan_bmps(demo_case)
    _start_work(demo_case)
    fieldwork.routine_inspections(demo_case, logged_until)
    return demo_case


def _stabilized(demo_case: DemoCase, after: int) -> None:
    cover = Decimal(demo_case.script.random.randrange(75, 100, 5))
    demo_case.record(ev.FinalStabilization(on=demo_case.after(after), cover_percent=cover))


def _from_start_to_finish(demo_case: DemoCase, number: int) -> None:
    if number == 7:
        demo_case.record(ev.Withdrawn(on=demo_case.after(9), remarks="The buyer backed out."))
        money.refund(demo_case, demo_case.after(7))
        return
    if number % 5 == 1:
        demo_case.record(
            ev.InformationRequested(on=demo_case.after(6), needed="Contours on the site map.")
        )
        demo_case.record(ev.InformationReceived(on=demo_case.after(8)))
    if number == 3:
        demo_case.record(
            ev.Disapproved(on=demo_case.after(8), reasons="No control on the downhill side.")
        )
        demo_case.record(ev.ApplicationComplete(on=demo_case.after(12), remarks="Revised plan."))
        money.pay(demo_case, demo_case.day)
    deemed = None
    if number == 4:
        rules = demo_case.script.desk.rules
        deemed = rules.clock(rule_ids.DEEMED_APPROVAL, Situation(Site()), demo_case.day)[0]
    if deemed:
        remarks = "The plan sat in the engineer's tray past the last day."
        demo_case.after(2 * deemed.period.count if deemed.period else 0)
        demo_case.record(ev.PermitIssued(on=demo_case.day, remarks=remarks))
    else:
        _issued(demo_case)
    _start_work(demo_case)
    demo_case.record(ev.SelfInspection(on=demo_case.after(7), phase="Rough grading"))
    if number % 2 == 0:
        enforcement.minor_violation(demo_case, number // 2)
    _stabilized(demo_case, demo_case.script.random.randint(5, 100))
    money.release(demo_case, demo_case.after(7))
    demo_case.record(ev.Closed(on=demo_case.after(3)))


def _at_the_counter(script: DemoScript) -> None:
    overpaid, late, reinspected = (
        _at_work(_issued(_apply(script, script.days_ago(days_ago))), logged_until=days_ago % 7)
        for days_ago in (150, 96, 71)
    )
    money.pay(overpaid, script.days_ago(30), extra=Decimal(150))
    money.request_refund(overpaid, script.days_ago(27), "credit", "It was paid twice.")
    money.approve(overpaid, script.days_ago(5))
    money.pay_the_wrong_case(overpaid, reinspected, script.days_ago(6))
    money.bounce(late, script.days_ago(89))
    money.undo_the_return(late, script.days_ago(82))
    money.charge_reinspection(late, script.days_ago(44))


def _under_review(script: DemoScript) -> None:
    almost_deemed = _apply(script, script.business_days_ago(27), "Heron Ridge")
    plan_reviews.attach_plan(almost_deemed, almost_deemed.day)
    almost_deemed.record(ev.ReviewAssigned(on=almost_deemed.after(1), reviewer="engineer"))
    almost_deemed.record(ev.Note(on=almost_deemed.after(19), text="The engineer has the plan."))
    plan_reviews.review(
        almost_deemed,
        script.business_days_ago(1),
        6,
        {4: "Give the figure for this area too."},
    )

    second_round = _apply(script, script.business_days_ago(16))
    plan_reviews.attach_plan(second_round, second_round.day)
    plan_reviews.review(
        second_round, second_round.after(6), 99, {7: "Give the depth under the stockpile."}
    )
    second_round.record(
        ev.InformationRequested(
            on=second_round.day, needed="The depth to groundwater. See mark 1 on sheet 1."
        )
    )
    plan_reviews.email_the_revision(second_round, script.business_days_ago(6))
    second_round.record(ev.InformationReceived(on=script.business_days_ago(6)))
    plan_reviews.attach_plan(second_round, script.business_days_ago(6), is_revised=True)
    _apply(script, script.business_days_ago(3), address="")

    waiting = _apply(script, script.business_days_ago(12), "Fictive Storage")
    needed = "Sediment calculations, and the depth to groundwater."
    waiting.record(ev.InformationRequested(on=waiting.after(8), needed=needed))

    approved = _apply(script, script.business_days_ago(9))
    conditions = "Sweep the street at the end of each working day."
    approved.record(ev.Approved(on=script.business_days_ago(1), conditions=conditions))

    DemoCase(script, people.case_details(script.random), Application(script.business_days_ago(2)))
    for _ in range(2):
        _apply(script, script.business_days_ago(0))


def _needing_attention(script: DemoScript) -> None:
    large = _apply(script, script.days_ago(215), "Fern Hollow")
    _correct_date_stamp(large)
    plan_reviews.attach_plan(large, large.day)
    _at_work(_issued(large, surety_days=240))
    fieldwork.find_deficiency(large, script.days_ago(4))
    changes = "Move the basin 40 ft east."
    submitted = large.record(ev.AmendmentSubmitted(on=large.after(45), changes=changes))
    large.record(ev.AmendmentPermitted(on=large.after(5), changes=changes), about=[submitted])
    large.record(ev.PlanAmended(on=large.after(6), changes="Basin moved east."))
    large.record(
        ev.PermitExtended(on=script.days_ago(40), days=90, conditions="Mulch by first frost.")
    )
    money.pay(large, script.days_ago(38), extra=Decimal(25))
    money.request_refund(large, script.days_ago(2), "credit", "The check was for too much.")
    large.record(ev.BmpInstalled(on=script.days_ago(6), practice="Inlet protection"))

    sold = _at_work(_issued(_apply(script, script.days_ago(178))), logged_until=16)
    sold.record(ev.Transferred(on=script.days_ago(45), new_owner="Robin Newcomer"))
    sold.record(ev.AmendmentRequested(on=script.days_ago(4), changes="A second row of fence."))

    for event in (ev.StockpilePlaced(on=script.days_ago(12)), ev.GroundIdle(on=script.days_ago(3))):
        if script.desk.rules.clocks_started_by(event.kind):
            sold.record(event)

    inactive = _at_work(_issued(_apply(script, script.days_ago(105))), logged_until=24)
    inactive.record(ev.SiteInactive(on=script.days_ago(21), remarks="Waiting for trusses."))

    early = _apply(script, script.days_ago(34))
    because = "The neighbor's photos show grading before the permit."
    early.record(ev.WorkStarted(on=early.after(2), at=time(8)), because)
    early.record(ev.StartNoticeReceived(on=early.after(5)))
    fieldwork.routine_inspections(_issued(early), logged_until=3)
    money.bounce(early, script.days_ago(3))

    for name, stable_for in (("Birch Court", 5), ("", 12)):
        done = _issued(_apply(script, script.days_ago(140), name))
        _start_work(done)
        done.day = script.days_ago(stable_for)
        _stabilized(done, after=0)
    money.release(done, done.after(2))


def _applying_again(script: DemoScript) -> None:
    """A permit runs out unused, and the project comes back larger as a second application."""
    demo_case = _issued(_apply(script, script.days_ago(330), "Tamarack Yard"))
    request = demo_case.record(ev.ExtensionRequested(on=demo_case.after(170), days=365))
    reasons = "The ordinance allows at most 180 more days, and no work has begun."
    demo_case.record(ev.ExtensionRefused(on=demo_case.after(3), reasons=reasons), about=[request])
    day = script.business_days_ago(5)
    larger = ev.ChangedFact.of("disturbed_sq_ft", Site(disturbed_sq_ft=Decimal(435_600)))
    demo_case.record(ev.SiteChanged(on=day, facts=(larger,), remarks="A second building."))
    demo_case.record(ev.ApplicationComplete(on=day))
    money.pay(demo_case, day)


def _with_changes_of_plan(script: DemoScript) -> None:
    """A job with one amendment refused, another waiting for an answer, and two violators."""
    details = people.case_details(Random(7), "Willow Bend")
    details = replace(details, parties=details.parties | {"owner": people.OWNERS[13]})
    paid = Application(script.days_ago(88), has_plan=True, fee="cash")
    demo_case = _at_work(_issued(DemoCase(script, details, paid)), logged_until=2)
    refused = demo_case.record(
        ev.AmendmentSubmitted(on=script.days_ago(44), changes="Leave out the sediment basin.")
    )
    reasons = "Without the basin, the plan does not control the runoff from the east half."
    demo_case.record(ev.AmendmentRefused(on=script.days_ago(37), reasons=reasons), about=[refused])
    demo_case.record(ev.AmendmentSubmitted(on=script.days_ago(6), changes="Add a second entrance."))
    enforcement.owner_and_contractor(demo_case)


def _under_a_developers_agreement(script: DemoScript) -> None:
    """Two phases with the fees waived, the engineer's costs passed on, and one bond for both."""
    phases = []
    for name, days_ago in (("Example Acres, phase 1", 130), ("Example Acres, phase 2", 110)):
        details = people.case_details(Random(1), name, f"{days_ago} Kestrel Way")
        details = replace(details, site=replace(details.site, developers_agreement=True))
        waived = Application(
            script.days_ago(days_ago),
            has_plan=True,
            fee="waived",
            reason="Developer's agreement",
            authority="Village Board",
        )
        phases.append(DemoCase(script, details, waived))
    first, second = phases
    _at_work(_issued(first))
    second.record(ev.Approved(on=second.after(8)))
    money.share(first, second, second.after(1))
    second.record(ev.PermitIssued(on=second.after(1)))
    for days_ago, amount in ((100, "1840.00"), (45, "612.50")):
        money.charge_engineer_costs(first, script.days_ago(days_ago), Decimal(amount))


def _correct_date_stamp(demo_case: DemoCase) -> None:
    def correct() -> None:
        case = demo_case.case
        entry = next(e for e in case.entries if isinstance(e.event, ev.ApplicationComplete))
        corrected = replace(entry.event, on=demo_case.script.open_day(entry.event.on + DAY))
        timeline.correct(
            demo_case.script.desk, case, entry.id, corrected, "The plan came a day after the form."
        )

    demo_case.script.on(demo_case.after(4), correct)


def _around_the_office(script: DemoScript) -> None:
    desk = script.desk

    def close_for_a_day() -> None:
        closure = Closure(desk.today, "Power outage", planned=False)
        calendar = desk.rules.calendar.with_closures([closure])
        configure.save(desk, replace(desk.settings, calendar=calendar))

    def add_a_condition() -> None:
        table, blank = NEW_RULES["A condition of every permit"]
        summary = "Post the site contact's phone number at the entrance (made up for the demo)."
        rule = replace(blank, summary=summary, source="office_policy")
        pack = amended(desk.rules.pack, table, blank, rule, desk.today)
        configure.save(desk, replace(desk.settings, pack=pack))

    script.on(script.days_ago(20), add_a_condition)
    script.on(script.days_ago(9), close_for_a_day)
    reminder = Reminder(
        "Send the permit list to the board", script.open_day(script.today + 5 * DAY)
    )
    script.on(script.days_ago(3), lambda: reminders.add(desk, reminder))
