"""What the permit, the notices and the bill say, and in what order."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.explain.ladder import ladder
from erosiondesk.law.packs.amendments import amended
from erosiondesk.office.cases import cases
from erosiondesk.office.config import configure
from erosiondesk.office.core.officials import Official
from erosiondesk.office.core.records import Party
from erosiondesk.office.core.settings import Letterhead
from erosiondesk.office.letters import drafts
from erosiondesk.office.letters.available import letters_for
from erosiondesk.reports.letters.printing import pdf_of
from tests.letters import assert_in_order, draft, pages_of, printed, text_of
from tests.offices import apply, d, issue, record, set_figures, unpermitted


@pytest.fixture(autouse=True)
def hall_and_staff(desk):
    staff = (
        Official(name="Pat Clerk", id=1),
        Official(name="Ivy Spect", position="inspector", certification="UDC-77", id=2),
    )
    head = Letterhead(address="1 Hall St", phone="555-0100")
    configure.save(desk, replace(desk.settings, letterhead=head, officials=staff))
    set_figures(desk, days_to_appeal=30)


def amend(desk, table, old, **changes):
    pack = amended(desk.rules.pack, table, old, replace(old, **changes), None)
    configure.save(desk, replace(desk.settings, pack=pack))


def test_a_notice_states_everything_in_order_and_only_its_recipients_violations(desk):
    case_id = unpermitted(desk, "6/1")
    record(
        desk,
        case_id,
        ev.Violation(
            on=d("6/2"), provision="250-9E(5)", responsible="Dirt Co.", evidence="Fence down."
        ),
        ev.NoticeOfViolation(
            on=d("6/10"),
            to="Olive Owner",
            also_to=("Dirt Co.",),
            served="mailed",
            comply_by=d("6/20"),
            remedy="Repair it.",
        ),
        because="Test",
    )
    case = cases.get(desk, case_id)
    texts = {
        each.to: text_of(pdf_of(drafts.draft(desk, case, *each)))
        for each in letters_for(desk, case)
        if each.kind.id == "notice_of_violation"
    }
    assert_in_order(
        texts["Dirt Co."],
        "June 10, 2027 Dirt Co.",
        "9 Oak St",
        "(§ 250-9E(5)), from June 2, 2027. Fence down.",
        "no later than June 20, 2027: Repair it.",
        "If you do not comply",
        "shall be subject to a forfeiture of $500 to $1,000",
        "plus the costs of prosecution (§ 250-13F)",
        "does not excuse the days on which it existed",
        "appeal to the Board of Appeals (§ 250-14)",
        "1 Hall St",
        "July 10, 2027",
        "Ivy Spect Building Inspector Certification no. UDC-77",
    )
    assert "June 1, 2027" not in texts["Dirt Co."]
    assert "Fence down" not in texts["Olive Owner"]


def test_a_placard_with_many_violations_is_one_page_and_keeps_the_controls_up(desk):
    case_id = unpermitted(desk, "6/1")
    seen = (ev.Violation(on=d("6/2"), provision=x.id) for x in desk.rules.pack.provision[1:7])
    record(
        desk, case_id, *seen, ev.StopWorkPosted(on=d("6/10"), remedy="Fence it."), because="Test"
    )
    [page] = pages_of(pdf_of(draft(desk, case_id, "stop_work")))
    assert_in_order(
        page,
        "STOP WORK",
        "Olive Owner",
        "except the corrections below and the upkeep",
        "Fence it.",
        "$500 to $1,000",
        "July 10, 2027",
    )


def test_the_permit_names_its_parties_and_plan_and_numbers_every_duty(desk):
    case_id = apply(desk, parties={"applicant": Party("Ann Able"), "owner": Party("Olive Owner")})
    issued = ev.PermitIssued(on=d("5/14"), plan_title="Sheets C1 to C3", plan_dated=d("5/1"))
    record(desk, case_id, ev.Approved(on=d("5/12")), issued)
    assert_in_order(
        printed(desk, case_id, "permit"),
        "Permittee Ann Able Owner Olive Owner",
        "“Sheets C1 to C3”, dated May 1, 2027",
        "Term May 14, 2027 through November 10, 2027 Fee",
        "Surety",
        "1. Notify the village within 48 hours",
        "2. Notify the village within 14 days",
        *(f"(§ 250-9E({n}))" for n in range(2, 7)),
        "within 24 hours after each rain of 0.5 inch",
        "(§ 250-9E(7))",
        "(§ 250-9E(8))",
        "(§ 250-9H)",
        "For the village:",
        "Received by the permittee:",
    )


def test_an_amended_figure_changes_every_text_that_quotes_it(desk):
    clock = next(each for each in desk.rules.pack.clock if each.id == "start_notice")
    amend(desk, "clock", clock, period=replace(clock.period, count=24))
    amend(desk, "forfeiture", desk.rules.pack.forfeiture[0], min=D(200), max=D(300))
    assert "within 24 hours of starting" in printed(desk, issue(desk), "permit")
    assessment = cases.get(desk, unpermitted(desk, "6/1")).assessment
    assert "$200 to $300" in " ".join(rung.rule.summary for rung in ladder(assessment, desk.now))


def test_a_request_for_information_cites_the_subsection_that_allows_it(desk):
    case_id = apply(desk)
    record(desk, case_id, ev.InformationRequested(on=d("5/5"), needed="The soils."))
    assert "request under § 250-9C(4)" in printed(desk, case_id, "information_request")


def test_the_bill_says_how_to_pay_and_appeal_and_what_follows(desk):
    case_id = unpermitted(desk, "6/1")
    work = ev.VillageWork(on=d("6/8"), amount=D(1000))
    record(
        desk,
        case_id,
        work,
        ev.BillSent(on=d("6/10"), served="mailed", pay_by=d("7/12")),
        because="Test",
    )
    assert_in_order(
        printed(desk, case_id, "bill"),
        "you owe $1,000.00. Please pay by July 12, 2027",
        "payable to the Village of Testing",
        "1 Hall St",
        "§ 66.0627",
        "You may appeal",
        "Pat Clerk Village Clerk",
        "Village work",
    )
