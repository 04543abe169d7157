"""Importing old violations."""

from erosiondesk.law import events as ev
from erosiondesk.law.explain.ladder import stage
from erosiondesk.office.cases import cases, timeline
from tests.offices import d, due, dump, record


def exposure(desk, number):
    return cases.by_number(desk, number).assessment.result.forfeitures(desk.today).exposure()


def test_an_old_violation_counts_nothing_until_it_is_confirmed(desk, import_csv):
    assert len(import_csv("violations").added) == 3
    case = cases.by_number(desk, "V-OLD-70")
    assert (exposure(desk, "V-OLD-70").days, due(desk)) == (0, {})
    assert stage(case.assessment, desk.today) == "To confirm"
    assert "category_code: Mud" in case.events[0].remarks
    record(desk, case.id, ev.ViolationConfirmed(on=d("6/10"), provision="No fence"))
    found = exposure(desk, "V-OLD-70")  # June 1 through 10, at $500 to $1,000 (§ 250-13F)
    assert (found.days, found.least, found.most) == (10, 5000, 10_000)
    assert exposure(desk, "V-OLD-71").days == 0


def test_correcting_an_old_violation_does_not_confirm_it(desk, import_csv):
    import_csv("violations")
    case = cases.by_number(desk, "V-OLD-71")
    timeline.correct(
        desk, case, case.entries[0].id, ev.Violation(on=d("6/1"), provision="Dust"), "Typo"
    )
    assert exposure(desk, "V-OLD-71").days == 0
    assert len(import_csv("violations").unchanged) == 3


def test_a_violations_status_is_read_whole_and_a_differing_repeat_is_rejected(import_csv):
    result = import_csv(
        "violations",
        "Date,Address,Section,Description,Status,Closed\n"
        "3/15/24,1 Elm St,7,Fence,Compliance pending,\n3/15/24,1 Elm St,7,Mud,Open,\n"
        "3/15/24,2 Elm St,7,Mud,Open,3/25/24\n3/15/24,3 Elm St,7,Mud,Case closed,\n"
        "3/15/24,4 Elm St,7,Mud,,Yes\n",
    )
    assert [bool(each.event.through) for each in result.added] == [False, False, True, True]
    assert [note.row for note in result.rejected] == [3]


def test_only_a_case_with_an_open_violation_is_left_to_confirm(desk, import_csv):
    import_csv("violations", "Case,Date,Closed\nA,6/1/27,6/5/27\nB,6/1/27,\n")
    assert [row.stage for row in dump(desk)["enforcement_rows"]] == ["Resolved", "To confirm"]
