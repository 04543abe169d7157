"""An office saved by the released version: its rules, its changed results and its sent letters."""

import csv
import json
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from erosiondesk import bundled
from erosiondesk.cli.main import main
from erosiondesk.law import events as ev
from erosiondesk.law.packs import shipped
from erosiondesk.law.packs import upgrading as packs
from erosiondesk.law.packs.amendments import amended
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.rules.pack import TABLE_NAMES
from erosiondesk.office import opening, upgrading
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.cases import cases
from erosiondesk.office.letters import outdated, sent
from erosiondesk.office.letters.kinds import KINDS
from tests.formats.released import DEMO, REAL_CASES, copy_of
from tests.letters import assert_in_order, printed
from tests.offices import apply, d, dump, noon, record
from tests.paths import FORMATS

OLD_CONDITION = "Change the plan only with the village's written leave."
EXPOSURE = "Exposure (possible, not owed)"


def opened(path):
    return closing(opening.open_office(path, "Pat", noon("6/10")))


def edit_settings(path, old, new):
    with closing(sqlite3.connect(path)) as db, db:
        where = "WHERE instr(value, :old)"
        edit = f"UPDATE settings SET value = replace(value, :old, :new) {where}"
        assert db.execute(edit, {"old": old, "new": new}).rowcount


def rules_of(pack):
    return {rule for table in TABLE_NAMES for rule in pack.rules_in(table)}


@pytest.mark.parametrize("name", ["waterford", "grantsburg"])
def test_a_released_pack_becomes_the_shipped_one_even_if_it_was_renamed(name):
    first = shipped.first_release()
    old = replace(first.ordinances[name], title="Our own title", name="Ours")
    policy = {table: first.policy.rules_in(table) for table in ("clock", "gate", "open_figure")}
    old = replace(old, **{table: (*old.rules_in(table), *own) for table, own in policy.items()})
    new = packs.upgraded(old, packs.likely_origin(old))
    assert rules_of(load_pack(name)) - rules_of(new) == set()
    assert new.title == "Our own title"


def test_a_rule_with_the_offices_own_exception_is_still_corrected():
    def weekly(pack):
        return [clock for clock in pack.clock if clock.id == "weekly_inspection"]

    first = shipped.first_release().ordinances["waterford"]
    [rule] = weekly(first)
    exception = replace(rule, when="new_home", summary="Ours")
    own = amended(first, "clock", rule, exception, None, as_exception=True)
    [corrected] = weekly(load_pack("waterford"))
    assert corrected != rule
    assert weekly(packs.upgraded(own, packs.likely_origin(own))) == [exception, corrected]


def test_an_office_gains_the_new_rules_and_keeps_its_edits(tmp_path):
    path = copy_of(DEMO, tmp_path)
    edit_settings(path, OLD_CONDITION, f"{OLD_CONDITION} Ask Pat.")
    edit_settings(path, '"count":48', '"count":72')
    edit_settings(path, '"title":"Waterford', '"title":"Renamed')
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE settings SET value = ? WHERE name = 'wording'", ('{"warning": "Ours"}',))
    with opened(path) as desk:
        pack = desk.rules.pack
        assert {rule.id for rule in rules_of(load_pack("waterford")) - rules_of(pack)} == {
            "amend",
            "start_notice",
        }
        assert f"{OLD_CONDITION} Ask Pat." in [rule.summary for rule in pack.permit_condition]
        assert [clock.period.count for clock in pack.clock if clock.id == "start_notice"] == [72]
        assert KINDS["warning"].wording(desk.settings) == "Ours"
        assert KINDS["bill"].wording(desk.settings) == KINDS["bill"].standard_wording


def test_a_rule_that_a_later_version_ships_reaches_an_office_by_itself(desk, monkeypatch):
    now = shipped.current()
    waterford = now.ordinances["waterford"]
    item = replace(waterford.requirement[0], id="new-item", summary="Show the north arrow.")
    later = replace(waterford, requirement=(*waterford.requirement, item))
    monkeypatch.setattr(shipped, "current", lambda: replace(now, ordinances={"waterford": later}))
    monkeypatch.setattr(bundled, "fingerprint", lambda: 1)
    with opened(desk.location) as reopened:
        assert item in reopened.rules.pack.requirement
        assert not reopened.settings.has_unseen_upgrade(reopened.user)


def marked_letters(desk):
    return {
        (number, letter.kind): differences
        for case_id, number in cases.all_numbers(desk).items()
        for letter in sent.of_case(desk, case_id)
        if (differences := outdated.differences(desk, cases.get(desk, case_id), letter))
    }


def test_new_wording_marks_no_letter(tmp_path):
    with opened(copy_of(DEMO, tmp_path)) as desk:
        assert marked_letters(desk) == {}


def test_the_corrected_results_are_listed_and_the_letters_marked(tmp_path):
    with opened(copy_of(REAL_CASES, tmp_path)) as desk:
        assert find_problems(desk) == []
        changes = {cells[:2]: cells[2:4] for _, cells in upgrading.changes(desk).rows()}
        assert changes == {
            ("EC-2026-001", "Status"): ("Expired", "Under review"),
            ("EC-2026-001", "Decide on the application"): ("None", "Tue, Jun 1, 2027"),
            ("EC-2026-001", "Deemed approval"): ("None", "Tue, Jun 15, 2027"),
            ("EC-2027-001", "Last day to appeal"): ("None", "Thu, Apr 8, 2027 (ended)"),
            ("V-2027-001", "Offense days"): ("75", "14"),
            ("V-2027-001", EXPOSURE): ("$37,500 to $75,000", "$7,000 to $14,000"),
            ("V-2027-001", "Act on the open violation"): ("Open", "None"),
            ("V-2027-002", "Offense days"): ("10", "20"),
            ("V-2027-002", EXPOSURE): ("$5,000 to $10,000", "$10,000 to $20,000"),
        }
        wrong_name = ["It says “Ann Able”, where the record now has “Bo Buyer”."]
        marked = marked_letters(desk)
        # That notice listed another party's violation as well as its recipient's.
        assert len(marked.pop(("V-2027-002", "notice_of_violation"))) == 1
        assert marked == {
            ("EC-2027-002", "permit"): wrong_name,
            ("EC-2027-002", "placard"): wrong_name,
        }


def test_cases_that_the_old_keys_joined_are_told_apart_and_listed(tmp_path):
    path = copy_of(DEMO, tmp_path)
    with closing(sqlite3.connect(path)) as db, db:
        for case_id, address, parcel in ((1, "1 23rd St", "21-1"), (2, "12 3rd St", "2-11")):
            db.execute(
                "UPDATE cases SET address = ?, address_key = '123rdst' WHERE id = ?",
                (address, case_id),
            )
            db.execute("INSERT INTO parcels VALUES (?, ?, '211')", (900 + case_id, parcel))
            db.execute("INSERT INTO case_parcels VALUES (?, ?, 9)", (case_id, 900 + case_id))
    with opened(path) as desk:
        listed = [cells[1:3] for _, cells in upgrading.changes(desk).rows() if "same" in cells[2]]
        assert sorted(what for what, _ in listed) == [
            "Address 1 23rd St",
            "Address 12 3rd St",
            "Parcel 2-11",
            "Parcel 21-1",
        ]
        assert ("Parcel 21-1", "The same parcel as 2-11") in listed
        assert [row.address_key for row in dump(desk)["cases"][:2]] == ["1-23rdst", "12-3rdst"]


def test_an_offices_signer_and_own_wording_keep_their_effect(tmp_path):
    path = copy_of(DEMO, tmp_path)
    head = {"address": "1 Hall St", "signer": "Pat Clerk", "signer_title": "Clerk-Treasurer"}
    wording = {"approval": "Approved for {{ site }}.\n\nNote: {{ remarks }}"}
    with closing(sqlite3.connect(path)) as db, db:
        for name, value in (("letterhead", head), ("wording", wording)):
            db.execute(
                "REPLACE INTO settings (name, value) VALUES (?, ?)", (name, json.dumps(value))
            )
    with opened(path) as desk:
        case_id = apply(desk)
        record(desk, case_id, ev.Approved(on=d("5/12")), because="Test")
        text = printed(desk, case_id, "approval")
        assert list(map(str, desk.settings.officials)) == ["Pat Clerk, Clerk-Treasurer"]
    assert_in_order(text, "1 Hall St", "Approved for 1 Elm St. Sincerely,")


@pytest.mark.parametrize("name", ["permits", "sureties", "ledger"])
def test_an_export_is_what_the_released_version_wrote_with_new_columns_last(
    tmp_path, monkeypatch, name
):
    monkeypatch.setattr(opening.open_office, "__defaults__", (noon("6/10"), lambda *_: None))
    out = tmp_path / "now.csv"
    assert main(["export", name, "--db", str(copy_of(DEMO, tmp_path)), "--out", str(out)]) == 0
    then, now = (
        list(csv.reader(path.read_text("utf-8-sig").splitlines()))
        for path in (FORMATS / "0007-exports" / f"{name}.csv", out)
    )
    assert [row[: len(then[0])] for row in now] == then
