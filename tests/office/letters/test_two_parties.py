"""Letters on a case with two parties, two orders or two bills."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.letters import checks, drafts
from erosiondesk.office.money import village_work
from tests.letters import draft, letters_for
from tests.offices import d, issue, record, set_figures, unpermitted


@pytest.fixture(autouse=True)
def thirty_days_to_appeal(desk):
    set_figures(desk, days_to_appeal=30)


def enter(desk, case_id, *events):
    """Record the events, and return the last one's order."""
    record(desk, case_id, *events, because="It happened")
    return max(x.order for x in cases.get(desk, case_id).events if x.kind == events[-1].kind)


def violation(on, party, provision="250-9E(1)"):
    return ev.Violation(on=d(on), provision=provision, responsible=party, evidence="Mud.")


def all_of(desk, case_id, kind):
    case = cases.get(desk, case_id)
    found = [drafts.draft(desk, case, *x) for x in letters_for(desk, case) if x.kind.id == kind]
    return sorted(found, key=lambda each: each.context.about.order)


def says(letter, words):
    return any(words in each.text for each in checks.objections(letter))


@pytest.fixture
def billed(desk):
    """A case with a bill for $1,000 that names nobody, and that bill's order."""
    case_id = unpermitted(desk, "3/1")
    work = ev.VillageWork(on=d("4/1"), amount=D(1000))
    bill = ev.BillSent(on=d("4/2"), served="mailed", amount=D(1000), pay_by=d("5/2"))
    return case_id, enter(desk, case_id, work, bill)


@pytest.mark.parametrize(
    ("notice", "kind", "last_days"),
    [
        (ev.NoticeOfViolation(on=d("5/21"), remedy="Fix it"), "notice_of_violation", "July 10"),
        (ev.StopWorkPosted(on=d("5/21"), served="posted"), "stop_work_letter", "June 20"),
    ],
)
def test_a_notice_that_names_nobody_gives_each_party_its_own_day(desk, notice, kind, last_days):
    case_id = issue(desk)
    order = enter(desk, case_id, violation("5/20", "Bob"), violation("5/20", "Cy"), notice)
    assert last_days in draft(desk, case_id, kind).fields["appeal_rights"]
    enter(desk, case_id, ev.NoticeServed(on=d("5/21"), concerns=(order,), to="Bob", how="mailed"))
    bob, cy = (each.fields["appeal_rights"] for each in all_of(desk, case_id, kind))
    assert ("June 20" in bob, last_days in cy) == (True, True)


def test_a_later_violation_does_not_readdress_a_bill(desk, billed):
    case_id, _ = billed
    addressee = draft(desk, case_id, "bill").addressee
    enter(desk, case_id, violation("6/1", "Trucker"))
    assert draft(desk, case_id, "bill").addressee == addressee


def test_a_revocation_and_its_retraction_go_to_whoever_had_the_permit(desk):
    case_id = issue(desk)
    revoked = ev.Revoked(on=d("6/1"), to="Ann Able", also_to=("Dee",))
    enter(desk, case_id, violation("5/15", "Bob"), revoked, ev.RevocationRetracted(on=d("6/5")))
    assert [each.addressee for each in all_of(desk, case_id, "retraction")] == ["Ann Able", "Dee"]
    enter(desk, case_id, ev.Revoked(on=d("6/8")))
    assert says(draft(desk, case_id, "retraction"), "overtaken")
    assert all_of(desk, case_id, "revocation")[-1].addressee == "Ann Able"


def test_only_the_hearing_that_will_be_held_needs_a_notice(desk):
    case_id = issue(desk)
    hearings = (ev.HearingSet(on=d("6/1"), hearing_on=d(day)) for day in ("6/20", "6/28"))
    enter(desk, case_id, ev.AppealFiled(on=d("5/20"), appellant="Bob"), *hearings)
    assert [says(x, "overtaken") for x in all_of(desk, case_id, "hearing_notice")] == [True, False]
    enter(desk, case_id, ev.AppealWithdrawn(on=d("6/5")))
    assert [says(x, "overtaken") for x in all_of(desk, case_id, "hearing_notice")] == [True, True]


def test_the_notice_of_a_charge_that_left_the_tax_roll_is_overtaken(desk, billed):
    case_id, _ = billed
    charge = tax_roll.charge_on(desk, cases.get(desk, case_id), d("6/1"))
    tax_roll.certify(desk, d("6/1"), [(charge, "12-345")], "")
    assert not says(draft(desk, case_id, "tax_roll_notice"), "overtaken")
    why = {"on": d("6/10"), "reason": "Hardship"}
    village_work.write_off(desk, cases.get(desk, case_id), authority="Board", **why)
    assert says(draft(desk, case_id, "tax_roll_notice"), "overtaken")
    tax_roll.correct(desk, cases.get(desk, case_id), **why)
    assert not all_of(desk, case_id, "tax_roll_notice")


def test_a_bill_that_includes_a_reversed_one_draws_a_warning(desk, billed):
    case_id, first = billed
    enter(
        desk,
        case_id,
        ev.VillageWork(on=d("4/5"), amount=D(500)),
        ev.BillSent(on=d("4/6"), amount=D(1500), pay_by=d("6/30")),
        ev.AppealFiled(on=d("4/10"), against="bill_sent", concerns=(first,)),
        ev.AppealDecided(on=d("5/1"), outcome="reversed"),
    )
    assert says(all_of(desk, case_id, "bill")[-1], "which has been reversed")


def test_letters_cite_the_order_that_stands_and_say_what_has_ended(desk):
    case_id = issue(desk)
    enter(desk, case_id, violation("5/15", "Bob"), ev.StopWorkPosted(on=d("5/16")))
    cys = (enter(desk, case_id, violation("5/18", "Cy")),)
    enter(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("5/19"), concerns=cys),
        ev.Compliance(on=d("5/20"), concerns=cys),
        ev.Citation(on=d("5/25"), to="Bob", amount=D(500)),
        ev.CitationDismissed(on=d("6/1"), defendant="Bob"),
        ev.NoticeOfIntent(on=d("6/10"), to="Bob", work="Fence"),
        ev.ReferredToAttorney(on=d("6/10")),
    )
    assert draft(desk, case_id, "notice_of_intent").fields["stop_work_date"] == "May 16, 2027"
    assert "June 1, 2027: Citation dismissed" in draft(desk, case_id, "referral").text
