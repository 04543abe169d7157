"""Letters that go out long after their events."""

from decimal import Decimal
from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.explain import ladder
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.letters import checks, drafts, outbox, outdated
from erosiondesk.office.money import corrections, payments, receipts, releases, sureties
from erosiondesk.reports.board.summary import summary
from erosiondesk.reports.case_file import bundle
from erosiondesk.reports.case_file.withholding import Choices
from erosiondesk.reports.letters import printing
from tests.letters import addressed, assert_in_order, draft, printed, send, text_of, warnings
from tests.money import adopt, pay, pay_toward_work, post, take
from tests.offices import apply, d, issue, noon, record, set_figures, unpermitted, work


def test_a_letter_that_events_have_overtaken_is_a_warning(desk):
    assert "overtaken" not in warnings(desk, apply(desk), "acknowledgement")
    assert "overtaken" in warnings(desk, issue(desk), "acknowledgement")


def test_a_check_that_was_made_good_is_not_demanded_again_for_a_later_debt(desk):
    adopt(desk)
    case_id = take(desk)
    receipt = pay(desk, case_id, 450)
    corrections.bounce(desk, cases.get(desk, case_id), receipt, on=d("5/10"), reason="")
    assert "returned_check" in [each.kind.id for each in outbox.waiting(desk)]
    pay(desk, case_id, 480, "5/12", method="cash")
    work(desk, case_id, "6/1", 100)
    assert "returned_check" not in [each.kind.id for each in outbox.waiting(desk)]


def test_a_notice_of_intent_leaves_the_outbox_once_the_work_is_done(desk):
    case_id = unpermitted(desk, "6/1")
    order = ev.StopWorkPosted(on=d("6/2"), served="posted")
    record(desk, case_id, order, ev.NoticeOfIntent(on=d("6/3"), served="mailed"))
    assert "on record as served on Jun 3, 2027" in warnings(desk, case_id, "notice_of_intent")
    work(desk, case_id, "6/4", 100)
    assert "notice_of_intent" not in [each.kind.id for each in outbox.waiting(desk)]


def test_a_step_before_the_notices_own_date_to_comply_is_a_warning(desk):
    record(desk, case_id := issue(desk), ev.NoticeOfViolation(on=d("6/1"), comply_by=d("6/9")))
    case = cases.get(desk, case_id)
    early, late = (timeline.preview(desk, case, ev.Revoked(on=d(x))) for x in ("6/9", "6/10"))
    assert ["gives them through Wed, Jun 9" in " ".join(x.warnings) for x in (early, late)] == [
        True,
        False,
    ]


def test_an_application_completed_later_keeps_its_day_of_receipt(desk):
    adopt(desk)
    record(desk, case_id := take(desk, "6/1"), ev.ApplicationComplete(on=d("6/4")))
    assert "on June 1, 2027. The last of what it needed came on June 4, 2027." in printed(
        desk, case_id, "acknowledgement"
    )


def test_a_release_speaks_only_of_its_own_surety_and_names_its_replacement(desk):
    old = post(desk, case_id := issue(desk), 8000)
    new = sureties.Surety(type="bond", depositor="Ann Able")
    releases.substitute(
        desk, cases.get(desk, case_id), old, new, sureties.SuretyTerm(), on=d("6/1")
    )
    text = printed(desk, case_id, "surety_release")
    assert_in_order(text, "bond takes its place", "$0.00 of it is still held")


def test_the_boards_report_does_not_state_a_violation_that_was_set_aside(desk):
    record(
        desk,
        unpermitted(desk, "6/1"),
        ev.StopWorkPosted(on=d("6/2"), served="posted"),
        ev.AppealFiled(on=d("6/3"), against="stop_work_posted"),
        ev.AppealDecided(on=d("6/8"), outcome="reversed", sets_aside=True),
    )
    [line] = summary(desk, d("6/1"), d("6/10")).sections[-1].lines
    assert ("found no violation" in line, "Olive Owner" in line) == (True, False)


def test_a_notice_of_intent_dated_before_its_entry_is_checked_like_any_other(desk):
    case_id = unpermitted(desk, "2/1")
    record(desk, case_id, ev.StopWorkPosted(on=d("2/1")), ev.NoticeOfIntent(on=d("2/5")))
    early = drafts.redrafted(draft(desk, case_id, "notice_of_intent"), d("2/3"))
    assert not any("overtaken" in each.text for each in checks.objections(early))


def stopped_with_two_parties(desk):
    case_id = unpermitted(desk, "6/1")
    second = ev.Violation(on=d("6/1"), provision="§ 250-8", responsible="Dig Co")
    order = ev.StopWorkPosted(on=d("6/2"), served="posted", ground="no_permit")
    appeal = ev.AppealFiled(on=d("6/3"), against="stop_work_posted", appellant="Dig Co")
    record(desk, case_id, second, order, appeal)
    return case_id


def test_the_board_can_clear_one_party_and_not_the_other(desk):
    case_id = stopped_with_two_parties(desk)
    decision = ev.AppealDecided(on=d("6/8"), outcome="reversed", sets_aside=True, reasons="None")
    case = cases.get(desk, case_id)
    assert "This clears Olive Owner and Dig Co." in " ".join(
        timeline.preview(desk, case, decision).warnings
    )
    record(
        desk,
        case_id,
        replace(decision, cleared="Dig Co"),
        ev.ReferredToAttorney(on=d("6/9")),
        because="A test",
    )
    state = cases.get(desk, case_id).assessment.result.enforcement(d("6/10"))
    assert [each.violation.responsible for each in state.counting] == ["Olive Owner"]
    assert_in_order(
        printed(desk, case_id, "referral"),
        "The appeals board lifted it on June 8, 2027.",
        "Appeal filed, by Dig Co, against the stop-work order.",
        "Appeal decided, reversed. The board found that there was no violation by Dig Co.",
    )


def test_an_order_that_the_board_modified_says_so(desk):
    case_id = stopped_with_two_parties(desk)
    changes = {"reasons": "Half is stable", "conditions": "Work may go on in the north half."}
    record(desk, case_id, ev.AppealDecided(on=d("6/8"), outcome="modified", **changes))
    assert "modified this on Jun 8, 2027" in warnings(desk, case_id, "stop_work")
    assert_in_order(
        printed(desk, case_id, "appeal_decision"),
        "What was appealed remains in force as modified.",
        "June 2, 2027, except as the board has allowed.",
    )


def test_a_case_is_not_resolved_while_its_citation_is_undecided(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Citation(on=d("6/2")), ev.Compliance(on=d("6/3")), because="A test")
    assert ladder.stage(cases.get(desk, case_id).assessment, d("6/10")) == "Citation pending"


def test_work_that_the_board_has_overturned_is_not_billed_without_a_warning(desk):
    case_id = stopped_with_two_parties(desk)
    record(desk, case_id, ev.NoticeOfIntent(on=d("6/3")), because="A test")
    work(desk, case_id, "6/7", 3000)
    record(desk, case_id, ev.AppealDecided(on=d("6/8"), outcome="reversed"))
    bill = ev.BillSent(on=d("6/9"), pay_by=d("6/10"))
    doubt = "overturned what the work of Jun 7, 2027 rested on"
    assert doubt in " ".join(timeline.preview(desk, cases.get(desk, case_id), bill).warnings)
    record(desk, case_id, bill, because="A test")
    assert doubt in warnings(desk, case_id, "bill")
    charge = tax_roll.charge_on(desk, cases.get(desk, case_id), d("11/1"))
    assert doubt in charge.warnings[0]


def test_a_judgment_is_checked_against_its_range_and_outlasts_the_boards_decision(desk):
    case_id = stopped_with_two_parties(desk)
    record(desk, case_id, ev.Citation(on=d("6/4"), to="Olive Owner"), because="A test")
    judgment = ev.Judgment(on=d("6/7"), defendant="Olive Owner", forfeiture=Decimal(4001))

    def said(event):
        return " ".join(timeline.preview(desk, cases.get(desk, case_id), event).warnings)

    for wrong in (judgment, replace(judgment, forfeiture=Decimal(1999))):
        assert "is $2,000 to $4,000" in said(wrong)  # four days at $500 to $1,000
    record(desk, case_id, judgment, because="A test")
    cleared = ev.AppealDecided(on=d("6/8"), outcome="reversed", sets_aside=True)
    assert "Olive Owner stands until the court says otherwise" in said(cleared)


def test_a_demand_for_more_than_the_corrected_cost_is_a_warning(desk):
    case_id = issue(desk)
    surety = post(desk, case_id, 20_000)
    work(desk, case_id, "6/1", 14_000)
    case = cases.get(desk, case_id)
    releases.demand(desk, case, surety, on=d("6/2"), amount=Decimal(14_000), reason="Our work")
    assert "is demanded" not in warnings(desk, case_id, "surety_demand")
    case = cases.get(desk, case_id)
    entry = case.entries[-1]
    timeline.correct(
        desk, case, entry.id, replace(entry.event, amount=Decimal(1400)), "A slip", "A test"
    )
    said = warnings(desk, case_id, "surety_demand")
    assert "$14,000.00 is demanded of the surety, but only $1,400.00 is unpaid" in said
    assert "The work of Jun 1, 2027 is irregular." in said


def test_a_case_file_names_the_steps_whose_irregularity_it_leaves_out(grantsburg):
    case_id = unpermitted(grantsburg, "5/3")
    order, intent = (
        ev.StopWorkPosted(on=d("5/4"), served="posted"),
        ev.NoticeOfIntent(on=d("5/10"), served="mailed"),
    )
    record(grantsburg, case_id, order, intent, ev.Compliance(on=d("5/20")), because="A test")
    work(grantsburg, case_id, "6/1", 500)
    [(_, [pdf])] = bundle.gather(grantsburg, cases.get(grantsburg, case_id), Choices()).files
    assert_in_order(
        text_of(pdf), "irregular under the office's own practice", "Village work (Jun 1"
    )


def test_a_returned_check_that_is_partly_made_good_is_a_warning(desk):
    adopt(desk)
    case_id = take(desk)
    check = pay(desk, case_id, 450)
    corrections.bounce(desk, cases.get(desk, case_id), check, on=d("5/10"))
    assert warnings(desk, case_id, "returned_check") == ""
    case = cases.get(desk, case_id)
    receipt = receipts.Receipt(amount=Decimal(450), on=d("5/12"), payer="Ann Able")
    payments.take(desk, case, receipt, payments.split(Decimal(450), list(payments.debts_of(case))))
    assert "more than the $30.00 that is still unpaid" in warnings(desk, case_id, "returned_check")


def test_an_invoice_to_someone_who_has_a_credit_is_a_warning(desk):
    adopt(desk)
    case_id = take(desk)
    receipt = receipts.Receipt(amount=Decimal(125), on=d("5/5"), payer="Ann Able")
    payments.take(desk, cases.get(desk, case_id), receipt, [])
    assert "Ann Able has a credit of $125.00" in warnings(desk, case_id, "invoice")


def test_the_release_of_one_surety_mentions_the_other(desk):
    case_id = issue(desk)
    first, _ = post(desk, case_id, 1000), post(desk, case_id, 700, on="5/6")
    releases.release(desk, cases.get(desk, case_id), first, on=d("6/1"), amount=Decimal(1000))
    assert "also holds $700.00 in other surety" in printed(desk, case_id, "surety_release")


def test_compliance_entered_late_says_what_it_takes_from_a_judgment(desk):
    case_id = unpermitted(desk, "6/1")
    judgment = ev.Judgment(on=d("6/7"), defendant="Olive Owner", forfeiture=Decimal(2000))
    record(desk, case_id, ev.Citation(on=d("6/4")), judgment, because="A test")
    said = timeline.preview(desk, cases.get(desk, case_id), ev.Compliance(on=d("6/2"))).warnings
    assert "though 2 of its days would no longer count" in " ".join(said)


def test_a_notice_of_intent_needs_its_order_posted(desk):
    case_id = unpermitted(desk, "6/1")
    order = ev.StopWorkPosted(on=d("6/2"), served="mailed")
    record(desk, case_id, order, ev.NoticeOfIntent(on=d("6/9")), because="A test")
    assert "No posting of the stop-work order" in warnings(desk, case_id, "notice_of_intent")
    record(desk, case_id, ev.NoticeServed(on=d("6/4"), notice=order.kind, how="posted"))
    assert "No posting" not in warnings(desk, case_id, "notice_of_intent")


def test_a_stop_work_order_can_go_to_a_party_who_has_no_violation(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.StopWorkPosted(on=d("6/2"), to="Dig Co", ground="no_permit"))
    assert_in_order(
        printed(desk, case_id, "stop_work_letter"), "Dig Co", "Responsible: Olive Owner"
    )


def test_a_long_text_that_was_corrected_is_quoted_where_it_differs(desk):
    set_figures(desk, days_to_appeal=10)
    case_id = unpermitted(desk, "6/1")
    order = ev.StopWorkPosted(on=d("6/8"), served="posted", ground="no_permit", remedy="Apply.")
    record(desk, case_id, order)
    printing.send(
        [addressed(draft(desk, case_id, "stop_work_letter"))],
        lambda pdf: None,
        despite_warnings=True,
    )
    case = cases.get(desk, case_id)
    entry = next(each for each in case.entries if isinstance(each.event, ev.StopWorkPosted))
    earlier = case.with_event(entry.event.order, replace(entry.event, on=d("6/7")))
    said = " ".join(outdated.affected(desk, case, earlier))
    assert_in_order(said, "to do so is June 18, 2027", "to do so is June 17, 2027")


def test_an_extension_under_a_stop_work_order_is_a_warning(desk):
    case_id = issue(desk)
    extended = ev.PermitExtended(on=d("6/3"), days=30)
    record(desk, case_id, ev.StopWorkPosted(on=d("6/2")), extended, because="A test")
    assert "A stop-work order is in force" in warnings(desk, case_id, "extension")


@pytest.mark.parametrize(("expires", "is_over"), [("5/20", True), ("12/1", False)])
def test_paper_says_that_a_surety_has_expired(desk, expires, is_over):
    post(desk, case_id := issue(desk), 5000, expires=expires)
    assert ("has expired" in printed(desk, case_id, "surety_renewal")) == is_over
    assert ("expired May 20" in printed(desk, case_id, "permit")) == is_over


def test_asking_to_renew_a_surety_is_a_warning_once_all_of_its_sites_are_finished(desk):
    first, second = issue(desk), issue(desk)
    post(desk, first, 5000, expires="7/1")
    shared = cases.get(desk, first), 1, cases.get(desk, second)
    sureties.share(desk, *shared, on=d("5/20"), amount=D(2000))
    for case_id, is_warned in (first, False), (second, True):
        record(desk, case_id, ev.FinalStabilization(on=d("6/9")), because="A test")
        assert ("release it" in warnings(desk, first, "surety_renewal")) == is_warned


def test_a_finished_sites_surety_is_renewed_with_no_warning_while_village_work_is_unpaid(desk):
    post(desk, case_id := issue(desk), 5000, expires="7/1")
    work(desk, case_id, "6/2", 3000)
    record(desk, case_id, ev.FinalStabilization(on=d("6/9")), because="A test")
    assert "release it" not in warnings(desk, case_id, "surety_renewal")
    pay_toward_work(desk, case_id, 3000, "6/10")
    assert "release it" in warnings(desk, case_id, "surety_renewal")


def test_a_finished_sites_surety_is_renewed_with_no_warning_while_a_violation_is_open(desk):
    post(desk, case_id := issue(desk), 5000, expires="7/1")
    steps = ev.Violation(on=d("6/2"), provision="Tracking"), ev.FinalStabilization(on=d("6/9"))
    record(desk, case_id, *steps, because="A test")
    assert "release it" not in warnings(desk, case_id, "surety_renewal")


def test_backdating_a_letter_to_its_posting_does_not_record_a_mailing_in_silence(desk):
    order = ev.StopWorkPosted(on=d("6/2"), served="posted", ground="no_permit")
    record(desk, case_id := unpermitted(desk, "6/1"), order)
    backdated = drafts.redrafted(draft(desk, case_id, "stop_work"), d("6/2"))
    for delivery, is_warned in (("mailed", True), ("posted", False)):
        found = checks.objections(replace(backdated, delivery=delivery))
        assert any("served on Jun 2, 2027 (posted" in x.text for x in found) == is_warned


def test_a_retraction_says_when_there_is_no_permit_to_work_under(desk):
    steps = ev.StopWorkPosted(on=d("6/2")), ev.StopWorkRetracted(on=d("6/3"))
    record(desk, unlicensed := unpermitted(desk, "6/1"), *steps, because="A test")
    record(desk, licensed := issue(desk), *steps, because="A test")
    assert "because no permit has been issued" in printed(desk, unlicensed, "retraction")
    assert "may not resume" not in printed(desk, licensed, "retraction")


def test_receiving_an_application_that_lacks_nothing_points_to_marking_it_complete(desk):
    case = cases.get(desk, unpermitted(desk, "6/1"))
    for missing in ("", "the plan"):
        found = timeline.preview(desk, case, ev.ApplicationReceived(on=d("6/2"), missing=missing))
        assert ("starts no review clock" in " ".join(found.warnings)) == (not missing)


def test_a_retraction_does_not_let_work_resume_under_a_courts_order(desk):
    order, retraction = ev.StopWorkPosted(on=d("6/2")), ev.StopWorkRetracted(on=d("6/9"))
    record(
        desk, case_id := issue(desk), order, ev.Injunction(on=d("6/4")), retraction, because="So"
    )
    text = printed(desk, case_id, "retraction")
    assert "not changed by this letter: the court's injunction of June 4, 2027" in text
    assert "Work may resume" not in text


def test_a_party_that_the_board_has_cleared_is_not_suggested_again(desk):
    violation = ev.Violation(on=d("6/1"), provision="Tracking", responsible="Dig Co")
    record(desk, case_id := issue(desk), violation, ev.NoticeOfViolation(on=d("6/2")))
    assert cases.get(desk, case_id).responsible == "Dig Co"
    appeal = ev.AppealFiled(on=d("6/3"), against="notice_of_violation")
    decision = ev.AppealDecided(on=d("6/9"), outcome="reversed", sets_aside=True)
    record(desk, case_id, appeal, decision, because="A test")
    assert cases.get(desk, case_id).responsible == "Ann Able"
    record(
        desk,
        case_id,
        ev.NoticeOfIntent(on=d("6/9"), to="Dig Co", also_to=("Ann Able",)),
        because="So",
    )
    assert cases.get(desk, case_id).to_bill(desk.today) == ["Ann Able"]


def test_an_order_that_lists_a_violation_that_was_set_aside_says_so(desk):
    violation = ev.Violation(on=d("6/1"), provision="Tracking", responsible="Dig Co")
    steps = violation, ev.NoticeOfViolation(on=d("6/2")), ev.StopWorkPosted(on=d("6/2"))
    appeal = ev.AppealFiled(on=d("6/3"), against="notice_of_violation")
    decision = ev.AppealDecided(on=d("6/9"), outcome="reversed", sets_aside=True)
    record(desk, case_id := issue(desk), *steps, appeal, decision, because="A test")
    text = printed(desk, case_id, "stop_work")
    assert "On June 9, 2027 the appeals board found no such violation" in text


def test_a_permit_under_a_courts_order_is_a_warning(desk):
    record(desk, case_id := issue(desk), ev.CeaseAndDesist(on=d("6/4")), because="A test")
    for kind in ("permit", "expiry_reminder"):
        assert "A court's order is in force" in warnings(desk, case_id, kind)
    extension = ev.PermitExtended(on=d("6/9"), days=30)
    found = timeline.preview(desk, cases.get(desk, case_id), extension)
    assert "A permit does not lift it." in " ".join(found.warnings)


@pytest.mark.parametrize(("to", "is_warned"), [("Dig Co", True), ("Ann Able", False)])
def test_revoking_points_out_that_only_someone_else_had_the_notice(desk, to, is_warned):
    record(desk, case_id := issue(desk), ev.NoticeOfViolation(on=d("6/1"), to=to))
    found = timeline.preview(desk, cases.get(desk, case_id), ev.Revoked(on=d("6/9")))
    assert ("addressed to the permittee, Ann Able" in " ".join(found.warnings)) == is_warned


def test_revoking_points_out_that_the_permittee_was_told_later_than_the_contractor(desk):
    steps = (
        ev.NoticeOfViolation(on=d("6/1"), to="Dig Co"),
        ev.StopWorkPosted(on=d("6/9"), to="Ann Able"),
    )
    record(desk, case_id := issue(desk), *steps, because="A test")
    found = timeline.preview(desk, cases.get(desk, case_id), ev.Revoked(on=d("6/9")))
    assert "Ann Able, whose own is of Wed, Jun 9, 2027" in " ".join(found.warnings)


def test_an_acknowledgement_does_not_promise_a_date_that_has_passed(desk):
    assert "already passed: Jun 1" in warnings(desk, apply(desk, "5/3"), "acknowledgement")
    assert "already passed" not in warnings(desk, apply(desk, "6/9"), "acknowledgement")


def test_a_referral_says_which_of_two_appeals_was_decided(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.AppealFiled(on=d("6/2"), appellant="Bob"), because="A test")
    first = cases.get(desk, case_id).next_order - 1
    decision = ev.AppealDecided(on=d("6/8"), outcome="modified", concerns=(first,))
    steps = (
        ev.AppealFiled(on=d("6/3"), appellant="Al"),
        decision,
        ev.ReferredToAttorney(on=d("6/9")),
    )
    record(desk, case_id, *steps, because="A test")
    assert "It decided the appeal of June 2, 2027 by Bob." in printed(desk, case_id, "referral")


def test_a_permit_names_the_resubmitted_plan_and_not_the_one_that_was_disapproved(desk):
    case_id = apply(desk)
    record(
        desk,
        case_id,
        ev.InformationRequested(on=d("5/5"), needed="A basin"),
        ev.InformationReceived(on=d("5/10")),
        ev.Disapproved(on=d("5/12"), reasons="No basin."),
        ev.ApplicationComplete(on=d("5/20")),
        ev.Approved(on=d("5/24")),
        ev.PermitIssued(on=d("5/25")),
    )
    assert "as received May 20, 2027" in draft(desk, case_id, "permit").fields["plan"]


def test_a_bill_is_not_pressed_in_silence_while_its_appeal_is_open_or_not_carried_out(desk):
    case_id = unpermitted(desk, "4/1")
    record(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("4/2"), served="posted"),
        ev.NoticeOfIntent(on=d("4/5"), served="mailed", work="Fence"),
        ev.VillageWork(on=d("4/12"), amount=D(900)),
        ev.BillSent(on=d("4/13"), pay_by=d("5/13"), to="Olive Owner", served="mailed"),
        ev.AppealFiled(on=d("4/20"), against="bill_sent"),
        ev.HearingSet(on=d("4/21"), hearing_on=d("5/3")),
        ev.HearingSet(on=d("4/28"), hearing_on=d("5/17")),
        because="Test",
    )
    assert (
        "the hearing that was set for May 3, 2027." in draft(desk, case_id, "hearing_notice").text
    )
    assert "has not been decided" in warnings(desk, case_id, "tax_roll_warning")
    decision = ev.AppealDecided(on=d("5/17"), outcome="modified", conditions="It is cut to $400")
    record(desk, case_id, decision)
    assert "carried out. It is cut to $400." in warnings(desk, case_id, "tax_roll_warning")
    record(desk, case_id, ev.DecisionCarriedOut(on=d("5/18")))
    assert "carried out" not in warnings(desk, case_id, "tax_roll_warning")


def test_an_address_that_is_typed_for_a_suretys_issuer_is_offered_again(desk):
    post(desk, case_id := issue(desk), 5000, issuer="Sample Bank")
    releases.demand(desk, cases.get(desk, case_id), 1, on=d("6/1"), amount=D(100), reason="Work")
    assert draft(desk, case_id, "surety_demand").recipients[0].address == ""
    send(desk, case_id, "surety_demand")
    assert draft(desk, case_id, "surety_demand").recipients[0].address == "1 Test Rd"


def test_a_revocation_that_is_reversed_after_the_term_gives_no_time_back(desk):
    case_id = issue(desk)  # It expires on November 10.
    desk.clock = noon("11/18")
    record(
        desk,
        case_id,
        ev.Revoked(on=d("9/16")),
        ev.AppealFiled(on=d("9/23"), against=ev.Revoked.kind, appellant="Ann Able"),
        ev.AppealDecided(on=d("11/18"), outcome="reversed"),
        because="A test",
    )
    assert "last day was November 10, 2027, and" in draft(desk, case_id, "appeal_decision").text
    short = ev.PermitExtended(on=desk.today, days=5)
    said = timeline.preview(desk, cases.get(desk, case_id), short).warnings
    assert "The permit would still have expired, after Mon, Nov 15, 2027." in said


def test_a_notice_of_intent_says_what_surety_may_pay_for_the_work(desk):
    post(desk, case_id := issue(desk), 5000)
    record(desk, case_id, ev.NoticeOfIntent(on=d("6/9")), because="A test")
    assert "holds $5,000.00 in surety" in draft(desk, case_id, "notice_of_intent").text
