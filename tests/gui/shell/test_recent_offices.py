"""An inspector who works for several villages."""

from tests.offices import apply, dump


def test_one_list_shows_what_is_due_in_each_office_and_opens_its_case(
    clerk, desk, grantsburg, offices
):
    with offices.open("waterford") as gone:
        clerk.open_office(gone)
    apply(desk, "6/1", address="1 Water St")
    apply(grantsburg, "5/3", address="2 Grant St")
    clerk.open_office(grantsburg)
    gone.location.unlink()
    clerk.open_office(desk)
    before = dump(grantsburg)
    clerk.choose("File", "Recent offices", "What is due in all of them…")
    lines = clerk.lines("Due in all offices")
    assert ("2 Grant St" in lines[0], "1 Water St" in lines[-1]) == (True, True)
    clerk.sees(gone.location.name)  # It is named as unread, not passed over.
    assert dump(grantsburg) == before
    clerk.press("Open the case")
    assert clerk.window.desk.location == grantsburg.location
    clerk.sees("2 Grant St")

    title = f"Village of Testing ({gone.location})"
    clerk.choose("File", "Recent offices", "Take off this list", title)
    clerk.choose("File", "Recent offices", f"Village of Testing ({desk.location})")
    assert clerk.window.desk.location == desk.location
    clerk.window.recent_menu.aboutToShow.emit()
    assert title not in [action.text() for action in clerk.window.recent_menu.actions()]
