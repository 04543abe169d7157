"""Fixtures for the enforcement tests."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from tests.offices import (
    d,
    record,
    set_figures,
    unpermitted,
)


@pytest.fixture
def billed(desk):
    """$1,000 of work on March 1 at 12%, billed on March 2 and due April 1."""
    set_figures(
        desk, interest_percent=D(12), interest_per="year", cut_off_month="may", cut_off_day=13
    )
    case_id = unpermitted(desk, "2/1")
    record(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("2/2"), served="posted"),
        ev.NoticeOfIntent(on=d("2/3"), served="mailed"),
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
        ev.BillSent(on=d("3/2"), pay_by=d("4/1"), to="Olive Owner", served="mailed"),
        ev.Judgment(on=d("3/3"), defendant="Olive Owner", forfeiture=D(500), costs=D(90)),
    )
    return case_id
