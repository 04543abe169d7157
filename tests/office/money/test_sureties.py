"""Posting, sharing, releasing and drawing on sureties."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.office.agenda import today
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.money import (
    adjustments,
    corrections,
    releases,
    sureties,
)
from erosiondesk.office.money.sureties import Surety, SuretyTerm
from erosiondesk.office.treasury import reports
from erosiondesk.problems import Refused
from tests.money import account, adopt, pay, pay_out, post, take
from tests.offices import apply, d, due, issue, noon, record

APPROVE = ev.Approved(on=d("5/12"))
ISSUE = ev.PermitIssued(on=d("5/14"))


def on_today(desk):
    return [item.clock.id for item in today.today(desk).village.items]


def test_grantsburg_cannot_issue_without_the_amount_of_its_formula(grantsburg):
    adopt(grantsburg, FeeLine(purpose="surety", measure="acres", rate=D(1000), or_part=True))
    case_id = take(grantsburg, fee="none")
    record(grantsburg, case_id, APPROVE)
    with pytest.raises(timeline.Irregular, match="No surety is on file"):
        record(grantsburg, case_id, ISSUE)
    surety = post(grantsburg, case_id, 1500)
    with pytest.raises(timeline.Irregular, match=r"Only \$1,500.00 of the \$2,000.00"):
        record(grantsburg, case_id, ISSUE)
    sureties.increase(
        grantsburg, cases.get(grantsburg, case_id), surety, on=d("5/13"), amount=D(500)
    )
    record(grantsburg, case_id, ISSUE)


def test_waterford_can_require_a_surety_but_refuses_cash_or_an_expired_one(desk):
    case_id = apply(desk)
    record(desk, case_id, APPROVE, ev.SuretyRequired(on=d("5/12")))
    with pytest.raises(Refused, match="only a bond or letter of credit"):
        pay(desk, case_id, 100, escrow=D(100))
    post(desk, case_id, 100, expires="5/13")
    with pytest.raises(timeline.Irregular, match="has expired"):
        record(desk, case_id, ISSUE)


def test_the_form_and_the_gate_both_go_by_the_requirement_of_the_latest_date(desk):
    case_id = apply(desk)
    for day, amount in (("5/12", 5000), ("5/10", 2000)):
        record(desk, case_id, ev.SuretyRequired(on=d(day), amount=D(amount)))
    post(desk, case_id, 2000)
    assert sureties.still_needed(desk, cases.get(desk, case_id))[0] == 3000
    with pytest.raises(timeline.Irregular, match=r"Only \$2,000.00 of the \$5,000.00"):
        record(desk, case_id, APPROVE, ISSUE)


def test_cash_goes_back_to_its_depositor_whoever_owns_the_site(grantsburg):
    case_id = apply(grantsburg)
    pay(grantsburg, case_id, 2500, payer="Bo Builder", escrow=D(2500))
    record(grantsburg, case_id, ev.Transferred(on=d("5/20"), new_owner="Cy Buyer"))
    releases.release(grantsburg, cases.get(grantsburg, case_id), 1, on=d("6/1"), amount=D(2500))
    pay_out(grantsburg, case_id, d("6/2"))
    assert cases.get(grantsburg, case_id).ledger[-1].payee == "Bo Builder"


@pytest.mark.parametrize("action", [releases.release, releases.draw])
@pytest.mark.parametrize(("on", "amount"), [("6/2", "400.01"), ("5/20", "500"), ("5/4", "1")])
def test_a_release_or_draw_cannot_exceed_the_balance_on_that_day_or_later(desk, action, on, amount):
    case_id = issue(desk)
    surety = post(desk, case_id, 1000)
    releases.release(desk, cases.get(desk, case_id), surety, on=d("6/1"), amount=D(600))
    with pytest.raises(Refused, match="of the surety is left"):
        action(desk, cases.get(desk, case_id), surety, on=d(on), amount=D(amount), reason="x")


def test_releasing_one_share_lets_that_permit_close(desk):
    first, second = issue(desk), issue(desk)
    bond = post(desk, first, 9000, expires="12/31")
    sureties.share(
        desk, cases.get(desk, first), bond, cases.get(desk, second), on=d("5/6"), amount=D(4000)
    )
    record(desk, second, ev.FinalStabilization(on=d("6/1"), equivalent=True))
    assert "surety_release" in on_today(desk)
    with pytest.raises(timeline.Irregular, match=r"surety of \$4,000.00"):
        record(desk, second, ev.Closed(on=d("6/3")))
    releases.release(desk, cases.get(desk, second), bond, on=d("6/2"), amount=D(4000))
    assert list(due(desk, second)) == ["close_allowed"]
    record(desk, second, ev.Closed(on=d("6/3")))
    assert (account(desk, first).surety_held, today.surety_held(desk)) == (5000, 5000)
    assert list(reports.register(desk, d("1/1"), desk.today).totals().values()) == [
        0,
        9000,
        4000,
        0,
        5000,
    ]


def test_today_warns_sixty_days_before_a_surety_expires(desk):
    post(desk, issue(desk), 1000, expires="11/30")
    assert due(desk)["surety_expiry"] == d("11/30")
    for day, expected in (("9/30", []), ("10/1", ["surety_expiry"])):
        desk.clock = noon(day)
        assert on_today(desk) == expected


@pytest.mark.parametrize(("renews", "expected"), [(False, ["surety_short"]), (True, [])])
def test_an_extension_past_the_surety_warns_at_once_until_it_is_renewed(desk, renews, expected):
    case_id = issue(desk)
    surety = post(desk, case_id, 1000, expires="11/10", renews=renews)
    assert on_today(desk) == []
    record(desk, case_id, ev.PermitExtended(on=d("6/1"), days=1))
    assert on_today(desk) == expected
    sureties.renew(desk, cases.get(desk, case_id), surety, SuretyTerm(d("11/10/28")), on=d("6/5"))
    assert (on_today(desk), due(desk)["surety_expiry"]) == ([], d("11/10/28"))


def test_a_replacement_takes_over_every_share_and_the_register_keeps_cash_apart(grantsburg):
    desk = grantsburg
    first, second = apply(desk), apply(desk)
    pay(desk, first, 3000, escrow=D(3000))
    sureties.share(
        desk, cases.get(desk, first), 1, cases.get(desk, second), on=d("5/6"), amount=D(1000)
    )
    releases.draw(desk, cases.get(desk, first), 1, on=d("5/20"), amount=D(500), reason="Fence")
    bond = Surety(type="bond", depositor="Ann Able")
    releases.substitute(desk, cases.get(desk, first), 1, bond, SuretyTerm(d("6/1/28")), on=d("6/1"))
    assert [account(desk, n).shares[2].held for n in (first, second)] == [1500, 1000]
    assert account(desk, first).surety_good_on(d("6/1")) == 1500
    for case_id in (first, second):
        pay_out(desk, case_id, d("6/1"))

    def rolled(first, last, cash):
        return list(reports.register(desk, d(first), d(last), cash=cash).totals().values())

    assert rolled("5/10", "5/31", cash=True) == [3000, 0, 0, 500, 2500]
    assert rolled("5/10", "5/31", cash=False) == [0, 0, 0, 0, 0]
    assert rolled("6/1", "6/10", cash=True) == [2500, 0, 2500, 0, 0]
    assert rolled("6/1", "6/10", cash=False) == [0, 2500, 0, 0, 2500]


def test_escrow_from_a_bounced_check_is_gone_from_every_permit_that_shared_it(grantsburg):
    desk = grantsburg
    first, second = apply(desk), apply(desk)
    receipt = pay(desk, first, 5000, escrow=D(5000))
    sureties.share(
        desk, cases.get(desk, first), 1, cases.get(desk, second), on=d("5/6"), amount=D(2000)
    )
    corrections.bounce(desk, cases.get(desk, first), receipt, on=d("5/10"))
    found = [account(desk, n) for n in (first, second)]
    assert [(a.surety_held, a.owed, a.escrow_returned) for a in found] == [
        (0, 0, 3000),
        (0, 0, 2000),
    ]


def test_a_permit_left_without_its_surety_is_on_today(grantsburg):
    case_id = apply(grantsburg)
    surety = post(grantsburg, case_id, 1000)
    record(grantsburg, case_id, APPROVE, ISSUE)
    releases.draw(
        grantsburg, cases.get(grantsburg, case_id), surety, on=d("6/1"), amount=D(1000), reason="x"
    )
    assert on_today(grantsburg) == ["surety_missing"]


def test_one_bond_cannot_be_posted_twice_nor_half_a_replacement_undone(desk):
    case_id = apply(desk)
    bond = Surety(type="bond", number="77", depositor="Ann")
    old = post(desk, case_id, 500)
    releases.substitute(desk, cases.get(desk, case_id), old, bond, SuretyTerm(), on=d("6/1"))
    case = cases.get(desk, case_id)
    with pytest.raises(Refused, match="already on file"):
        sureties.post(desk, case, bond, SuretyTerm(), on=d("6/1"), amount=D(500))
    with pytest.raises(Refused, match="cannot be reversed by itself"):
        adjustments.reverse(desk, case, case.ledger[-1].order, on=d("6/1"), reason="x")
