"""Renewing, changing and releasing a surety."""

from decimal import Decimal as D

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.money import sureties
from tests.money import post
from tests.offices import d, issue, record


def test_a_surety_is_managed_from_today_and_from_the_register(clerk, desk):
    first, second = issue(desk), issue(desk)
    post(desk, first, 9000, expires="9/1")
    clerk.open_office(desk)
    assert "$9,000" in clerk.text()
    clerk.press("Renew the surety")
    clerk.submit({"New expiration date": "9/1/28"})
    assert clerk.lines("What is due") == []

    clerk.press("Sureties")
    for action, values in (
        ("Increase…", {"Amount added": "1,000"}),
        (
            "Share with another permit…",
            {"To permit number": "ec 2027 002", "Its share of the surety": "4,000"},
        ),
        ("Demand payment…", {"Amount": "500", "Reason": "Fence repaired"}),
        ("Draw on it…", {"Check number": "31"}),
        ("Edit its details…", {"The original is kept": "In the safe"}),
        ("Replace…", {"Kind": "Bond", "Issuer": "A bank", "Surety number": "B-7"}),
    ):
        clerk.press("Change", action)
        clerk.submit(values | ({"Go ahead anyway": True} if action == "Replace…" else {}))
    clerk.press("Change", "Release…")
    clerk.fill({"Which": "EC-2027-002", "Amount": "4,000.01", "Go ahead anyway": True})
    clerk.press("Record")
    assert "Only $4,000.00 of the surety is left" in clerk.field("Amount").accessibleDescription()
    clerk.submit({"Amount": "4,000"})
    assert clerk.rows()[0][-5:] == ["$0.00", "$9,500.00", "$4,000.00", "$0.00", "$5,500.00"]
    record(desk, second, ev.Closed(on=d("6/10")))
    clerk.fill({"As of": "5/31"})
    assert [(row[0], row[4], row[-1]) for row in clerk.rows()] == [
        ("Letter of credit", "Sep 1, 2027", "$9,000.00")
    ]
    assert cases.get(desk, first).ledger[-1].amount == D(5500)


def test_the_warning_against_a_release_follows_the_permit_that_is_chosen(clerk, desk):
    done, at_work = issue(desk), issue(desk)
    surety = post(desk, done, 9000)
    both = cases.get(desk, done), surety, cases.get(desk, at_work)
    sureties.share(desk, *both, on=d("5/20"), amount=D(4000))
    stable = ev.FinalStabilization(on=d("6/1"), cover_percent=D(80))
    record(desk, done, ev.WorkStarted(on=d("5/21")), stable)
    clerk.open_office(desk)
    clerk.press("Sureties")
    clerk.press("Change", "Release…")
    clerk.fill({"Amount": "4000", "Which": "EC-2027-002"})
    clerk.sees("The site is not recorded as stabilized.")


def test_sharing_and_replacing_say_what_they_do_to_the_other_permit(clerk, desk):
    first, second = issue(desk), issue(desk)
    record(desk, first, ev.SuretyRequired(on=d("5/20"), amount=D(10_000)), because="A test")
    post(desk, first, 10_000, on="5/20")
    number = cases.get(desk, second).details.number
    clerk.open_office(desk, first)
    clerk.tab("Money")
    clerk.pick_from(clerk.find_menu("Share with another permit…"), "Share with another permit…")
    clerk.fill({"To permit number": number, "Its share of the surety": "3000"})
    clerk.sees("its surety would be $3,000.00 short")
    clerk.submit()
    clerk.pick_from(clerk.find_menu("Replace…"), "Replace…")
    clerk.sees(f"It also takes over $3,000.00 for {number}")
