from PySide6.QtCore import Qt

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from tests.lots import add_lots, develop, tiles
from tests.money import post
from tests.offices import apply, d, record

COUNTY = "Parcel,Address,Owner\n10-1,10 Oak Way,Dell Land Co.\n10-2,12 Oak Way,Dell Land Co.\n"


def shown(clerk):
    grid = clerk.field("Lots")
    return [grid.item(row).text() for row in range(grid.count())]


def test_twelve_lots_take_a_handful_of_presses(clerk, desk):
    clerk.open_office(desk, develop(desk))
    clerk.press("Case", "Add lots…")  # two presses
    clerk.bot.keyClicks(clerk.front.focusWidget(), "1-12")  # four
    clerk.sees("This adds 12 lots")
    clerk.bot.keyClick(clerk.front.focusWidget(), Qt.Key.Key_Return)  # one
    clerk.wait()
    assert shown(clerk)[11] == "Lot 12 · Under developer's permit · L-2027-012"


def test_lots_are_added_from_chosen_parcels(clerk, desk, import_csv):
    import_csv("parcels", COUNTY)
    whole = develop(desk)
    apply(desk, address="10 Oak Way")
    clerk.open_office(desk, whole)
    clerk.press("Case", "Add lots…")
    clerk.fill({"Find parcels": "dell land", "Lots": "1-3"})
    clerk.press("Check all")
    clerk.sees("Parcel 10-1 already has a case: EC-2027-002")
    clerk.press("Add the lots")
    clerk.sees("3 lots, but you have chosen 2 parcels")
    clerk.submit({"Lots": "1-2", "Permit": "Each will apply"})
    assert shown(clerk)[1] == "Lot 2 · No application · L-2027-002 · 12 Oak Way · Dell Land Co."


def test_selling_sharing_and_stabilizing(clerk, desk):
    whole = develop(desk)
    first, *_ = add_lots(desk, whole)
    post(desk, whole, 9000)
    record(desk, whole, ev.StopWorkPosted(on=d("6/1")), because="Mud")
    clerk.open_office(desk, whole)
    clerk.tab("Lots")
    clerk.press("Select all")
    clerk.press("With the selected lots", "Sell to a builder…")
    clerk.submit({"New owner": "Bea Builder"})
    clerk.press("With the selected lots", "Share out a surety…")
    clerk.submit({"Each lot's share": "1000"})
    clerk.field("Lots").clearSelection()
    clerk.field("Lots").setCurrentRow(0)
    clerk.press("With the selected lots", "Record final stabilization…")
    clerk.submit({"Percent perennial cover": "80"})
    clerk.fill({"Status of the lots": "Stabilized: 1"})
    assert shown(clerk) == ["Lot 1 · Stabilized · L-2027-001 · Bea Builder · $1,000.00 held"]

    clerk.field("Lots").setCurrentRow(0)
    clerk.bot.keyClick(clerk.field("Lots"), Qt.Key.Key_Return)
    assert clerk.window.current.case.id == first
    clerk.sees("On the whole development, EC-2027-001: Stop-work order")
    clerk.window.go_back.trigger()
    assert len(shown(clerk)) == 1


def test_a_case_joins_a_development_and_takes_a_share(clerk, desk):
    whole = develop(desk)
    post(desk, whole, 9000)
    clerk.open_office(desk, apply(desk, applicant="Bea"))
    clerk.press("Case", "Make it a lot of a development…")
    clerk.submit({"The developer's case": "ec-2027-001", "Lot": "7"})
    clerk.tab("Money")
    clerk.press("Add", "A share of one that is on file…")
    clerk.submit({"This case's share": "2500"})
    assert [(lot.label, lot.surety_held) for lot in tiles(desk, whole)] == [("Lot 7", 2500)]
    clerk.tab("Lots")
    clerk.press("Select all")
    clerk.press("With the selected lots", "Take out of the development…")
    clerk.press("Take out")
    assert not clerk.find_field("Lots")
    assert tiles(desk, whole) == []


def test_an_application_is_copied_and_completed_from_the_list(clerk, desk, import_csv):
    old = apply(desk, address="10 Oak Way", description="New house")
    import_csv("parcels", COUNTY)
    clerk.open_office(desk, old)
    clerk.press("Case", "Copy this application…")
    clerk.submit({"Site address": "12 Oak Way"})
    copy = clerk.window.current.case
    assert (copy.permittee, copy.details.description, copy.details.parcels) == (
        "Ann Able",
        "New house",
        ("10-2",),
    )
    clerk.choose("File", "Fill in missing parcels and addresses…")
    clerk.sees("10 Oak Way is parcel 10-1")
    clerk.submit()
    assert cases.get(desk, old).details.parcels == ("10-1",)
