"""The check of an office reports an error with its case, and goes on to the other cases."""

from erosiondesk.gui.case import details_tab
from erosiondesk.gui.self_test.office_check import check_office
from tests.offices import apply


def test_each_case_with_an_error_is_named(qapp, desk, monkeypatch):
    apply(desk)
    apply(desk)
    monkeypatch.setattr(details_tab, "_details", lambda case, today: 1 / 0)
    assert [problem.partition("(")[0] for problem in check_office(qapp, desk)] == [
        "EC-2027-001: ZeroDivisionError",
        "EC-2027-002: ZeroDivisionError",
    ]
