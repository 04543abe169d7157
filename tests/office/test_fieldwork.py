from datetime import datetime, time
from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.review.checklist import Marking
from erosiondesk.law.review.plan_checks import PlanFigures
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases, determinations, documents, reviews, sites
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.records import CaseDetails
from erosiondesk.office.weather import rain
from erosiondesk.problems import Refused
from tests.offices import SITE, apply, assert_derived_rows_are_fresh, d, due, dump, issue, record


def at_work(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.StartNoticeReceived(on=d("6/7")), ev.WorkStarted(on=d("6/7")))
    return case_id


def rounds(desk, case_id):
    return reviews.rounds(desk, cases.get(desk, case_id))


class TestReview:
    def mark(self, desk, case_id, place, *marking):
        current = rounds(desk, case_id)[-1]
        reviews.mark(desk, case_id, current.key, current.items[place], Marking(*marking))

    def test_a_new_round_carries_over_what_was_met_and_the_old_one_stays_as_it_was(self, desk):
        case_id = apply(desk, "6/1")
        self.mark(desk, case_id, 0, "met")
        self.mark(desk, case_id, 1, "not_met", "No map")
        assert rounds(desk, case_id)[0].reasons.endswith("No map (§ 250-10A(3)(b))")
        record(
            desk, case_id, ev.InformationRequested(on=d("6/2")), ev.InformationReceived(on=d("6/8"))
        )
        first, second = rounds(desk, case_id)
        assert [(i.mark, i.is_carried_over) for i in second.items[:2]] == [
            ("met", True),
            (None, False),
        ]
        self.mark(desk, case_id, 1, "met")
        assert rounds(desk, case_id)[0].items[1].mark == "not_met"
        with pytest.raises(Refused, match="over"):
            reviews.mark(desk, case_id, first.key, first.items[1], Marking("met"))
        assert reviews.usual_comments(desk, first.items[1].requirement.id) == ["No map"]

    def test_approving_with_an_unmet_item_needs_a_reason(self, desk):
        case_id = apply(desk, "6/1")
        seen = rounds(desk, case_id)[0]
        self.mark(desk, case_id, 0, "not_met")
        with pytest.raises(StaleForm):
            reviews.mark(desk, case_id, seen.key, seen.items[0], Marking("met"))
        with pytest.raises(Refused, match="1 item not met"):
            record(desk, case_id, ev.Approved(on=d("6/2")))
        record(desk, case_id, ev.Approved(on=d("6/2"), despite="It came by phone"))

    def test_an_item_not_met_last_round_still_counts_until_it_is_marked(self, desk):
        case_id = apply(desk, "6/1")
        self.mark(desk, case_id, 0, "not_met")
        record(
            desk, case_id, ev.InformationRequested(on=d("6/2")), ev.InformationReceived(on=d("6/3"))
        )
        with pytest.raises(Refused, match="1 item not met"):
            record(desk, case_id, ev.Approved(on=d("6/4")))

    def test_the_reviewer_can_fail_an_item_that_its_figures_pass(self, grantsburg):
        case_id = apply(grantsburg)
        self.mark(
            grantsburg, case_id, -2, "not_met", "No fence", PlanFigures(pile_distance_ft=D(40))
        )
        assert rounds(grantsburg, case_id)[0].items[-2].remarks.endswith("40 ft away. No fence")
        assert len(rounds(grantsburg, case_id)[0].unmet) == 1

    def test_the_checklist_follows_the_kind_of_plan_and_where_runoff_goes(self, grantsburg):
        case_id = apply(grantsburg, site=Site(D(9000), no_runoff_leaves=True))
        marks = {
            item.requirement.cite.split(", ", 1)[1]: item.mark
            for item in rounds(grantsburg, case_id)[0].items
        }
        assert ("Permits, B(8)" in marks, "Permits, A(2)" in marks) == (True, False)
        assert [marks[f"Required controls, B(6)({x})"] for x in "ef"] == ["not_applicable", None]

    def test_the_queue_goes_by_the_first_day_that_matters(self, desk):
        later, asked = apply(desk, "5/20"), apply(desk, "5/3")
        record(
            desk, asked, ev.InformationRequested(on=d("5/14")), ev.InformationReceived(on=d("6/7"))
        )
        record(desk, later, ev.ReviewAssigned(on=d("5/21"), reviewer="engineer"))
        found = [(q.case.id, q.last_safe_day, q.reviewer) for q in reviews.queue(desk)]
        assert found == [(asked, d("6/15"), "inspector"), (later, d("6/18"), "engineer")]


def test_a_no_is_kept_and_takes_a_permit_number_only_if_it_becomes_an_application(desk):
    case_id = determinations.keep(
        desk, CaseDetails(address="1 Elm St", site=replace(SITE, state_agency=True)), d("6/1")
    )
    [kept] = cases.get(desk, case_id).events
    assert (cases.get(desk, case_id).details.number, kept.answer) == ("D-2027-001", "no")
    assert "§ 250-5C" in kept.reasons
    record(desk, case_id, ev.ApplicationComplete(on=d("6/2")))
    assert cases.get(desk, case_id).details.number == "EC-2027-001"


class TestRain:
    def test_one_entry_starts_the_clock_on_every_active_site_and_a_correction_stops_it(self, desk):
        calculation, resting, unstarted = at_work(desk), at_work(desk), issue(desk)
        record(desk, resting, ev.SiteInactive(on=d("6/8")))
        rain.record(desk, rain.DailyRain(d("6/9"), D("0.5"), time(16, 30)))
        found = [due(desk, n).get("rain_inspection") for n in (calculation, resting, unstarted)]
        assert found == [datetime(2027, 6, 10, 16, 30), None, None]
        assert "rain_inspection" in due(desk, at_work(desk))
        with pytest.raises(Refused, match=r"already has 0\.50 in"):
            rain.record(desk, rain.DailyRain(d("6/9"), D(1)))
        [seen] = rain.daily_rain(desk)
        rain.record(desk, replace(seen, inches=D("0.4999")), seen, "Misread")
        assert "rain_inspection" not in due(desk)
        assert_derived_rows_are_fresh(desk)

    def test_a_site_can_deny_runoff(self, desk):
        case_id = at_work(desk)
        rain.record(desk, rain.DailyRain(d("6/8"), D(1)))
        record(desk, case_id, ev.NoRunoff(on=d("6/9")))
        assert "rain_inspection" not in due(desk)


def test_setting_the_visit_policy_puts_active_sites_on_the_calendar(desk):
    at_work(desk)
    configure.save(desk, replace(desk.settings, figures=Figures(routine_visit_days=14)))
    assert due(desk)["routine_visit"] == d("6/21")


def test_several_log_lines_go_in_together_or_not_at_all(desk):
    case = cases.get(desk, at_work(desk))
    with pytest.raises(Refused, match="already logged"):
        sites.log_inspections(
            desk, case, [ev.SelfInspection(on=d(on)) for on in ("6/8", "6/9", "6/8")]
        )
    assert due(desk)["weekly_inspection"] == d("6/14")
    sites.log_inspections(desk, case, [ev.SelfInspection(on=d(on)) for on in ("6/9", "6/8")])
    assert due(desk)["weekly_inspection"] == d("6/16")


class TestDocuments:
    def test_a_file_is_stored_once_and_comes_back_whole(self, desk, tmp_path):
        data = bytes(range(256)) * 9000
        (path := tmp_path / "plan.pdf").write_bytes(data)
        first, second = apply(desk), apply(desk)
        assert [documents.attach(desk, n, [path]) for n in (first, first, second)] == [1, 0, 1]
        path.unlink()
        assert len(dump(desk)["contents"]) == 1
        [kept] = documents.of_case(desk, second)
        documents.remove(desk, documents.of_case(desk, first)[0], "Wrong case")
        assert (documents.of_case(desk, first), documents.content(desk, kept)) == ([], data)

    def test_a_file_over_the_limit_stops_the_whole_batch_and_its_visit(self, desk, tmp_path):
        (small := tmp_path / "a.jpg").write_text("x")
        with (vast := tmp_path / "b.jpg").open("wb") as file:
            file.truncate(250_000_001)
        case, before = cases.get(desk, apply(desk)), dump(desk)
        with pytest.raises(Refused, match=r"b\.jpg is over the limit of 250 MB"):
            sites.write_up(desk, case, ev.VillageInspection(on=d("6/9")), [small, vast])
        assert dump(desk) == before

    @pytest.mark.parametrize(
        ("name", "data"),
        [("a.exe", b"x"), ("plan.pdf.bat", b"x"), ("a.lnk", b"x"), ("plan.pdf", b"MZ..")],
    )
    def test_a_program_is_kept_but_never_handed_to_the_system(self, desk, tmp_path, name, data):
        (path := tmp_path / name).write_bytes(data)
        documents.attach(desk, case_id := apply(desk), [path])
        with pytest.raises(Refused, match="may be a program"):
            documents.copy_to_open(desk, documents.of_case(desk, case_id)[0], tmp_path)
