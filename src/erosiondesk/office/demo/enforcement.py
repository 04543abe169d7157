"""The demo's violations, from a sagging fence to the tax roll."""

from datetime import date, time, timedelta
from decimal import Decimal
from random import Random

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Party
from erosiondesk.office.demo import money, people
from erosiondesk.office.demo.script import DemoCase, DemoScript
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.money import payments, sureties

#: The duties that lie behind the provisions most often violated, with what was seen.
_SLIPS = (
    (rule_ids.COMPLY_BY, "The silt fence is down along the ditch."),
    (rule_ids.WEEKLY_INSPECTION, "The log has no entry for three weeks."),
    (rule_ids.COMPLY_BY, "The tracking pad is buried in mud."),
    ("bmp_notice", "The basin was installed without notice to the village."),
    ("start_notice", "A second area was opened without notice to the village."),
)


def slip(story: DemoCase, number: int) -> None:
    """Noticed, and put right."""
    clock, evidence = _SLIPS[number % len(_SLIPS)]
    provision, who = _provision(story, clock), story.details.parties["contractor"].name
    _find(story, story.after(2), provision, who, evidence)
    kind = ev.NoticeOfViolation if number % 3 == 0 else ev.WarningGiven
    story.record(kind(on=story.day, served="handed", to=who, comply_by=story.day + 7 * DAY))
    story.record(ev.Compliance(on=story.after((2, 5, 1, 9, 4, 16, 6)[number % 7])))
    story.record(ev.CitationDeclined(on=story.day, by=people.INSPECTOR))


def work_done_by_the_village(story: DemoCase) -> None:
    """The village mends an abandoned site, draws on the surety and bills the rest."""
    script, who = story.script, story.details.parties["owner"].name
    story.day = script.days_ago(66)
    _find(story, story.day, _provision(story, rule_ids.COMPLY_BY), who, "The basin has breached.")
    story.record(
        ev.NoticeOfViolation(
            on=story.day,
            at=time(11),
            served="mailed",
            to=who,
            comply_by=story.day + 7 * DAY,
            remedy="Rebuild the basin's berm and outlet.",
        )
    )
    _stop_and_mend(story, who, "plan", Decimal("16480.00"))
    story.record(ev.Compliance(on=story.day))
    story.record(ev.StopWorkRetracted(on=story.day))
    story.record(ev.SiteInactive(on=story.day, remarks="The builder has left the site."))
    drawn = story.after(6)

    def draw(desk: Desk, case: Case) -> None:
        for held in sureties.of_case(desk, case):
            sureties.draw(
                desk, case, held.surety.id, on=drawn, amount=held.share.held, reason="Basin repair"
            )

    story.do(drawn, draw)
    _bill(story, who)
    _pay(story, script.days_ago(8), Decimal(500))


def without_permits(script: DemoScript) -> None:
    _to_the_tax_roll(script)
    _to_court(script)
    _stopped_and_appealed(script)
    _complaint(script, script.days_ago(2), 4, "Mud on the road each morning, from the back lot.")


def _to_the_tax_roll(script: DemoScript) -> None:
    cut_off = tax_roll.usual_cut_off(script.desk) or script.today
    cut_off = (
        cut_off if cut_off < script.today - 20 * DAY else cut_off.replace(year=cut_off.year - 1)
    )
    story, who = _unpermitted(script, script.open_day(cut_off - timedelta(150)), 1)
    _stop_and_mend(story, who, "no_permit", Decimal("4200.00"))
    story.record(ev.Compliance(on=story.day))
    story.record(ev.StopWorkRetracted(on=story.day))
    _bill(story, who)
    _pay(story, story.after(40), Decimal(1000))

    def certify(desk: Desk, case: Case) -> None:
        chosen = [(tax_roll.charge_on(desk, case, cut_off), case.details.parcels[0])]
        tax_roll.certify(desk, cut_off, chosen, desk.rules.pack.collection[0].summary)

    story.do(script.open_day(cut_off + 2 * DAY), certify)


def _to_court(script: DemoScript) -> None:
    story, who = _unpermitted(script, script.days_ago(250), 2)
    first = story.day
    story.record(ev.NoticeOfViolation(on=story.after(1), at=time(9), served="handed", to=who))
    story.record(
        ev.ReferredToAttorney(
            on=story.after(6), at=time(10), finding="Filling went on after the notice."
        )
    )
    story.record(ev.Compliance(on=story.after(12)))
    story.record(
        ev.Citation(
            on=story.after(9),
            served="mailed",
            to=who,
            first=first,
            through=first + 4 * DAY,
            number="C-104",
            amount=Decimal(2500),
        )
    )
    day = story.after(45)
    story.record(
        ev.Judgment(
            on=day,
            defendant=who,
            forfeiture=Decimal(2500),
            costs=Decimal(185),
            surcharges=Decimal(650),
            pay_by=day + 60 * DAY,
        )
    )
    story.record(ev.ForfeiturePaid(on=story.after(50), amount=Decimal(1200)))


def _stopped_and_appealed(script: DemoScript) -> None:
    story, who = _unpermitted(script, script.days_ago(19), 3)
    story.record(
        ev.NoticeOfViolation(
            on=story.day,
            at=time(14),
            served="mailed",
            to=who,
            comply_by=script.open_day(script.today + 3 * DAY),
            remedy="Stop grading, fence the low side, and apply for a permit.",
        )
    )
    story.record(
        ev.NoticeServed(on=story.after(4), notice="notice_of_violation", how="handed", to=who)
    )
    story.record(
        ev.StopWorkPosted(
            on=story.day,
            at=time(15),
            served="posted",
            to=who,
            ground="no_permit",
            remedy="Apply for a permit.",
        )
    )
    story.record(
        ev.VillageInspection(
            on=story.day,
            at=time(15),
            visit="follow_up",
            violations=(_provision(story, rule_ids.PERMIT_EXPIRY),),
        )
    )
    against = ev.StopWorkPosted.kind
    story.record(
        ev.AppealFiled(
            on=story.after(3),
            appellant=who,
            against=against,
            grounds="The work is farm drainage, and needs no permit.",
        )
    )
    hearing = script.open_day(script.today + 6 * DAY)
    story.record(
        ev.HearingSet(
            on=story.after(1),
            served="mailed",
            to=who,
            hearing_on=hearing,
            hearing_at=time(18, 30),
            place="Village Hall",
        )
    )


def _complaint(script: DemoScript, day: date, seed: int, about: str) -> DemoCase:
    details = people.case_details(Random(100 + seed))
    owner: dict[str, Party] = {"owner": people.OWNERS[seed + 8]}
    complaint = ev.Complaint(on=day, about=about, complainant="Pat Nextdoor", contact="555-0199")
    return DemoCase(script, replace(details, description="", parties=owner), complaint)


def _unpermitted(script: DemoScript, day: date, seed: int) -> tuple[DemoCase, str]:
    story = _complaint(script, day, seed, "A bulldozer is clearing the slope above the creek.")
    who = story.details.parties["owner"].name
    _find(
        story,
        story.after(1),
        _provision(story, rule_ids.PERMIT_EXPIRY),
        who,
        "Over an acre is stripped, with no controls.",
        "complaint",
    )
    return story, who


def _find(
    story: DemoCase, day: date, provision: str, who: str, evidence: str, visit: str = "routine"
) -> None:
    story.record(ev.Violation(on=day, provision=provision, responsible=who, evidence=evidence))
    story.record(
        ev.VillageInspection(on=day, at=time(10, 15), visit=visit, violations=(provision,))
    )


def _stop_and_mend(story: DemoCase, who: str, ground: str, cost: Decimal) -> None:
    story.record(
        ev.StopWorkPosted(on=story.after(8), at=time(15), served="posted", to=who, ground=ground)
    )
    work = "Regrade, seed and mulch the bare ground, and repair the controls."
    story.record(ev.NoticeOfIntent(on=story.after(3), served="mailed", to=who, work=work))
    story.record(
        ev.VillageWork(
            on=story.after(8),
            amount=cost,
            work="Regrading, seed and fence",
            done_by="Example Excavating, invoice 311",
        )
    )


def _bill(story: DemoCase, who: str) -> None:
    day = story.after(2)
    story.record(ev.BillSent(on=day, served="mailed", to=who, pay_by=day + 30 * DAY))


def _pay(story: DemoCase, day: date, amount: Decimal) -> None:
    number = money.check_number(story.script)

    def scene(desk: Desk, case: Case) -> None:
        receipt = payments.Receipt(
            amount=amount, on=day, check_number=number, payer=case.responsible
        )
        payments.take(
            desk, case, receipt, [payments.Debt(case, None, "", amount, is_for_work=True)]
        )

    story.do(day, scene)


def _provision(story: DemoCase, clock: str) -> str:
    provisions = story.script.desk.rules.pack.provision
    return next((each for each in provisions if clock in each.clocks), provisions[0]).id
