"""What the window points out, so that a duty on a site is not missed."""

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from tests.letters import printed
from tests.money import post
from tests.offices import apply, d, due, noon, record, unpermitted


def at_work(desk):
    case_id = apply(desk)
    steps = ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")), ev.WorkStarted(on=d("5/20"))
    record(desk, case_id, *steps, because="A test")
    return case_id


def test_an_inactive_site_leads_on_to_its_bare_ground(clerk, grantsburg):
    case_id = at_work(grantsburg)
    clerk.open_office(grantsburg, case_id)
    clerk.record_step("Mark the site inactive")
    clerk.sees("This starts no time to stabilize")
    clerk.fill({"Date": "6/1"})
    clerk.press("Record, then the bare ground…")
    clerk.submit({"Which area": "North slope"})
    assert due(grantsburg, case_id)["idle_ground"] == d("6/8")
    clerk.tab("Enforcement")
    clerk.sees("Not done by Tue, Jun 8, 2027: stabilize inactive disturbed ground", "North slope")


def test_the_permittees_form_states_the_inspection_after_rain(grantsburg):
    assert "after 0.5 in. or more of rain" in printed(
        grantsburg, at_work(grantsburg), "permittee_form"
    )


def test_a_site_that_was_caught_at_work_needs_its_start_recorded(clerk, desk):
    case_id = unpermitted(desk, "5/1")
    steps = (
        ev.ApplicationComplete(on=d("5/3")),
        ev.Approved(on=d("5/4")),
        ev.PermitIssued(on=d("5/5")),
    )
    record(desk, case_id, *steps, because="A test")
    clerk.open_office(desk, case_id)
    clerk.sees("Record the start of work, or no inspection falls due.")
    record(desk, case_id, ev.WorkStarted(on=d("5/1")), because="It had begun")
    clerk.wait()
    assert "no inspection falls due" not in clerk.text()


def test_a_surety_is_not_simply_released_on_a_site_left_bare(clerk, desk):
    case_id = at_work(desk)
    post(desk, case_id, 1000)
    desk.clock = noon("12/20")
    clerk.open_office(desk, case_id)
    clerk.sees("The site is not stabilized, so inspect it before you release any.")


def test_voiding_one_partys_violation_leaves_the_others_alone(desk):
    case_id = unpermitted(desk, "6/1")
    second = ev.Violation(on=d("6/1"), provision="250-9A", responsible="Dig Co")
    record(
        desk, case_id, second, ev.NoticeOfViolation(on=d("6/2"), concerns=(1, 2)), because="A test"
    )
    case = cases.get(desk, case_id)
    said = list(map(str, timeline.preview(desk, case, None, case.entries[0]).consequences))
    assert [x.partition(":")[0] for x in said if "exposure" in x] == ["Open exposure, Olive Owner"]
    assert "stands for the rest of what it concerns" in said[0]
