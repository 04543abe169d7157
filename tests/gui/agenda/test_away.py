"""The sheets for a clerk's time away."""

from erosiondesk.law import events as ev
from erosiondesk.office.core.records import Party
from tests.letters import assert_in_order, text_of
from tests.offices import apply, d, noon, record


def sheet(clerk, choice, values, path):
    clerk.press("Export", choice)
    clerk.submit(values)
    text = text_of(clerk.save_as(path, "Save as PDF…").read_bytes())
    clerk.press("Close")
    return text


def test_what_falls_due_and_then_what_happened(clerk, desk, tmp_path):
    apply(desk, "5/24", parties={"applicant": Party("Ann Able", phone="555-0111")})  # Due June 22
    later = apply(desk, "6/10", address="2 Elm St", applicant="Bo Builder")
    clerk.open_office(desk)
    text = sheet(
        clerk, "What falls due while I am away…", {"I am back on": "6/28"}, tmp_path / "a.pdf"
    )
    assert_in_order(
        text, "Jun 22, 2027", "Decide on the application", "1 Elm St", "Approve", "555-0111"
    )
    assert "2 Elm St" not in text

    desk.clock = noon("6/28")
    record(desk, later, ev.Approved(on=d("6/15")))
    text = sheet(clerk, "What happened while I was away…", {}, tmp_path / "b.pdf")
    assert_in_order(
        text,
        "since Thursday, June 10",
        "Overdue now",
        "1 Elm St",
        "2 Elm St",
        "Jun 15: Plan approved",
    )
