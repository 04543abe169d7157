from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, lists, search
from erosiondesk.office.core.records import Party
from erosiondesk.office.money import sureties
from erosiondesk.office.people import editing
from tests.lots import add_lots, develop
from tests.money import adopt, post, take
from tests.offices import apply, d, noon, record, set_figures, unpermitted


def found(desk, typed):
    return [result.number or result.title for result in search.find(desk, typed).best]


def why(desk, typed):
    return search.find(desk, typed).best[0].why


def test_exact_matches_come_first_then_whole_words_then_parts(desk):
    apply(desk, number="12", address="7 Pine St")
    apply(desk, number="parcel", parcels=("12",))
    apply(desk, number="word", address="12 Elm St")
    apply(desk, number="part", address="3120 Elm St")
    assert found(desk, "12") == ["12", "parcel", "word", "part"]


@pytest.mark.parametrize(
    ("typed", "exact", "near"),
    [
        ("ec-1", {"number": "EC-1"}, {"number": "EC-10"}),
        ("21-1", {"parcels": ("21-1",)}, {"parcels": ("2-11",)}),
        ("1 23rd Street", {"address": "1 23rd St"}, {"address": "12 3rd St"}),
        ("12 North Main", {"address": "12 N Main, Waterford"}, {"address": "112 North Main"}),
    ],
)
def test_a_newer_near_match_never_comes_before_an_exact_one(desk, typed, exact, near):
    case_id = apply(desk, **exact)
    apply(desk, **near)
    assert search.find(desk, typed).best[0].case_id == case_id


def test_the_exact_match_is_first_however_many_others_there_are(desk, import_csv):
    import_csv("permits", "Permit,Address\n" + "".join(f"{n},{n} Elm St\n" for n in range(1, 301)))
    results = search.find(desk, "1")
    assert (results.best[0].number, len(results.best)) == ("1", search.MOST_RESULTS)
    assert results.case_count == sum("1" in str(n) for n in range(1, 301))


def test_numbers_are_found_and_explained(desk):
    adopt(desk)
    paid = take(desk, fee="check", check_number="4417")
    post(desk, paid, 100)
    [held] = sureties.of_case(desk, cases.get(desk, paid))
    sureties.edit(
        desk, held.surety, sureties.Surety(type="bond", number="LC-88", depositor="Ann Able")
    )
    cited = unpermitted(desk, "6/1")
    record(desk, cited, ev.Citation(on=d("6/2"), to="Olive Owner", number="Q 7001"), because="So")
    assert {typed: why(desk, typed) for typed in ("4417", "r-2027-0001", "lc88", "7001")} == {
        "4417": "Check number: 4417",
        "r-2027-0001": "Receipt number: R-2027-0001",
        "lc88": "Surety number: LC-88",
        "7001": "Citation number: Q 7001",
    }
    assert why(desk, "elm able") == "Address: 1 Elm St · Applicant: Ann Able"


def test_people_are_found_by_any_way_of_reaching_them(desk):
    firm = editing.add(desk, Party("Zoë Grading", phone="(262) 555-0142", email="zoe@example.com"))
    editing.save_contact(desk, firm, None, editing.Contact("Fran", phone="555-0177"))
    apply(desk, applicant="Zoë Grading")
    editing.edit(desk, firm, Party("ZG Earthworks", phone=firm.phone, email=firm.email))
    assert {
        typed: why(desk, typed)
        for typed in ("262.555.0142", "ZOE@example.com", "0177", "zoe grading")
    } == {
        "262.555.0142": "Phone: (262) 555-0142",
        "ZOE@example.com": "Email: zoe@example.com",
        "0177": "Phone of Fran: 555-0177",
        "zoe grading": "Also on file as: Zoë Grading",
    }
    assert found(desk, "zg earth") == ["ZG Earthworks", "EC-2027-001"]


def test_a_development_comes_before_its_lots(desk):
    add_lots(desk, develop(desk), "1, 11")
    assert found(desk, "oak hills")[0] == "EC-2027-001"
    assert search.find(desk, "oak").best[0].lot_count == 2
    assert found(desk, "oak lot 1") == ["L-2027-001", "L-2027-002"]


@pytest.mark.parametrize("typed", ["%", "_", "'", "#", " ", "a" * 5000])
def test_odd_text_finds_nothing(desk, typed):
    apply(desk)
    assert found(desk, typed) == []


def test_permits_has_the_next_step_and_the_balances(desk):
    set_figures(desk, interest_percent=D("36.5"), interest_per="year")
    adopt(desk)
    owing = take(desk)
    post(desk, owing, 5000)
    record(desk, owing, ev.VillageWork(on=d("5/31"), amount=D(1000)), because="So")
    apply(desk, on="6/1")

    def columns(*headers):
        listing = lists.permits(desk)
        at = [[column.header for column in listing.columns].index(each) for each in headers]
        return [[cells[n] for n in at] for _, cells in listing.sorted_by(at[0], True).rows()]

    # $450 of fees, and $1,000 with ten days' interest at 36.5%.
    assert columns("Owed", "Surety held") == [[1460, 5000], [None, None]]
    assert columns("Permit number", "Next step")[0] == ["EC-2027-002", "Record the decision"]
    desk.clock = noon("9/1")  # by when it is deemed approved
    assert columns("Permit number", "Next step")[0] == ["EC-2027-002", "Issue the permit"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("EC-2027-002", 2),
        ("ec2027002", 2),
        ("Lot 1", 2),
        ("lot 2", 3),
        ("oak lot 1", 2),
        ("2 Elm St", 1),
        ("2 elm street", 1),
        ("2 Elm", 1),
        ("12 Elm St", 3),
        ("40-1", 1),
    ],
)
def test_the_case_that_was_named_is_found_first(desk, typed, first):
    apply(desk, address="2 Elm St", parcels=("40-1",))
    apply(desk, name="Oak Hills Lot 1", address="6 Elm St", parcels=("40-11",))
    apply(desk, name="Oak Hills Lot 2", address="12 Elm St")
    newest = apply(desk, name="Oak Hills Lot 12", address="112 Elm St")
    record(desk, newest, ev.Note(on=d("5/4"), text="Shares a bond with EC-2027-002 and 40-1"))
    ids = [result.case_id for result in search.find(desk, typed).best]
    assert ids[0] == first
    assert newest in ids


def test_past_the_most_that_are_ranked_an_old_exact_match_is_still_first(desk, monkeypatch):
    monkeypatch.setattr(search, "MOST_RANKED", 2)
    apply(desk, number="12", address="7 Pine St", applicant="Al")
    apply(desk, number="parcel", parcels=("12",), applicant="Bo")
    for name in ("Alan", "Alba", "Aldo", "Alma"):
        apply(desk, number=name, address="3120 Elm St", applicant=name)
    assert found(desk, "12") == ["12", "parcel", "Alma", "Aldo", "Alba"]
    assert found(desk, "al")[0] == "Al"
    assert len(search.find(desk, "12", most=None).best) == 6
