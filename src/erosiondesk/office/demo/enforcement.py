"""The demo's violations, from a sagging fence to the tax roll."""

from datetime import date, time, timedelta
from decimal import Decimal
from random import Random

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Party
from erosiondesk.office.demo import fieldwork, money, people
from erosiondesk.office.demo.script import DemoCase, DemoScript
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.money import payments, releases, sureties
from erosiondesk.office.money.receipts import Receipt

#: The most common violations, as (id of the clock behind the provision, evidence).
_MINOR_VIOLATIONS = (
    (rule_ids.COMPLY_BY, "The silt fence is down along the ditch."),
    (rule_ids.WEEKLY_INSPECTION, "The log has no entry for three weeks."),
    (rule_ids.COMPLY_BY, "The tracking pad is buried in mud."),
    (rule_ids.BMP_NOTICE, "The basin was installed without notice to the village."),
    (rule_ids.START_NOTICE, "A second area was opened without notice to the village."),
)


def minor_violation(demo_case: DemoCase, number: int) -> None:
    """A violation that is found and then corrected."""
    clock, evidence = _MINOR_VIOLATIONS[number % len(_MINOR_VIOLATIONS)]
    provision = _provision(demo_case, clock)
    party = demo_case.details.parties["contractor"].name
    _record_violation(demo_case, demo_case.after(2), provision, party, evidence)
    kind = ev.NoticeOfViolation if number % 3 == 0 else ev.WarningGiven
    demo_case.record(
        kind(on=demo_case.day, served="handed", to=party, comply_by=demo_case.day + 7 * DAY)
    )
    demo_case.record(ev.Compliance(on=demo_case.after((2, 5, 1, 9, 4, 16, 6)[number % 7])))
    demo_case.record(ev.CitationDeclined(on=demo_case.day, by=people.INSPECTOR))


def work_done_by_the_village(demo_case: DemoCase) -> None:
    """The village repairs an abandoned site, draws on the surety and bills the rest."""
    script = demo_case.script
    party = demo_case.details.parties["owner"].name
    demo_case.day = script.days_ago(66)
    _record_violation(
        demo_case,
        demo_case.day,
        _provision(demo_case, rule_ids.COMPLY_BY),
        party,
        "The basin has breached.",
    )
    demo_case.record(
        ev.NoticeOfViolation(
            on=demo_case.day,
            at=time(11),
            served="mailed",
            to=party,
            comply_by=demo_case.day + 7 * DAY,
            remedy="Rebuild the basin's berm and outlet.",
        )
    )
    _stop_work_and_repair(demo_case, party, "plan", Decimal("16480.00"))
    demo_case.record(ev.Compliance(on=demo_case.day))
    demo_case.record(ev.StopWorkRetracted(on=demo_case.day))
    demo_case.record(ev.SiteInactive(on=demo_case.day, remarks="The builder has left the site."))
    drawn = demo_case.after(6)

    def draw(desk: Desk, case: Case) -> None:
        why = "The village rebuilt the sediment basin after the permittee did not."
        for held in sureties.of_case(desk, case):
            surety, amount = held.surety, held.share.held
            if surety.type == ev.CASH:
                releases.draw(desk, case, surety.id, on=drawn, amount=amount, reason=why)
                continue
            releases.demand(desk, case, surety.id, on=drawn, amount=amount, reason=why)
            paid = Receipt(amount=amount, on=drawn, method="transfer", payer=surety.issuer)
            releases.collect(desk, demo_case.case, surety.id, paid)

    demo_case.do(drawn, draw)
    _bill(demo_case, party)
    _pay(demo_case, script.days_ago(8), Decimal(500))


def owner_and_contractor(demo_case: DemoCase) -> None:
    """Two parties violate one provision. The contractor complies and is cited; the owner is not."""
    parties = demo_case.details.parties
    owner, contractor = parties["owner"].name, parties["contractor"].name
    provision = _provision(demo_case, rule_ids.COMPLY_BY)
    day = demo_case.day = demo_case.script.days_ago(24)
    violations = [
        demo_case.record(ev.Violation(on=day, provision=provision, responsible=name, evidence=seen))
        for name, seen in (
            (owner, "The owner's crew took down the fence on the creek side."),
            (contractor, "The contractor's trucks crushed the inlet protection."),
        )
    ]
    seen = fieldwork.visit(day, time(9, 30), sediment_left="yes", met_with="The foreman")
    demo_case.record(seen, about=violations)
    fieldwork.photograph(demo_case, seen, "The fence on the creek side")
    notice = demo_case.record(
        ev.NoticeOfViolation(
            on=day,
            at=time(11),
            to=owner,
            also_to=(contractor,),
            comply_by=demo_case.script.open_day(day + 7 * DAY),
            remedy="Put the fence back, and replace the inlet protection.",
        ),
        about=violations,
    )
    for service in (
        ev.NoticeServed(on=day, how="handed", to=contractor),
        ev.NoticeServed(on=day, how="certified", to=owner, tracking="0000 0000 0000 0000 0001"),
        ev.NoticeServed(on=demo_case.after(9), how=ev.RETURNED, to=owner, remarks="Unclaimed."),
    ):
        demo_case.record(service, about=[notice])
    demo_case.record(ev.Compliance(on=demo_case.day), about=violations[1:])
    demo_case.record(
        ev.Citation(on=demo_case.after(2), served="handed", to=contractor, number="C-131"),
        about=violations[1:],
    )


def without_permits(script: DemoScript) -> None:
    _to_the_tax_roll(script)
    _to_court(script)
    _stopped_and_appealed(script)
    _complaint(script, script.days_ago(2), 4, "Mud on the road each morning, from the back lot.")


def _to_the_tax_roll(script: DemoScript) -> None:
    cut_off = tax_roll.usual_cut_off(script.desk) or script.today
    if cut_off >= script.today - 20 * DAY:
        cut_off -= relativedelta(years=1)
    demo_case, party = _unpermitted(script, script.open_day(cut_off - timedelta(150)), 1)
    _stop_work_and_repair(demo_case, party, "no_permit", Decimal("4200.00"))
    demo_case.record(ev.Compliance(on=demo_case.day))
    demo_case.record(ev.StopWorkRetracted(on=demo_case.day))
    _bill(demo_case, party)
    _pay(demo_case, demo_case.after(40), Decimal(1000))

    def certify(desk: Desk, case: Case) -> None:
        chosen = [(tax_roll.charge_on(desk, case, cut_off), case.details.parcels[0])]
        tax_roll.certify(desk, cut_off, chosen, desk.rules.pack.collection[0].summary)

    demo_case.do(script.open_day(cut_off + 2 * DAY), certify)


def _to_court(script: DemoScript) -> None:
    demo_case, party = _unpermitted(script, script.days_ago(250), 2)
    first = demo_case.day
    demo_case.record(
        ev.NoticeOfViolation(
            on=demo_case.after(1),
            at=time(9),
            served="handed",
            to=party,
            comply_by=demo_case.day + 5 * DAY,
            remedy="Stop the filling, and apply for a permit.",
        )
    )
    demo_case.record(
        ev.ReferredToAttorney(
            on=demo_case.after(6), at=time(10), finding="Filling went on after the notice."
        )
    )
    demo_case.record(ev.Compliance(on=demo_case.after(12)))
    demo_case.record(
        ev.Citation(
            on=demo_case.after(9),
            served="mailed",
            to=party,
            first=first,
            through=first + 4 * DAY,
            number="C-104",
            amount=Decimal(2500),
        )
    )
    day = demo_case.after(45)
    demo_case.record(
        ev.Judgment(
            on=day,
            defendant=party,
            forfeiture=Decimal(2500),
            costs=Decimal(185),
            surcharges=Decimal(650),
            pay_by=day + 60 * DAY,
        )
    )
    demo_case.record(ev.ForfeiturePaid(on=demo_case.after(50), amount=Decimal(1200)))


def _stopped_and_appealed(script: DemoScript) -> None:
    demo_case, party = _unpermitted(script, script.days_ago(19), 3)
    demo_case.record(
        ev.NoticeOfViolation(
            on=demo_case.day,
            at=time(14),
            served="mailed",
            to=party,
            comply_by=script.open_day(script.today + 3 * DAY),
            remedy="Stop grading, fence the low side, and apply for a permit.",
        )
    )
    demo_case.record(
        ev.NoticeServed(on=demo_case.after(4), notice="notice_of_violation", how="handed", to=party)
    )
    demo_case.record(
        ev.StopWorkPosted(
            on=demo_case.day,
            at=time(15),
            served="posted",
            to=party,
            ground="no_permit",
            remedy="Apply for a permit.",
        )
    )
    demo_case.record(
        fieldwork.visit(
            demo_case.day,
            time(15),
            visit="follow_up",
            violations=(_provision(demo_case, rule_ids.PERMIT_EXPIRY),),
        )
    )
    against = ev.StopWorkPosted.kind
    demo_case.record(
        ev.AppealFiled(
            on=demo_case.after(3),
            appellant=party,
            against=against,
            grounds="The work is farm drainage, and needs no permit.",
        )
    )
    hearing = script.open_day(script.today + 6 * DAY)
    demo_case.record(
        ev.HearingSet(
            on=demo_case.after(1),
            served="mailed",
            to=party,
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
    demo_case = _complaint(script, day, seed, "A bulldozer is clearing the slope above the creek.")
    party = demo_case.details.parties["owner"].name
    _record_violation(
        demo_case,
        demo_case.after(1),
        _provision(demo_case, rule_ids.PERMIT_EXPIRY),
        party,
        "Over an acre is stripped, with no controls.",
        "complaint",
    )
    return demo_case, party


def _record_violation(
    demo_case: DemoCase,
    day: date,
    provision: str,
    party: str,
    evidence: str,
    visit: str = "routine",
) -> None:
    demo_case.record(
        ev.Violation(on=day, provision=provision, responsible=party, evidence=evidence)
    )
    demo_case.record(fieldwork.visit(day, time(10, 15), visit=visit, violations=(provision,)))


def _stop_work_and_repair(demo_case: DemoCase, party: str, ground: str, cost: Decimal) -> None:
    demo_case.record(
        ev.StopWorkPosted(
            on=demo_case.after(8),
            at=time(15),
            served="posted",
            to=party,
            ground=ground,
            remedy="Install silt fence along the downhill side, and clean the street.",
        )
    )
    work = "Regrade, seed and mulch the bare ground, and repair the controls."
    demo_case.record(ev.NoticeOfIntent(on=demo_case.after(3), served="mailed", to=party, work=work))
    demo_case.record(
        ev.VillageWork(
            on=demo_case.after(8),
            amount=cost,
            work="Regrading, seed and fence",
            done_by="Example Excavating, invoice 311",
        )
    )


def _bill(demo_case: DemoCase, party: str) -> None:
    day = demo_case.after(2)
    demo_case.record(ev.BillSent(on=day, served="mailed", to=party, pay_by=day + 30 * DAY))


def _pay(demo_case: DemoCase, day: date, amount: Decimal) -> None:
    number = money.check_number(demo_case.script)

    def action(desk: Desk, case: Case) -> None:
        receipt = Receipt(amount=amount, on=day, check_number=number, payer=case.responsible)
        payments.take(
            desk, case, receipt, [payments.Debt(case, None, "", amount, is_for_work=True)]
        )

    demo_case.do(day, action)


def _provision(demo_case: DemoCase, clock: str) -> str:
    provisions = demo_case.script.desk.rules.pack.provision
    return next((each for each in provisions if clock in each.clocks), provisions[0]).id
