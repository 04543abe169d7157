"""Transactions and read snapshots."""

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.core.derived import derived_rows
from tests.offices import (
    apply,
    d,
    due,
    dump,
    record,
)


def test_an_error_in_the_middle_leaves_the_records_as_they_were(desk, monkeypatch):
    case_id = apply(desk)
    notified = []
    desk.listeners.append(lambda: notified.append(True))
    before = dump(desk)
    monkeypatch.setattr(derived_rows, "rows_of", lambda db, cases: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        record(desk, case_id, ev.Approved(on=d("5/12")))
    assert (dump(desk), notified) == (before, [])


def test_a_change_can_be_made_inside_a_read_snapshot(desk):
    with desk.read_snapshot():
        assert due(desk) == {}
        apply(desk)
        assert due(desk)["deemed_approval"] == d("6/15")
