"""What keeps a letter from being sent, and what only draws a warning."""

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.letters import checks, drafts, sent
from erosiondesk.office.letters.objection import Fix
from erosiondesk.problems import Refused
from erosiondesk.reports.letters import printing
from tests.letters import addressed, draft, mail
from tests.offices import apply, d, issue, noon, record, set_figures, unpermitted


def notice(desk, case_id, **changes):
    values = {"on": d("6/9"), "comply_by": d("6/20"), "remedy": "Fence it."} | changes
    record(desk, case_id, ev.NoticeOfViolation(**values), because="Test")
    return addressed(draft(desk, case_id, "notice_of_violation"))


@pytest.fixture(autouse=True)
def thirty_days_to_appeal(desk):
    set_figures(desk, days_to_appeal=30)


def test_a_notice_that_names_no_violation_cannot_be_sent(desk):
    case_id = issue(desk)
    letter = notice(desk, case_id)
    assert [(x.fix, x.is_warning) for x in checks.objections(letter)] == [
        (Fix.RECORD_VIOLATION, False)
    ]
    with pytest.raises(Refused, match="violation"):
        mail(letter)
    assert sent.of_case(desk, case_id) == []


@pytest.mark.parametrize("blank", [{"remedy": ""}, {"comply_by": None}])
def test_a_missing_fact_leads_to_its_entry(desk, blank):
    letter = notice(desk, unpermitted(desk, "6/1"), **blank)
    [objection] = checks.objections(letter)
    assert (objection.fix, objection.event) == (Fix.CORRECT_EVENT, letter.context.about)
    assert not objection.is_warning


def test_a_notice_of_intent_must_describe_the_work(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.StopWorkPosted(on=d("6/2")), ev.NoticeOfIntent(on=d("6/10")))
    with pytest.raises(Refused, match="It does not state"):
        mail(draft(desk, case_id, "notice_of_intent"))


def test_only_mail_needs_an_address(desk):
    record(desk, case_id := apply(desk), ev.Approved(on=d("5/12")))
    letter = draft(desk, case_id, "approval")
    assert [x.text for x in checks.objections(letter)] == [
        "There is no mailing address for Ann Able."
    ]
    assert checks.objections(replace(letter, delivery="handed")) == []


def test_a_date_that_has_passed_must_be_confirmed(desk):
    case_id = unpermitted(desk, "6/1")
    letter = notice(desk, case_id, on=d("6/2"), comply_by=d("6/9"))
    with pytest.raises(Refused, match="already passed: Jun 9, 2027"):
        printing.send([letter], len)
    assert checks.objections(drafts.redrafted(letter, d("6/9"))) == []
    printing.send([letter], len, despite_warnings=True)
    assert len(sent.of_case(desk, case_id)) == 1


def test_staff_notes_stay_in_and_a_complainants_name_draws_a_warning(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Complaint(on=d("6/1"), complainant="Nettie Nosey"))
    letter = notice(desk, case_id, remarks="Nosey is watching.", message="Call us first.")
    assert ("Nosey" in letter.text, "Call us first." in letter.text) == (False, True)
    assert checks.objections(letter) == []
    [warning] = checks.objections(notice(desk, case_id, message="Mrs. NOSEY saw it."))
    assert warning.is_warning
    assert "someone who complained" in warning.text


def test_editing_out_the_appeal_rights_draws_a_warning(desk):
    letter = notice(desk, unpermitted(desk, "6/1"))
    [warning] = checks.objections(replace(letter, text=letter.text.partition("You may appeal")[0]))
    assert warning.is_warning
    assert "your edit changed that" in warning.text


def test_an_edited_letter_takes_in_what_is_supplied_later(desk):
    case_id = issue(desk)
    letter = notice(desk, case_id)
    letter = replace(letter, text=f"{letter.text}\n\nCall me.")
    provision = desk.rules.pack.provision[1].id
    record(
        desk, case_id, ev.Violation(on=d("6/8"), provision=provision, evidence="Mud in the road.")
    )
    letter = drafts.redrafted(letter, desk.today)
    assert letter.context.case.version == cases.get(desk, case_id).version
    assert ("Mud in the road." in letter.text, "Call me." in letter.text) == (True, True)
    assert checks.objections(letter) == []


def test_an_edited_letter_takes_a_corrected_figure_and_leaves_like_numbers_alone(desk):
    case_id = issue(desk)
    desk.clock = noon("8/30")
    record(desk, case_id, ev.PermitExtended(on=d("8/30"), days=30))
    case = cases.get(desk, case_id)
    entry = case.entries[-1]
    letter = draft(desk, case_id, "extension")
    letter = replace(letter, text=f"{letter.text}\n\nCall extension 130.")
    timeline.correct(desk, case, entry.id, replace(entry.event, days=60), reason="Typo")
    letter = drafts.redrafted(letter, desk.today)
    assert "60 days" in letter.text
    assert "August 30, 2027" in letter.text
    assert letter.text == f"{letter.merged}\n\nCall extension 130."
