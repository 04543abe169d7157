"""Cedar County, which enforces in its own way."""

from datetime import datetime, time
from decimal import Decimal

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.cases.timeline import Irregular
from erosiondesk.office.lots import lots
from tests.gui.municipalities.setting_up import (
    DEADLINE,
    GATE,
    assert_no_trace,
    due_of,
    period,
    said,
    step,
)
from tests.gui.settings.rules_tab import (
    add_exception,
    add_fact,
    add_rule,
    add_step,
    amend_rule,
    set_up,
)
from tests.letters import draft, printed
from tests.offices import d, issue, record

FOURTH = "Sediment is reaching a stream"


def set_up_cedar_county(clerk, folder):
    place = {"Name": "Cedar County", "State": "Colorado", "Time zone": "Mountain"}
    answers = {
        "Is a permit needed": {"Area disturbed": "1 acre"},
        "How long does the office": period(30, "Calendar"),
        "How long is a permit": period(1, "Years"),
        "Must they inspect the site": period(1, "Months"),
        "How long after its notice": period(5, "Calendar"),
    }
    desk = set_up(clerk, folder, place | {"What letters call it": "Article 9"}, answers, "§ 9.30")
    severity = {"It is about": "Violation", "Choices": "Minor\nMajor"}
    add_fact(
        clerk,
        "Severity",
        "One of",
        also=severity | {"The entry cannot be recorded without it": True},
    )
    cure = {
        "Starts with": "Notice of violation",
        "Is met by": "Compliance",
        "Owed by": "Responsible",
    }
    add_rule(clerk, DEADLINE, cure | period(48, "Hours") | said("Cure the violation"))
    add_exception(
        clerk, "Cure the violation", period(24, "Hours"), [("Violation: Severity", "is", "Major")]
    )
    add_step(clerk, "Emergency entry")
    for search in ("may do the work only after a notice", "does the work only under a stop-work"):
        amend_rule(clerk, search, {}, when=[("“Emergency entry” is on", "No")])
    amend_rule(clerk, "ways serving mailed", {"This rule is in force": False})
    add_rule(
        clerk,
        "A way of serving a notice",
        {"What it says": "Served by the sheriff", "Citation": "§ 9.31"},
    )
    add_rule(
        clerk, "A ground for a stop-work order", {"What it says": FOURTH, "Citation": "§ 9.32"}
    )
    revoke = {"Starts with": "Stop-work order", "Is met by": "Permit revoked"} | period(
        5, "Calendar"
    )
    revoke |= {"Is called off by": "Compliance", "Is called off by 2": "Stop-work order retracted"}
    add_rule(clerk, DEADLINE, revoke | said("Revoke the permit"))
    building = {
        "Before": "Cleared for a building permit",
        "What it says": "So says § 9.40.",
        "Citation": "§ 9.40",
    }
    add_rule(clerk, GATE, building, requires=[("Some part of its subdivision", "No")])
    return desk


def check_cedar_countys_notices(clerk, desk):
    for severity, last in (
        ("Minor", datetime(2027, 6, 9, 10)),
        ("Major", datetime(2027, 6, 8, 10)),
    ):
        clerk.window.open_case(case_id := issue(desk))
        clerk.record_step("Record a violation")
        clerk.fill({"First day": "6/7/27", "Provision": "Plan not followed"})
        clerk.press("Record")
        clerk.sees("“Severity” is required.")
        clerk.submit({"Severity": severity})
        record(
            desk, case_id, ev.NoticeOfViolation(on=d("6/7"), at=time(10), remedy="Fix the fence.")
        )
        assert due_of(desk, case_id, "Cure the violation") == [last]
    notice = draft(desk, case_id, "notice_of_violation")
    assert "no later than June 8, 2027 at 10:00 AM" in notice.text
    assert notice.delivery != "mailed"
    clerk.record_step("Post a stop-work order")
    served = clerk.field("Served")
    ways = [served.itemText(n) for n in range(served.count())]
    assert {"Sent by certified mail", "Mailed"}.intersection(ways) == {"Sent by certified mail"}
    clerk.submit({"Date": "6/9/27", "Ground": FOURTH, "Served": "Served by the sheriff"})
    assert f"Reason: {FOURTH}." in printed(desk, case_id, "stop_work_letter")
    assert "as follows: Served by the sheriff." in printed(desk, case_id, "affidavit")
    assert due_of(desk, case_id, "Revoke the permit") == [d("6/14")]
    assert "own_2" in cases.get(desk, case_id).assessment.overdue(desk.now)
    record(desk, case_id, ev.Compliance(on=d("6/11")))
    assert "own_2" not in cases.get(desk, case_id).assessment.overdue(desk.now)


def check_cedar_countys_sites(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.WorkStarted(on=d("5/31")), ev.SelfInspection(on=d("6/28")))
    assert due_of(desk, case_id, "Regular inspection") == [d("6/30"), d("7/28")]
    work = ev.VillageWork(on=d("7/2"), amount=Decimal(900))
    with pytest.raises(Irregular, match="No notice of intent"):
        record(desk, case_id, work)
    record(desk, case_id, step(desk, "own_emergency_entry", "7/2"), work)
    first, second = (issue(desk, address=f"{n} Pine Ct") for n in (1, 2))
    for number, lot in enumerate((first, second), 1):
        lots.attach(desk, cases.get(desk, lot), cases.get(desk, case_id), str(number))
    record(desk, first, ev.Violation(on=d("8/2"), provision="Plan"))
    number = cases.get(desk, first).details.number
    with pytest.raises(Irregular, match=f"Out of compliance: {number}.* all of its subdivision"):
        record(desk, second, ev.BuildingPermitCleared(on=d("8/3")))
    record(desk, first, ev.Compliance(on=d("8/4")))
    record(desk, second, ev.BuildingPermitCleared(on=d("8/5")))


def test_a_county_with_its_own_enforcement(clerk, tmp_path):
    desk = set_up_cedar_county(clerk, tmp_path)
    assert str(desk.rules.zone) == "America/Denver"
    check_cedar_countys_notices(clerk, desk)
    check_cedar_countys_sites(desk)
    assert_no_trace(desk, "[Vv]illage", "Wis")
