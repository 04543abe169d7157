"""Stored derived rows always equal a fresh derivation."""

from contextlib import suppress
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Closure
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases, lists, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.core.records import ROLES, CaseDetails, Party
from erosiondesk.problems import Refused
from tests.offices import (
    apply,
    assert_derived_rows_are_fresh,
    d,
)
from tests.strategies import days, events


def test_a_new_case_is_found_by_its_parties_as_they_are_on_file(desk):
    apply(desk, parties={"owner": Party("Zoë O'Neil", contact="Kim Keeper")})
    people = {role: Party(f" The  {role} ") for role in reversed(ROLES)}
    details = CaseDetails(
        parcels=("9-9", "1-1", "9-9"),
        site=Site(disturbed_sq_ft=Decimal("50000.50")),
        parties=people | {"applicant": Party("ZOE ONEIL", contact="Somebody else")},
    )
    events = [
        ev.Violation(on=d("5/4"), provision="250-9A", responsible="zoe o'neil"),
        ev.ApplicationComplete(on=d("5/3"), remarks="By hand"),
        ev.Transferred(on=d("5/5"), new_owner="Nora Newcomer"),
    ]
    cases.open_case(desk, details, events)
    assert_derived_rows_are_fresh(desk)
    assert [lists.permits(desk, each).count() for each in ("keeper", "somebody")] == [2, 0]


actions = st.tuples(
    st.sampled_from(["record"] * 4 + ["correct", "void", "holiday"]), events(), days
)


@settings(max_examples=25)
@given(
    ordinance=st.sampled_from(["waterford", "grantsburg"]),
    run=st.lists(actions, min_size=5, max_size=14),
)
def test_after_any_actions_the_derived_rows_equal_a_fresh_derivation(offices, ordinance, run):
    with offices.open(ordinance) as desk:
        ids = [apply(desk, "10/1/26"), apply(desk)]
        for action, event, day in run:
            case = cases.get(desk, ids[day.day % 2])
            entry = case.entries[day.day % len(case.entries)]
            with suppress(Refused):
                if action == "record":
                    timeline.record(desk, case, event, "It happened")
                elif action == "correct":
                    timeline.correct(desk, case, entry.id, replace(entry.event, on=day), "x", "y")
                elif action == "void":
                    timeline.void(desk, case, entry.id, "x")
                else:
                    calendar = desk.rules.calendar
                    calendar = calendar.with_closures([*calendar.closures, Closure(day, "Fair")])
                    configure.save(desk, replace(desk.settings, calendar=calendar))
        assert_derived_rows_are_fresh(desk)
