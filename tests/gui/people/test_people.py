from PySide6.QtCore import Qt

from erosiondesk.gui.routes import ToParty
from erosiondesk.office.cases import cases
from erosiondesk.office.core import parties
from erosiondesk.office.core.records import Party
from erosiondesk.office.people import editing, overview
from tests.letters import text_of
from tests.money import adopt, post, take
from tests.offices import apply


def suggestions(box):
    model = box.completer().completionModel()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def pick(clerk, name, row):
    """Pick a suggestion with the keyboard."""
    box = clerk.field(name)
    box.setFocus()
    clerk.bot.keyClick(box, Qt.Key.Key_Down)
    popup = box.completer().popup()
    popup.setCurrentIndex(box.completer().completionModel().index(row, 0))
    clerk.bot.keyClick(popup, Qt.Key.Key_Return)
    clerk.wait()


def open_page(clerk, desk, name):
    clerk.open_office(desk)
    clerk.window.go(ToParty(parties.find(desk, name).id))
    clerk.wait()


def test_a_near_match_is_offered_before_a_new_party_is_made(clerk, desk):
    apply(desk, applicant="Anderson Homes")
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill({"Applicant": "Andersen Homes"})
    assert suggestions(clerk.field("Applicant")) == ["Anderson Homes"]
    clerk.press("Take the application")
    clerk.sees("Do you mean Anderson Homes?")
    pick(clerk, "Applicant", 0)
    clerk.submit({"Phone": "555-0101"})
    assert [cells[:3] for _, cells in overview.people(desk).rows()] == [
        ["Anderson Homes", "", "555-0101"]
    ]

    clerk.press("New application")
    clerk.fill({"Applicant": "Andersen Homes"})
    clerk.press("Take the application")
    clerk.submit()
    assert overview.people(desk).count() == 2


def test_a_namesake_and_contact_details_are_added_from_the_box(clerk, desk):
    first = editing.add(desk, Party("John Smith", phone="555-0101"))
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill({"Maintenance contact": "Max"})
    clerk.field("Maintenance contact").details.trigger()
    clerk.submit({"Phone": "555-0150"})
    clerk.fill({"Applicant": "John Smith"})
    assert suggestions(clerk.field("Applicant"))[-1] == "Someone else with this name…"
    pick(clerk, "Applicant", 1)
    clerk.submit({"Phone": "555-0102"})
    clerk.fill({"Owner": "John Smith"})
    clerk.press("Take the application")
    clerk.sees("2 parties are named John Smith")
    pick(clerk, "Owner", 0)
    clerk.submit()
    phones = {role: party.phone for role, party in clerk.window.current.case.parties.items()}
    assert phones == {"applicant": "555-0102", "owner": first.phone, "maintenance": "555-0150"}
    clerk.press("Edit details")
    clerk.submit({"Project name": "Pond"})
    assert clerk.window.current.case.parties["owner"] == first


def test_a_phone_call(clerk, desk):
    adopt(desk)
    post(desk, take(desk), 5000)
    parties.complete(desk, Party("Ann Able", phone="555-0142"))
    clerk.open_office(desk)
    clerk.fill({"Search": "555 0142"})
    assert clerk.lines("Search results") == ["Person or firm · Ann Able · Phone: 555-0142"]
    clerk.bot.keyClick(clerk.window.search, Qt.Key.Key_Return)
    clerk.sees("$450.00 owed", "$5,000.00 held")
    assert clerk.rows() == [
        ["EC-2027-001", "1 Elm St", "Applicant", "Incomplete", "Take a payment"]
    ]
    clerk.fill({"Note of the call": "Will pay Friday"})
    clerk.press("Save")
    clerk.press("Add a contact")
    clerk.submit({"Name": "Fran", "Phone": "555-0177"})
    clerk.sees("Will pay Friday", "Fran · 555-0177")
    clerk.press("Statement")
    assert "Total $450.00" in text_of(clerk.front.pages.pdf)
    clerk.press("Close")

    clerk.fill({"Note of the call": "And wants a receipt"})
    clerk.bot.keyClick(clerk.field("Their cases"), Qt.Key.Key_Return)
    assert clerk.window.current.case.details.number == "EC-2027-001"
    clerk.window.go_back.trigger()
    clerk.sees("And wants a receipt")
    clerk.window.go_back.trigger()
    assert len(clerk.lines("Search results")) == 1
    clerk.fill({"Search": ""})
    assert clerk.window.title.text() == "Today"


def test_merging_undoing_and_removing(clerk, desk):
    case_id = apply(desk, applicant="Andersen Homes")
    editing.add(desk, Party("Anderson Homes", phone="555-0101"))
    open_page(clerk, desk, "Andersen Homes")
    clerk.press("More", "Merge with a duplicate…")
    clerk.fill({"Keep the name": "Anderson Homes"})
    clerk.sees("1 case")
    clerk.submit()
    assert clerk.window.title.text() == cases.get(desk, case_id).permittee == "Anderson Homes"
    clerk.press("More", "Remove…")
    clerk.sees("is named on a case")
    clerk.press("OK")
    clerk.press("More", "Undo a merge…")
    clerk.submit()
    assert cases.get(desk, case_id).permittee == "Andersen Homes"

    clerk.press("People")
    clerk.fill({"Find a name, phone or email": "0101"})
    clerk.press("Open")
    clerk.press("More", "Remove…")
    clerk.press("Remove")
    clerk.fill({"Find a name, phone or email": ""})
    assert [row[0] for row in clerk.rows()] == ["Andersen Homes"]


def test_a_rename_to_a_name_in_use_is_asked_about(clerk, desk):
    apply(desk, applicant="Al")
    apply(desk, applicant="Bo")
    open_page(clerk, desk, "Al")
    clerk.press("Edit details")
    clerk.fill({"Name": "Bo"})
    clerk.press("Save")
    clerk.sees("Bo is already on file")
    clerk.submit()
    assert len(parties.named(desk, "Bo")) == 2
