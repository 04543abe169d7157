from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.status import Status
from erosiondesk.office.agenda import agenda, today
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.cases import (
    applications,
    cases,
    completing,
    lists,
    parcels,
    related,
    search,
    timeline,
)
from erosiondesk.office.core import parties
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.letters import outbox
from erosiondesk.office.lots import lots, new_lots
from erosiondesk.office.money import fees, payments, releases, sureties
from erosiondesk.office.people import overview
from erosiondesk.problems import Refused
from tests.letters import printed, send
from tests.lots import add_lots, develop, tiles
from tests.money import account, adopt, pay, post
from tests.offices import apply, d, due, noon, record, set_figures, summary_of

COUNTY = """Parcel,Address,Owner,Mailing address
10-2,12 Oak Way,Dell Land Co.,PO Box 1
10-10,20 Oak Way,Bea Builder,PO Box 2
10-1,10 Oak Way,Dell Land Co.,PO Box 1
11-1,5 Twin St,Al,PO Box 3
11-2,5 Twin St,Bo,PO Box 4
"""


@pytest.fixture
def whole(desk):
    return develop(desk)


def statuses(desk, whole):
    return [lot.status for lot in tiles(desk, whole)]


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("1-3", ["Lot 1", "Lot 2", "Lot 3"]),
        ("Lots 9 to 10; 12A, outlot B,", ["Lot 9", "Lot 10", "Lot 12A", "Outlot B"]),
    ],
)
def test_lots_are_typed_as_a_list(typed, labels):
    assert new_lots.labels_in(typed) == labels


@pytest.mark.parametrize(
    ("typed", "why"), [("5-2", "backward"), ("1-999999", "200"), ("?", "name")]
)
def test_a_bad_list_is_refused(typed, why):
    with pytest.raises(ValueError, match=why):
        new_lots.labels_in(typed)


def test_lots_carry_what_they_share_and_are_told_apart(desk, whole):
    *_, last = add_lots(desk, whole, "9-10", description="New house")
    lot = cases.get(desk, last)
    assert (lot.title, lot.permittee) == ("L-2027-002 · Oak Hills Lot 10", "Dell Land Co.")
    assert (lot.site.plat, lot.site.disturbed_sq_ft) == (True, None)
    assert [each.label for each in tiles(desk, whole)] == ["Lot 9", "Lot 10"]
    listing = lists.permits(desk)
    site = [column.header for column in listing.columns].index("Site")
    names = {cells[site] for _, cells in listing.rows()}
    assert names == {"Oak Hills", "Oak Hills Lot 9", "Oak Hills Lot 10"}
    assert find_problems(desk) == []


def test_a_lot_is_never_added_twice(desk, whole):
    opened = cases.get(desk, whole)
    add_lots(desk, whole)
    with pytest.raises(Refused, match="Lot 3 twice"):
        add_lots(desk, whole, "3-5")
    with pytest.raises(StaleForm):
        new_lots.add(desk, opened, [new_lots.NewLot("Lot 4")], new_lots.Shared(on=desk.today))
    assert len(tiles(desk, whole)) == 3


def test_parcels_are_found_by_an_owners_name_as_it_is_written(desk, import_csv):
    import_csv("parcels", f"{COUNTY}12-1,1 Ash Ct,Zoë O'Doe-Roe,PO Box 5\n")
    assert [each.number for each in parcels.matching(desk, "Zoë o'doe-roe", 10)] == ["12-1"]


def test_chosen_parcels_give_each_lot_its_address_and_owner(desk, whole, import_csv):
    import_csv("parcels", COUNTY)
    chosen = parcels.matching(desk, "oak way", 10)
    with pytest.raises(Refused, match="2 lots, but you have chosen 3 parcels"):
        new_lots.paired(["Lot 1", "Lot 2"], chosen)
    new = new_lots.paired(new_lots.labels_in("1-3"), chosen)
    new_lots.add(desk, cases.get(desk, whole), new, new_lots.Shared(on=desk.today))
    assert [(x.parcels, x.address, x.owner) for x in tiles(desk, whole)] == [
        ("10-1", "10 Oak Way", "Dell Land Co."),
        ("10-2", "12 Oak Way", "Dell Land Co."),
        ("10-10", "20 Oak Way", "Bea Builder"),
    ]
    again = new_lots.paired([], chosen[:1])
    with pytest.raises(Refused, match="Parcel 10-1 is already Lot 1"):
        new_lots.add(desk, cases.get(desk, whole), again, new_lots.Shared(on=desk.today))


def test_a_lot_under_the_developers_permit_is_not_enforced_against_as_unpermitted(desk, whole):
    [covered] = add_lots(desk, whole, "1")
    [uncovered] = add_lots(desk, whole, "2", permit="later")
    for lot in (covered, uncovered):
        provision = desk.rules.pack.provision[0].id
        violation = ev.Violation(on=d("6/1"), provision=provision, responsible="Dell Land Co.")
        notice = ev.NoticeOfViolation(on=d("6/2"), served="mailed", comply_by=d("6/4"))
        record(desk, lot, violation, notice)
        deadlines = cases.get(desk, lot).assessment.latest(desk.today)
        assert ("referral_allowed" in deadlines) == (lot == uncovered)


def test_the_common_plan_counts_toward_a_small_lots_need_for_a_permit(desk, whole):
    set_figures(desk, permit_threshold_sq_ft=D(43_560))
    [lot] = add_lots(desk, whole, "1", permit="later", disturbed_sq_ft=D(8000))

    def answer():
        return determine(desk.rules, cases.get(desk, lot).site, desk.today).answer

    assert answer() == "yes"
    with pytest.raises(timeline.Irregular, match="No permit has been issued"):
        record(desk, lot, ev.WorkStarted(on=d("6/1")))
    developer = cases.get(desk, whole)
    small = replace(developer.site, disturbed_sq_ft=D(20_000))
    cases.edit(desk, developer, replace(developer.details, site=small))
    assert answer() == "no"


def test_a_lot_works_under_the_developers_permit_only_while_it_is_in_force(desk, whole):
    working, stable, idle = add_lots(desk, whole)
    record(desk, working, ev.WorkStarted(on=d("6/1")))
    record(desk, stable, ev.WorkStarted(on=d("6/1")))
    record(desk, stable, ev.FinalStabilization(on=d("6/9"), cover_percent=D(80)))
    assert due(desk, working) == {}  # The inspections are the developer's duty.
    desk.clock = noon("11/10")
    assert statuses(desk, whole) == [
        Status.UNDER_DEVELOPER,
        Status.STABILIZED,
        Status.UNDER_DEVELOPER,
    ]
    desk.clock = noon("11/11")
    assert statuses(desk, whole) == [Status.NONE, Status.STABILIZED, Status.NONE]
    assert (due(desk, working), due(desk, idle)) == ({"lot_uncovered": d("11/11")}, {})
    with pytest.raises(timeline.Irregular, match="developer's permit is not in force"):
        record(desk, idle, ev.WorkStarted(on=d("11/11")))
    record(desk, whole, ev.PermitExtended(on=d("11/1"), days=30))  # entered late
    assert statuses(desk, whole)[0] is Status.UNDER_DEVELOPER
    assert due(desk, working) == {}
    assert find_problems(desk) == []


def test_work_that_starts_after_the_developers_permit_ended_is_flagged_at_once(desk, whole):
    lot, *_ = add_lots(desk, whole)
    desk.clock = noon("11/20")
    record(desk, lot, ev.WorkStarted(on=d("11/16")), because="It did start")
    assert due(desk, lot) == {"lot_uncovered": d("11/16")}


def test_a_lot_that_the_developer_stabilized_is_not_finished_by_its_own_permit(desk, whole):
    lot, *_ = add_lots(desk, whole)
    desk.clock = noon("9/10")
    stable = ev.FinalStabilization(on=d("7/1"), cover_percent=D(80))
    record(desk, lot, ev.WorkStarted(on=d("6/1")), stable, ev.ApplicationComplete(on=d("9/1")))
    record(desk, lot, ev.Approved(on=d("9/8")), ev.PermitIssued(on=d("9/10")))
    assert statuses(desk, whole)[0] is Status.ISSUED
    assert due(desk, lot)["permit_expiry"] == d("3/8/28")


def test_a_sold_lot_gets_its_own_permit_and_number(desk, whole):
    lot, *_ = add_lots(desk, whole)
    lots.record_on_each(desk, tiles(desk, whole)[:2], ev.Transferred(on=d("5/21"), new_owner="Bea"))
    assert [each.owner for each in tiles(desk, whole)] == ["Bea", "Bea", ""]
    record(desk, lot, ev.ApplicationComplete(on=d("5/24")))
    assert summary_of(desk, lot).status is Status.UNDER_DEVELOPER
    assert "review_decision" in due(desk, lot)
    record(desk, lot, ev.Approved(on=d("6/1")), ev.PermitIssued(on=d("6/1")))
    case = cases.get(desk, lot)
    assert (case.details.number, case.name_of("applicant")) == ("EC-2027-002", "Bea")
    desk.clock = noon("11/11")
    assert summary_of(desk, lot).status is Status.ISSUED


def test_withdrawing_its_own_application_leaves_a_lot_under_the_developer(desk, whole):
    [lot] = add_lots(desk, whole, "1")
    record(desk, lot, ev.ApplicationComplete(on=d("5/24")), ev.Withdrawn(on=d("5/25")))
    assert (summary_of(desk, lot).status, due(desk, lot)) == (Status.UNDER_DEVELOPER, {})


def test_an_event_goes_on_every_chosen_lot_or_on_none(desk, whole):
    [covered] = add_lots(desk, whole, "1")
    add_lots(desk, whole, "2", permit="later")
    with pytest.raises(Refused, match="Lot 2: No permit"):
        lots.record_on_each(desk, tiles(desk, whole), ev.WorkStarted(on=d("6/1")))
    assert len(cases.get(desk, covered).events) == 1


def test_one_payment_covers_every_lots_application(desk, whole):
    adopt(desk)
    shared = {"permit": "application", "builder": "Bea", "disturbed_sq_ft": D(10_000)}
    first, *_ = add_lots(desk, whole, "1-12", has_plan=True, **shared)
    debts = payments.debts(desk, cases.get(desk, first))
    assert [debt.amount for debt in debts] == [D(250)] * 12  # $200 + 10,000 × $0.005
    assert (tiles(desk, whole)[-1].number, tiles(desk, whole)[-1].builder) == ("EC-2027-013", "Bea")


def test_work_entered_late_is_under_a_permit_that_was_then_in_force(desk, whole):
    [lot] = add_lots(desk, whole, "1", on="6/10")
    record(desk, lot, ev.WorkStarted(on=d("5/17")))
    with pytest.raises(timeline.Irregular):
        record(desk, lot, ev.WorkStarted(on=d("5/13")))


def test_a_stop_work_order_on_the_whole_reaches_each_lot_and_its_builder(desk, whole):
    [lot] = add_lots(desk, whole, "1", builder="Bea")
    record(desk, whole, ev.StopWorkPosted(on=d("6/1")), because="Mud")
    started = ev.WorkStarted(on=d("6/2"))
    assert "whole development" in timeline.preview(desk, cases.get(desk, lot), started).warnings[0]
    with pytest.raises(Refused, match="stop-work order"):
        lots.record_on_each(desk, tiles(desk, whole), started)
    assert search.find(desk, "lot 1").best[0].title.startswith("STOP WORK")
    [order] = overview.of(desk, parties.find(desk, "Bea").id).orders
    assert (order.what, order.day) == ("Stop-work order on the whole development", d("6/1"))


def test_a_sale_leaves_earlier_fees_and_credit_with_the_seller(desk, whole):
    first, second = add_lots(desk, whole, "1-2")
    pay(desk, first, 410, on="5/21", payer="Dell Land Co.")
    lots.record_on_each(desk, tiles(desk, whole), ev.Transferred(on=d("6/1"), new_owner="Bea"))
    for on, amount in (("5/25", 40), ("6/5", 7)):
        fees.charge_by_hand(desk, cases.get(desk, second), "other", d(on), D(amount), "Copies", "")
    pages = (overview.of(desk, parties.find(desk, name).id) for name in ("Dell Land Co.", "Bea"))
    assert [(overview.total(p.owes), overview.total(p.held)) for p in pages] == [(40, 410), (7, 0)]


def test_lots_follow_a_renamed_development(desk, whole):
    first, second = add_lots(desk, whole, "1-2")
    lot = cases.get(desk, second)
    cases.edit(desk, lot, replace(lot.details, name="The Smith house", site=lot.site))
    developer = cases.get(desk, whole)
    cases.edit(desk, developer, replace(developer.details, name="Elm Hills"))
    names = [cases.get(desk, each).details.name for each in (first, second)]
    assert names == ["Elm Hills Lot 1", "The Smith house"]


def test_a_case_becomes_a_lot_and_is_taken_out_again(desk, whole):
    unused, covered = add_lots(desk, whole, "1-2")
    own = apply(desk)

    def attach(case_id, developer_id, label):
        lots.attach(desk, cases.get(desk, case_id), cases.get(desk, developer_id), label)

    for args, why in {
        (own, whole, "2"): "already has Lot 2",
        (own, unused, "5"): "is itself a lot",
        (whole, own, "5"): "has lots of its own",
    }.items():
        with pytest.raises(Refused, match=why):
            attach(*args)
    attach(own, whole, "7")
    attach(own, whole, "8")
    assert cases.get(desk, own).title == "EC-2027-002 · Oak Hills Lot 8"
    record(desk, covered, ev.Note(on=desk.today, text="Staked"))
    lots.take_out(desk, tiles(desk, whole))
    assert (tiles(desk, whole), summary_of(desk, covered).status) == ([], Status.NONE)
    assert set(cases.all_numbers(desk)) == {whole, covered, own}
    with pytest.raises(Refused, match="not a lot"):
        record(desk, own, ev.PutUnderDevelopersPermit(on=desk.today))
    assert find_problems(desk) == []


def test_a_shared_surety_has_one_line_and_one_letter(desk, whole):
    first, _, third = add_lots(desk, whole, permit="application", has_plan=True)
    for lot in (first, third):
        record(desk, lot, ev.ApplicationComplete(on=d("5/20")), ev.Approved(on=d("5/21")))
        record(desk, lot, ev.PermitIssued(on=d("5/21")))
    post(desk, whole, 30_000, expires="7/1")
    [held] = sureties.of_case(desk, cases.get(desk, whole))
    lots.share_out(desk, held, tiles(desk, whole)[:2], on=d("6/1"), amount=D(4000))
    taker = cases.get(desk, third)
    offered = related.sureties_to_share(desk, taker)[0]
    sureties.share(desk, offered.case, offered.surety.id, taker, on=d("6/2"), amount=D(2000))
    assert [lot.surety_held for lot in tiles(desk, whole)] == [4000, 4000, 2000]
    assert account(desk, whole).surety_held == 20_000

    lines = [
        (i.clock.id, i.case_id) for i in today.today(desk).village.items if "surety" in i.clock.id
    ]
    assert sorted(lines) == [("surety_expiry", whole), ("surety_short", whole)]
    assert due(desk, first)["surety_expiry"] == d("7/1")
    [reminder] = (each for each in outbox.waiting(desk) if each.kind.reminder)
    assert reminder.context.case.id == whole
    text = printed(desk, first, "surety_renewal")
    assert "face amount is $30,000.00" in text
    assert "Oak Hills Lot 3 (EC-2027-004): $2,000.00 held" in text
    send(desk, first, "surety_renewal")
    assert not any(each.kind.reminder for each in outbox.waiting(desk))

    releases.release(desk, cases.get(desk, whole), held.surety.id, on=desk.today, amount=D(20_000))
    expiring = agenda.items(desk, agenda.AgendaFilter(["surety_expiry"]), desk.today)
    assert [item.case_id for item in expiring] == [first]
    desk.clock = noon("7/1")
    others = agenda.items(desk, agenda.AgendaFilter(["surety_expiry"]), desk.today)
    assert len(others) == 1


def test_sharing_out_more_than_there_is_shares_nothing(desk, whole):
    add_lots(desk, whole)
    post(desk, whole, 5000)
    [held] = sureties.of_case(desk, cases.get(desk, whole))
    with pytest.raises(Refused, match="Lot 3"):
        lots.share_out(desk, held, tiles(desk, whole), on=desk.today, amount=D(2000))
    assert account(desk, whole).surety_held == 5000


def test_a_copied_application_leaves_out_the_place(desk):
    original = apply(desk, name="Pond", parcels=("1-1",), description="New house")
    record(desk, original, ev.Transferred(on=d("5/5"), new_owner="Bea"))
    copy = applications.to_copy(cases.get(desk, original))
    assert (copy.number, copy.name, copy.address, copy.parcels) == ("", "", "", ())
    assert (copy.description, copy.parties["applicant"].name) == ("New house", "Bea")


def test_the_parcel_list_fills_only_gaps_that_have_one_answer(desk, import_csv):
    by_address, by_parcel = (
        apply(desk, address="12 Oak way"),
        apply(desk, address="", parcels=("10-1",)),
    )
    for unanswered in ({"address": "5 Twin St"}, {"address": "", "parcels": ("1-01",)}):
        apply(desk, **unanswered)
    import_csv("parcels", COUNTY)
    found = completing.of_office(desk)
    assert list(map(str, found)) == ["Parcel 10-1 is 10 Oak Way", "12 Oak way is parcel 10-2"]
    completing.save(desk, found)
    assert cases.get(desk, by_address).details.parcels == ("10-2",)
    assert cases.get(desk, by_parcel).details.address == "10 Oak Way"
    assert completing.of_office(desk) == []


def test_work_under_the_developers_permit_does_not_double_a_lots_own_fee(desk):
    [lot] = add_lots(desk, develop(desk), "1")
    adopt(desk, FeeLine(base=D(200), multiplier=D(2)))
    record(desk, lot, ev.WorkStarted(on=d("5/25")))
    applications.receive(desk, lot, applications.Application(d("6/1"), has_plan=True))
    assert account(desk, lot).owed == 200
    assert cases.by_number(desk, "L-2027-001").id == lot


def test_a_removed_lots_number_is_not_used_again(desk):
    developer = develop(desk)
    lots.take_out(desk, [cases.get(desk, add_lots(desk, developer, "1-2")[1])])
    [new] = add_lots(desk, developer, "9")
    assert cases.get(desk, new).details.number == "L-2027-003"


@pytest.mark.parametrize("typed", ["Lots 1, 2, 3", "Lot 1 - Lot 3", "1-2 and 3", "1, 2, and 3"])
def test_lots_as_people_list_them(typed):
    assert new_lots.labels_in(typed) == ["Lot 1", "Lot 2", "Lot 3"]


def test_an_order_on_the_whole_shows_on_its_lots_everywhere(desk):
    developer = develop(desk)
    [lot] = add_lots(desk, developer, "1")
    record(desk, lot, ev.WorkStarted(on=d("5/25")))
    record(desk, developer, ev.StopWorkPosted(on=d("6/1"), served="posted"), because="So")
    listing = lists.permits(desk)
    column = [each.header for each in listing.columns].index("Stop-work order")
    assert dict(listing.rows())[lot][column] == "In force"
    record(desk, lot, ev.VillageInspection(on=d("6/2"), comply_by=d("6/20")))
    items = agenda.items(desk, agenda.AgendaFilter(case_id=lot), desk.today)
    assert {item.case_title[:9] for item in items} == {"STOP WORK"}


def test_stabilizing_the_development_names_the_lots_that_are_still_at_work(desk, whole):
    at_work, done, _ = add_lots(desk, whole)
    stable = ev.FinalStabilization(on=d("6/8"), equivalent=True)
    record(desk, at_work, ev.WorkStarted(on=d("6/1")))
    record(desk, done, ev.WorkStarted(on=d("6/1")), replace(stable, on=d("6/4")))
    said = timeline.preview(desk, cases.get(desk, whole), stable).warnings
    assert "Lots under this permit are not yet stabilized: L-2027-001." in said
