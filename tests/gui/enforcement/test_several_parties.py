"""A case with two responsible parties: notices, service, citations and the tax roll."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, cautions, timeline
from erosiondesk.office.letters import outdated, sent
from erosiondesk.reports.enforcement import forfeiture_sheets
from tests.letters import assert_in_order, draft, printed, text_of
from tests.offices import d, due, issue, record, set_figures, unpermitted

OWNER, CONTRACTOR = "Olive Owner", "Carl Contractor"


def violation_of(party):
    return f"Violation (Jun 1, 2027) · 250-9A · {party}"


NOTICE = {"Date": "6/2", "Comply by": "6/30", "What must be done": "Get a permit."}


@pytest.fixture
def two_parties(desk):
    """The owner and the contractor have each violated 250-9A since June 1."""
    set_figures(desk, days_to_appeal=10)
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Violation(on=d("6/1"), provision="250-9A", responsible=CONTRACTOR))
    return case_id


def days_by_party(desk, case_id):
    forfeitures = cases.get(desk, case_id).assessment.result.forfeitures(desk.today)
    found = {name: forfeitures.exposure(each) for name, each in forfeitures.by_party()}
    return {name: (each.days, each.cited_days) for name, each in found.items()}


def test_a_violation_entered_late_ends_with_the_compliance_that_followed_it(clerk, desk):
    case_id = unpermitted(desk, "5/1")
    clerk.open_office(desk, case_id)
    clerk.record_step("Record compliance")
    clerk.submit({"Corrected on (counts as the last day)": "5/10"})
    clerk.record_step("Record a violation")
    clerk.submit({"First day": "4/27", "Provision": "Work without a permit"})
    assert days_by_party(desk, case_id) == {OWNER: (14, 0)}


def test_citing_the_contractor_covers_none_of_the_owners_days(clerk, desk, two_parties):
    clerk.open_office(desk, two_parties)
    clerk.record_step("Record a citation")
    clerk.press("Record")
    clerk.sees("Choose what this concerns.")
    clerk.fill({violation_of(CONTRACTOR): True, "Last day cited": "6/8", "Forfeiture asked": "200"})
    assert clerk.field("Defendant").text() == CONTRACTOR
    clerk.sees("the minimum for 8 offense days is $4,000.00")
    clerk.submit({"Forfeiture asked": "4,000", "Served": "Hand delivered"})
    assert days_by_party(desk, two_parties) == {OWNER: (10, 0), CONTRACTOR: (10, 8)}
    assert due(desk)["limitation"] == d("6/1/29")

    clerk.record_step("Record a dismissal")
    clerk.submit()
    clerk.tab("Enforcement")
    clerk.press("Forfeitures")
    assert clerk.button("Open exposure (possible, not owed), 12 days: $6,000 to $12,000")


def test_each_recipient_gets_a_letter_and_has_their_own_service(clerk, desk, two_parties, tmp_path):
    clerk.open_office(desk, two_parties)
    clerk.record_step("Issue a notice of violation")
    clerk.submit(NOTICE | {violation_of(OWNER): True, violation_of(CONTRACTOR): True})
    assert "appeal_filing" not in due(desk)
    assert "serve_notice" in due(desk)

    clerk.press(f"Notice of violation to {OWNER}…")
    clerk.fill({"Delivery": "Sent by certified mail", "Tracking number": "0000 0001"})
    clerk.fill({"Mailing address": "PO Box 9"})
    pdf = clerk.send_as_pdf(tmp_path / "notice.pdf")
    assert "The last day to do so is June 20, 2027" in text_of(pdf)
    assert [letter.addressee for letter in sent.of_case(desk, two_parties)] == [OWNER]
    clerk.sees("The tracking number is 0000 0001", f"to {CONTRACTOR} has not been served")

    clerk.record_step("Record service, or a return")
    assert clerk.field("Recipient").text() == CONTRACTOR
    clerk.submit({"Date": "6/3", "How": "Hand delivered"})
    assert "serve_notice" not in due(desk)
    windows = cases.get(desk, two_parties).assessment.open_deadlines(desk.today)
    assert {each.party: each.due for each in windows if each.clock.id == "appeal_filing"} == {
        CONTRACTOR: d("6/13"),
        OWNER: d("6/20"),
    }


def test_a_correction_keeps_what_points_to_it_and_a_void_says_what_is_left(
    clerk, desk, two_parties
):
    record(desk, two_parties, ev.Compliance(on=d("6/5"), concerns=(2,)))
    clerk.open_office(desk, two_parties)
    clerk.click_line("What has happened", f"{CONTRACTOR} is responsible")
    clerk.press("Correct…")
    clerk.submit({"First day": "6/3", "Why": "Wrong day"})
    assert days_by_party(desk, two_parties) == {OWNER: (10, 0), CONTRACTOR: (3, 0)}

    clerk.click_line("What has happened", f"{CONTRACTOR} is responsible")
    clerk.press("Void…")
    clerk.sees("Compliance (Jun 5, 2027)")
    clerk.submit({"Why": "Wrong site"})
    clerk.sees("Compliance (Jun 5, 2027) points to an entry that was voided")
    assert days_by_party(desk, two_parties) == {OWNER: (10, 0)}


def test_renaming_a_party_keeps_their_days_and_citations(clerk, desk, two_parties):
    record(desk, two_parties, ev.Citation(on=d("6/4"), to=OWNER.upper()))
    clerk.open_office(desk, two_parties)
    clerk.field("People").opened.emit(cases.get(desk, two_parties).parties["owner"])
    clerk.press("Edit details")
    clerk.submit({"Name": "Olive Newname"})
    assert days_by_party(desk, two_parties) == {"Olive Newname": (10, 4), CONTRACTOR: (10, 0)}


def test_a_visit_does_not_assume_that_it_saw_the_violation(clerk, desk):
    clerk.open_office(desk, unpermitted(desk, "6/1"))
    clerk.record_step("Write up a visit")
    assert not clerk.field(violation_of(OWNER)).isChecked()
    clerk.submit({"Kind": "Routine", "Inspector": "Ida", "Site seen": "Only part"})
    clerk.tab("Enforcement")
    clerk.press("Forfeitures")
    assert {row[1] for row in clerk.rows()} == {"Presumed"}


@pytest.fixture
def billed_to_the_contractor(desk):
    set_figures(
        desk,
        interest_percent=D(12),
        interest_per="year",
        cut_off_month="may",
        cut_off_day=13,
        days_to_pay=30,
    )
    case_id = unpermitted(desk, "2/1")
    record(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("2/2"), to=CONTRACTOR, served="posted"),
        ev.NoticeOfIntent(on=d("2/3"), to=CONTRACTOR, served="mailed"),
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
        ev.BillSent(on=d("3/2"), to=CONTRACTOR, pay_by=d("4/1")),
    )
    return case_id


def open_the_tax_roll(clerk):
    clerk.press("Today")
    clerk.press("Enforcement")
    clerk.tab("Tax roll")


def test_the_tax_roll_warns_of_an_owner_who_was_never_told(clerk, desk, billed_to_the_contractor):
    clerk.open_office(desk)
    open_the_tax_roll(clerk)
    [row] = clerk.rows()
    assert "The bill of Mar 2, 2027 was never served." in row[-1]
    assert f"The owner, {OWNER}, has not been told" in row[-1]
    clerk.press("Review and certify…")
    clerk.sees("0 bills")
    clerk.press("Cancel")

    served = ev.NoticeServed(on=d("3/3"), notice="bill_sent", how="certified", to=OWNER)
    record(desk, billed_to_the_contractor, served)
    open_the_tax_roll(clerk)
    assert clerk.rows()[0][-1] == "Ready"


def test_a_bill_that_is_reversed_after_it_was_certified(clerk, desk, billed_to_the_contractor):
    served = ev.NoticeServed(on=d("3/3"), notice="bill_sent", how="mailed", to=OWNER)
    record(desk, billed_to_the_contractor, served)
    clerk.open_office(desk)
    open_the_tax_roll(clerk)
    clerk.press("Review and certify…")
    clerk.submit()
    clerk.window.open_case(billed_to_the_contractor)
    clerk.record_step("Record an appeal or variance request")
    clerk.submit({"What is appealed": "Bill for village work"})
    clerk.record_step("Record the board's decision")
    clerk.fill({"Decision": "Reversed"})
    clerk.sees("It cannot be sent or certified.")
    clerk.submit()
    clerk.sees("The tax roll is $1,024.00 too high", "Bill its costs anew, or write them off.")
    assert {"roll_correction", "bill_work"} <= due(desk).keys()


def test_the_date_to_pay_follows_the_date_of_the_bill(clerk, desk, billed_to_the_contractor):
    clerk.open_office(desk, billed_to_the_contractor)
    clerk.click_line("What has happened", "Bill for village work")
    clerk.press("Correct…")
    clerk.submit({"Date": "3/9", "Why": "It went out a week later"})
    [bill] = cases.get(desk, billed_to_the_contractor).village_work(desk.today).bills
    assert bill.event.pay_by == d("4/8")


def test_a_letter_counts_the_time_to_appeal_from_the_day_it_was_served(
    clerk, desk, two_parties, tmp_path
):
    clerk.open_office(desk, two_parties)
    clerk.record_step("Issue a notice of violation")
    clerk.submit(NOTICE | {violation_of(OWNER): True})
    clerk.press("Notice of violation…")
    clerk.field("Wording").appendPlainText("Call me.")
    clerk.fill({"Delivery": "Hand delivered", "Sent on": "6/3", "Mailing address": "PO Box 9"})
    text = text_of(clerk.send_as_pdf(tmp_path / "notice.pdf"))
    assert "The last day to do so is June 13, 2027. Call me." in text
    assert due(desk)["appeal_filing"] == d("6/13")
    case = cases.get(desk, two_parties)
    assert outdated.differences(desk, case, *sent.of_case(desk, two_parties)) == []
    assert case.parties["owner"].address == "PO Box 9"


def test_correcting_the_party_says_that_the_notice_went_to_someone_else(clerk, desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.NoticeOfViolation(on=d("6/2"), to=OWNER, served="mailed"))
    clerk.open_office(desk, case_id)
    clerk.click_line("What has happened", f"{OWNER} is responsible")
    clerk.press("Correct…")
    clerk.fill({"Responsible party": CONTRACTOR})
    clerk.sees(f"is not addressed to {CONTRACTOR}")
    clerk.submit({"Why": "It was the contractor"})
    clerk.sees("Act on the open violation")


def test_a_court_date_with_no_year_follows_the_citation(clerk, desk):
    clerk.open_office(desk, unpermitted(desk, "1/4"))
    clerk.record_step("Record a citation")
    clerk.press("Cancel")
    assert clerk.dialogs() == []
    clerk.record_step("Record a citation")
    clerk.fill({"Date": "2/1", "Court date": "3/1"})
    assert clerk.field("Court date").value() == d("3/1")


def cite_both(desk, case_id):
    for number, (on, party) in enumerate([("6/2", OWNER), ("6/3", CONTRACTOR)], 1):
        record(
            desk, case_id, ev.Citation(on=d(on), to=party, number=f"C-{number}"), because="A test"
        )


def test_with_two_defendants_the_clerk_chooses_the_citation(clerk, desk, two_parties):
    cite_both(desk, two_parties)
    judgment = ev.Judgment(on=d("6/8"), defendant=OWNER, forfeiture=D(500))
    record(desk, two_parties, judgment, because="A test")
    clerk.open_office(desk, two_parties)
    clerk.record_step("Record a dismissal")
    assert clerk.field("Defendant").text() == CONTRACTOR
    clerk.fill({"Date": "6/7"})
    assert clerk.field("Defendant").text() == ""
    contractors, owners = (x for x in clerk.text().splitlines() if x.startswith("Citation (Jun"))
    clerk.fill({owners: True})
    clerk.sees("Judgment (Jun 8, 2027) · Olive Owner has decided Citation (Jun 2, 2027)")
    clerk.submit({owners: False, contractors: True})
    record(desk, two_parties, ev.ReferredToAttorney(on=d("6/9")), because="A test")
    assert_in_order(
        printed(desk, two_parties, "referral"),
        "Citation dismissed as to Carl Contractor (C-2).",
        "Judgment against Olive Owner (C-1), $500.00.",
    )


def test_a_day_on_which_a_full_visit_saw_no_violation_is_pointed_out(desk, two_parties):
    record(desk, two_parties, ev.VillageInspection(on=d("6/3"), site_seen="all"), because="A test")
    sheet = forfeiture_sheets(desk, cases.get(desk, two_parties), d("6/4"))[0]
    doubted = "Presumed; not marked as seen on that day's visit"
    assert [row[1] for row in sheet.rows] == ["Presumed", "Presumed", doubted, "Presumed"]


def test_a_stop_work_order_is_violated_only_while_it_is_in_force(clerk, desk, two_parties):
    broken = ev.Violation(on=d("6/3"), provision="250-13A", responsible=CONTRACTOR)
    said = timeline.preview(desk, cases.get(desk, two_parties), broken).warnings
    assert "counts Jun 3, 2027, when no stop-work order was in force" in " ".join(said)
    record(desk, two_parties, ev.StopWorkPosted(on=d("6/2")), broken, because="A test")
    clerk.open_office(desk, two_parties)
    assert "when no stop-work order" not in clerk.text()
    record(desk, two_parties, ev.StopWorkRetracted(on=d("6/7")), because="A test")
    said = cautions.doubtful_days(cases.get(desk, two_parties), desk.today)
    assert "counts Jun 10, 2027" in " ".join(said)


@pytest.mark.parametrize(
    ("first", "last", "doubted"),
    [("5/10", None, None), ("5/14", "5/14", None), ("5/15", "5/20", "May 15")],
)
def test_work_without_a_permit_is_doubted_on_days_that_had_one(desk, first, last, doubted):
    case_id = issue(desk)  # on May 14
    work = ev.Violation(
        on=d(first), through=last and d(last), provision="250-9A", responsible=OWNER
    )
    said = " ".join(timeline.preview(desk, cases.get(desk, case_id), work).warnings)
    assert ("a permit was in force" in said) == bool(doubted)
    assert not doubted or f"counts {doubted}, 2027" in said


def test_a_bill_to_someone_who_is_not_liable_is_pointed_out(desk, two_parties):
    bill = ev.BillSent(on=d("6/9"), pay_by=d("7/9"), to=OWNER, also_to=(CONTRACTOR, "Sam Surveyor"))
    said = timeline.preview(desk, cases.get(desk, two_parties), bill).warnings
    assert [x.partition(" is not the permittee")[0] for x in said if "permittee or" in x] == [
        "Sam Surveyor"
    ]


@pytest.mark.parametrize(
    ("purpose", "section"),
    [("prosecution", "250-13F"), ("injunction", "250-13G"), ("cease_and_desist", "250-13C, G")],
)
def test_a_referral_cites_the_section_for_what_it_seeks(desk, two_parties, purpose, section):
    record(desk, two_parties, ev.ReferredToAttorney(on=d("6/9"), purpose=purpose), because="A test")
    assert f"{section} of the village code. The village asks" in printed(
        desk, two_parties, "referral"
    )


def test_an_evidence_sheet_says_that_a_cited_violation_was_corrected(desk, two_parties):
    cite_both(desk, two_parties)
    case = cases.get(desk, two_parties)
    entry = case.entries[0]
    timeline.correct(desk, case, entry.id, replace(entry.event, on=d("6/2")), "A slip", "A test")
    sheets = forfeiture_sheets(desk, cases.get(desk, two_parties), desk.today)
    corrected = [any("was edited" in note for note in each.notes) for each in sheets]
    assert sorted(corrected) == [False, True]


def test_a_reversal_says_that_it_lifts_the_notice_for_the_other_party(clerk, desk, two_parties):
    notice = ev.NoticeOfViolation(on=d("6/2"), to=OWNER, also_to=(CONTRACTOR,), served="handed")
    appeal = ev.AppealFiled(on=d("6/3"), appellant=CONTRACTOR, against=notice.kind)
    record(desk, two_parties, notice, appeal)
    clerk.open_office(desk, two_parties)
    clerk.record_step(ev.AppealDecided.action)
    warning = f"This lifts it for {OWNER} too, though only {CONTRACTOR} appealed."
    assert warning not in clerk.text()
    clerk.fill({"Decision": "Reversed"})
    clerk.sees(warning)


def test_a_referral_on_a_permitted_site_asks_what_is_sought(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    clerk.record_step(ev.ReferredToAttorney.action)
    assert clerk.field("To seek").currentText() == "Choose one"
    clerk.submit({"To seek": "Prosecution"})
    assert cases.get(desk, case_id).entries[-1].event.purpose == "prosecution"


def test_the_board_can_clear_one_party_and_let_the_order_stand(desk, two_parties):
    record(
        desk,
        two_parties,
        ev.StopWorkPosted(on=d("6/2"), to=OWNER, also_to=(CONTRACTOR,), served="posted"),
        ev.AppealFiled(on=d("6/3"), against=ev.StopWorkPosted.kind, appellant=CONTRACTOR),
        ev.AppealDecided(on=d("6/9"), outcome="modified", sets_aside=True, cleared=CONTRACTOR),
        because="A test",
    )
    state = cases.get(desk, two_parties).assessment.result.enforcement(desk.today)
    assert state.stop_work
    assert {x.violation.responsible for x in state.violations.values() if x.counts} == {OWNER}
    assert_in_order(
        draft(desk, two_parties, "appeal_decision").text,
        f"no violation by {CONTRACTOR}. What was appealed remains in force.",
        "Work must remain stopped",
    )
