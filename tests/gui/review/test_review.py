"""The permit question and the plan review checklist."""

from PySide6.QtCore import Qt

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, reviews
from tests.offices import apply, d, record, summary_of

PLAN = RESOURCES / "demo" / "site-plan.pdf"


def type_keys(clerk, *keys):
    """Send text or keys to whichever widget has the focus."""
    clerk.window.activateWindow()
    clerk.wait()
    for key in keys:
        send = clerk.bot.keyClicks if isinstance(key, str) else clerk.bot.keyClick
        send(clerk.window.focusWidget(), key)
        clerk.wait()


def test_the_permit_question_is_answered_live_then_saved_or_made_an_application(clerk, grantsburg):
    clerk.open_office(grantsburg)
    clerk.press("Do I need a permit?")
    clerk.fill(
        {"Area disturbed": "3,999", "Cut and fill, cu yd": "10", "Underground pipe, ft": "0"}
    )
    assert clerk.lines("Why")[0].startswith("Unknown · The work disturbs a slope of 12% or more")
    clerk.fill({"Steepest slope, %": "5"})
    assert "No permit is needed." in clerk.text()
    clerk.submit({"Site address": "4 Mill St"})
    assert "D-2027-001 · 4 Mill St" in clerk.text()
    assert "No permit is needed" in clerk.lines("What has happened")[0]

    clerk.window.ask_permit.trigger()
    clerk.fill(
        {
            "Area disturbed": "4,000",
            "Street, road or bridge work": True,
            "Who is asking": "Ann Able",
        }
    )
    assert "requires a plan statement" in clerk.text()
    clerk.press("Make it an application")
    clerk.submit()
    applied = cases.get(grantsburg, 2)
    assert applied.details.site.disturbed_sq_ft == 4000
    assert applied.details.site.road_work is True
    assert applied.name_of("applicant") == "Ann Able"


def test_a_review_by_keyboard_through_a_request_and_a_second_round(clerk, desk):
    case_id = apply(desk, "5/13")
    apply(desk, "6/9")
    clerk.open_office(desk)
    clerk.press("Review desk")
    assert [line.split(" · ")[0] for line in clerk.lines("Review queue")] == [
        "Due before my next visit, Thu, Jun 17, 2027",
        "1 business day left",
        "Can wait",
        "19 business days left",
    ]
    clerk.press("Open the checklist")
    type_keys(clerk, "m", "a", "n", "No dates given", Qt.Key.Key_Return)
    clerk.click_line("Checklist", "sediment load is reduced by 80%")
    type_keys(clerk, "c", "30", Qt.Key.Key_Return, "7")
    clerk.press("Record the decision", "Request information")
    needed = clerk.field("What is needed").value()
    assert needed.startswith("1. The plan does not meet § 250-10A(3)(c)")
    assert "Our comment: No dates given." in needed
    assert "“" not in needed  # A pack restates the ordinance, so its words are no quotation.
    assert "1 − 7 ÷ 30 = 76.66%, short of 80%" in needed
    clerk.submit()
    assert "1 met · 2 not met · 1 not applicable" in clerk.text()

    clerk.press("Open case")
    clerk.press("Receive information")
    clerk.submit()
    clerk.tab("Plan review")
    clerk.press("Open the checklist")
    assert "Carried over" in clerk.lines("Checklist")[1]
    clerk.click_line("Checklist", "Not met last round. No dates given")
    clerk.press("Stock comments", "No dates given")
    clerk.press("Not met (N)")
    clerk.press("Record the decision", "Approve the plan")
    clerk.press("Record")
    assert "2 items not met" in clerk.text()
    clerk.submit({"Why approve with items not met": "The dates came by phone"})
    assert summary_of(desk, case_id).status == "approved"
    clerk.fill({"Round": "Round 1"})
    assert clerk.lines("Checklist")[3].startswith("Not met")


def test_a_comment_being_typed_is_saved_on_leaving(clerk, desk):
    case_id = apply(desk)
    clerk.open_office(desk)
    clerk.press("Review desk")
    clerk.press("Open the checklist")
    type_keys(clerk, "c", "Half a thought")
    clerk.press("Today")
    assert (
        reviews.rounds(desk, cases.get(desk, case_id))[0].items[0].marking.comment
        == "Half a thought"
    )


def test_the_desk_lists_a_plan_that_may_be_deemed_approved_while_it_waits(clerk, desk):
    case_id = apply(desk, "5/3")
    record(desk, case_id, ev.InformationRequested(on=d("5/14"), needed="Contours."))
    clerk.open_office(desk)
    clerk.press("Review desk")
    line = clerk.lines("Review queue")[1]
    assert line.startswith("3 business days left")
    assert "Waiting on the applicant · may be deemed approved after Jun 15, under the other" in line
    clerk.press("Open the checklist")
    assert clerk.lines("Checklist")
