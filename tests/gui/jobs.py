"""Everyday jobs, done in the window by the shortest way that hides no warning.

Each opens its own cases in an office with fees, counts its presses from Today or the open case,
and checks its result.
"""

import csv

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.core import blobs
from erosiondesk.office.core.records import Party
from erosiondesk.office.letters import sent
from tests.fillable.test_round_trip import ANSWERS, blank_application
from tests.letters import pages_of, text_of
from tests.messages import eml, filled_by_pypdf
from tests.money import account, adopt, states, take
from tests.offices import apply, d, record, summary_of

ANN = {"applicant": Party("Ann Able", address="PO Box 1, Testing, WI")}


def start(clerk, case_id=None):
    clerk.wait()
    clerk.press("Today")
    if case_id:
        clerk.window.open_case(case_id)
    clerk.presses = 0


def sent_text(desk, case_id, printed):
    """The text of each letter that was sent, by kind. What a printer gets is only pictures."""
    letters = sent.of_case(desk, case_id)
    assert len(pages_of(printed.read_bytes())) >= len(letters)
    return {letter.kind: text_of(blobs.read(desk, letter.sha256)) for letter in letters}


def an_application(clerk, desk, folder):
    printed = clerk.will_print_to(folder / "receipt.pdf")
    start(clerk)
    clerk.press("New application")
    clerk.fill({"Site address": "7 Ash Ln", "Area disturbed": "50,000", "Applicant": "Cy Cash"})
    clerk.fill({"The erosion control plan is in": True})
    clerk.fill({"Check number": "1001", "Cash escrow deposit": "2,000"})
    clerk.press("Take it and print…")
    case = clerk.window.current.case
    assert (states(desk, case.id), account(desk, case.id).surety_held) == (["Paid"], 2000)
    assert summary_of(desk, case.id).status == "under_review"
    assert "$2,450.00" in sent_text(desk, case.id, printed)["receipt"]


def a_permit(clerk, desk, folder):
    printed = clerk.will_print_to(folder / "permit.pdf")
    apply(desk, parties=ANN)  # That puts her address on file.
    start(clerk, case_id := take(desk, "6/1", fee="cash"))
    clerk.press("Record the decision", "Approve the plan")
    clerk.press("Record, then issue the permit…")
    clerk.press("Record and print…")
    texts = sent_text(desk, case_id, printed)
    assert texts.keys() == {"permit", "placard"}
    assert all("December 7, 2027" in text for text in texts.values())  # 180 days from June 10


def an_extension(clerk, desk, folder):
    printed = clerk.will_print_to(folder / "extension.pdf")
    apply(desk, parties=ANN)
    case_id = take(desk, fee="cash")
    record(desk, case_id, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")))
    start(clerk, case_id)
    clerk.record_step("Extend the permit")
    clerk.fill({"Or the new last day": "12/10/27"})
    clerk.press("Record, then take the payment…")
    clerk.fill({"Check number": "1002"})
    clerk.press("Record and print…")
    assert (summary_of(desk, case_id).expires, states(desk, case_id)) == (d("12/10"), ["Paid"] * 2)
    texts = sent_text(desk, case_id, printed)
    assert "$50.00" in texts["receipt"]
    assert "December 10, 2027" in texts["extension"]


def a_returned_check(clerk, desk, folder):
    start(clerk, case_id := take(desk, "6/1", fee="check", check_number="1003"))
    clerk.record_step("Record a returned check")
    clerk.submit()
    assert account(desk, case_id).owed == 480
    clerk.record_step("Undo the return of a check")
    clerk.submit({"Reason": "The bank's error"})
    assert account(desk, case_id).owed == 0


def a_payment_on_the_wrong_case(clerk, desk, folder):
    wrong = take(desk, "6/1", fee="check", payer="Bo Baker", check_number="1004")
    right = take(desk, "6/1")
    start(clerk, wrong)
    clerk.record_step("Move a payment to another case")
    clerk.fill({"To permit number": cases.get(desk, right).details.number})
    clerk.submit({"Go ahead anyway": True})  # The payer is not a party to that case.
    assert [account(desk, each).owed for each in (right, wrong)] == [0, 450]


def a_months_journal(clerk, desk, folder):
    for day in ("5/3", "5/17"):
        take(desk, day, fee="cash")
    clerk.will_choose_file(path := folder / "May.csv")
    start(clerk)
    clerk.press("Fees and ledger")
    clerk.tab("Month-end")
    clerk.press("Export the journal…")
    clerk.submit()
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert {"2027-05-03", "2027-05-17"} <= {row["Date"] for row in rows}


def an_emailed_application(clerk, desk, folder):
    form = filled_by_pypdf(blank_application(desk), ANSWERS)
    path = eml(folder / "application.eml", files={"application.pdf": form})
    start(clerk)
    clerk.drop(path)
    clerk.submit({"The erosion control plan is in": True})
    case = clerk.window.current.case
    assert (case.details.address, case.permittee) == ("12 Elm St", "Zoë O'Neil & Sons")
    assert clerk.dialogs() == []


def presses(clerk, desk, folder, job):
    adopt(desk)
    clerk.open_office(desk)
    job(clerk, desk, folder)
    return clerk.presses


#: Each job, the most presses that it may take, and its ordinance.
JOBS = {
    "An application with one check for fee and escrow, and its receipt": (
        an_application,
        5,
        "grantsburg",
    ),
    "Approve, issue, and print the permit and placard": (a_permit, 5, "waterford"),
    "An extension with its fee and letter": (an_extension, 6, "waterford"),
    "A returned check, then the bank's error": (a_returned_check, 8, "waterford"),
    "Move a payment from the wrong case": (a_payment_on_the_wrong_case, 4, "waterford"),
    "A month's receipts into a journal file": (a_months_journal, 5, "waterford"),
    "A filled-in application, from its e-mail to a case": (an_emailed_application, 3, "waterford"),
}
