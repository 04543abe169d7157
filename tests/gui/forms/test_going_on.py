"""Forms that hold still, and the second buttons that save and go on."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit

from erosiondesk.law import events as ev
from erosiondesk.office.letters import sent
from tests.money import account, adopt, take
from tests.offices import apply, d, issue, record, summary_of, unpermitted


def places(form):
    widgets = [form.save_button, form.cancel_button, *form.findChildren(QLineEdit)]
    return {each: each.mapToGlobal(QPoint()) for each in widgets if each.isVisible()}


def test_nothing_moves_while_an_application_is_typed(clerk, grantsburg):
    adopt(grantsburg)
    apply(grantsburg)
    clerk.open_office(grantsburg)
    clerk.press("New application")
    before = places(clerk.front)
    clerk.fill({"Site address": "1 Elm St", "Area disturbed": "2 acres", "Owner": "Oz Owner"})
    clerk.fill({"The erosion control plan is in": True, "Check number": "7"})
    clerk.sees("This may be a duplicate")
    assert places(clerk.front) == before


@pytest.mark.parametrize(
    ("action", "values"),
    [
        ("Take a payment", {"Amount": "9,000", "Paid by": "Cash"}),
        ("Issue the permit", {"Building permit ends": "1/1/29"}),
    ],
)
def test_nothing_moves_in_other_forms(clerk, desk, action, values):
    adopt(desk)
    record(desk, case_id := take(desk), ev.Approved(on=d("5/12")))
    clerk.open_office(desk, case_id)
    clerk.record_step(action)
    before = places(clerk.front)
    clerk.fill(values)
    assert places(clerk.front) == before


def test_a_typed_payment_is_never_dropped(clerk, desk):
    adopt(desk)
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill({"Applicant": "Ann Able", "Check number": "7"})
    clerk.press("Take the application")
    clerk.sees("There is no fee yet for this payment to go to.")
    clerk.fill({"Area disturbed": "50,000", "The fee is": "Not paid"})
    clerk.press("Take the application")
    clerk.sees("Say how it was paid, or clear the payment below.")
    clerk.submit({"Check number": ""})
    assert account(desk, 1).owed == 450


def test_an_extension_takes_days_or_a_date(clerk, desk):
    clerk.open_office(desk, case_id := issue(desk))
    clerk.record_step("Extend the permit")
    clerk.sees("Its last day is now Wed, Nov 10, 2027.")
    clerk.fill({"Days added": "20"})
    assert clerk.field("Or the new last day").value() == d("11/30")
    clerk.fill({"Or the new last day": "11/10/27"})
    clerk.press("Record")
    clerk.sees("That is not after its present last day.")
    clerk.submit({"Or the new last day": "12/31/27"})
    assert summary_of(desk, case_id).expires == d("12/31")


def test_a_letter_that_lacks_something_opens_instead_of_printing(clerk, desk, printer):
    record(desk, case_id := apply(desk), ev.Approved(on=d("5/12")))
    clerk.open_office(desk, case_id)
    clerk.press("Issue the permit")
    clerk.press("Record and print…")
    clerk.sees("There is no mailing address for Ann Able.")
    assert [letter.kind for letter in sent.of_case(desk, case_id)] == ["placard"]


def test_a_visit_that_saves_in_the_background_prints_afterward(clerk, desk, printer):
    clerk.open_office(desk, issue(desk))
    clerk.record_step("Write up a visit")
    clerk.fill({"Kind": "Routine", "Inspector": "Ida", "Phase of work": "Grading"})
    clerk.press("Record and print…")
    assert clerk.front.windowTitle() == "Inspection report"


def test_a_date_that_undoes_a_later_entry_is_pointed_out(clerk, desk):
    clerk.open_office(desk, apply(desk, "6/1"))
    clerk.record_step("Approve the plan")
    clerk.fill({"Applicant notified on": "5/1"})
    clerk.sees("Check the date. Application complete (Jun 1, 2027) would then have no effect.")


def test_a_typed_last_day_stays_when_an_earlier_extension_is_entered_late(clerk, desk):
    record(desk, case_id := issue(desk), ev.PermitExtended(on=d("6/8"), days=20))
    clerk.open_office(desk, case_id)
    clerk.record_step("Extend the permit")
    clerk.fill({"Or the new last day": "12/15/27", "Granted on": "6/1"})
    assert [clerk.field(x).value() for x in ("Days added", "Or the new last day")] == [
        35,
        d("12/15"),
    ]
    clerk.sees("still adds its 20 days after this")


def test_a_violation_from_before_a_sale_is_the_sellers(clerk, desk):
    record(desk, case_id := issue(desk), ev.Transferred(on=d("6/5"), new_owner="Bo Buyer"))
    clerk.open_office(desk, case_id)
    clerk.record_step("Record a violation")
    assert clerk.field("Responsible party").value() == "Bo Buyer"
    clerk.fill({"First day": "6/1"})
    assert clerk.field("Responsible party").value() == "Ann Able"


def test_citing_a_day_again_is_pointed_out(clerk, desk):
    first = ev.Citation(
        on=d("6/6"), number="C-1", first=d("6/1"), through=d("6/4"), to="Olive Owner"
    )
    record(desk, case_id := unpermitted(desk, "6/1"), first)
    clerk.open_office(desk, case_id)
    clerk.record_step("Record a citation")
    clerk.fill({"Citation number": "C-1", "First day cited": "6/3", "Last day cited": "6/8"})
    clerk.sees("has the same number", "already covers")
