"""The form for a new application."""

from erosiondesk.office.cases import cases, lists


def test_intake_reuses_what_is_known_and_warns_of_a_duplicate(clerk, demo):
    known = cases.get(demo, next(lists.permits(demo, "Fictive Storage").rows())[0])
    clerk.open_office(demo)
    clerk.press("New application")
    clerk.fill(
        {
            "Parcel numbers": known.details.parcels[0].replace("-", ""),
            "Applicant": "sample builders llc",
        }
    )
    assert clerk.field("Site address").text() == known.details.address
    assert clerk.field("Phone").text() == "555-0110"
    assert "This may be a duplicate" in clerk.text()
    assert known.title in clerk.text()


def test_tab_goes_down_each_column_of_the_intake_form(clerk, desk):
    clerk.open_office(desk)
    clerk.press("New application")
    stops = []
    for _ in range(10):
        stops.append(clerk.front.focusWidget().accessibleName() or clerk.front.focusWidget().text())
        clerk.front.focusNextChild()
    assert stops == [
        "Site address",
        "Parcel numbers",
        "Project name",
        "The work",
        "Area disturbed",
        "More facts about the site",
        "Applicant",
        "Phone",
        "Email",
        "Mailing address",
    ]


def test_an_old_application_warns_that_it_is_already_deemed_approved(clerk, desk):
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill(
        {"Received on": "1/4", "The fee is": "Not owed", "The erosion control plan is in": True}
    )
    assert "This plan is deemed approved: since Tue, Feb 16, 2027" in clerk.text()
    clerk.submit({"Site address": "1 Elm St"})
    clerk.press("Today")
    assert "Counting 30 business days gives Mon, Feb 15, 2027" in clerk.text()
