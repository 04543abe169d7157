"""Starting from another office's rules, and becoming another kind of municipality."""

import re

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QHeaderView, QTabBar, QWidget

from erosiondesk.cli.main import main
from erosiondesk.gui.self_test.visiting import each_tab
from erosiondesk.gui.shell.screens import SIDEBAR
from erosiondesk.law import events as ev
from erosiondesk.office import opening
from erosiondesk.office.cases import cases
from erosiondesk.office.config import configure
from erosiondesk.office.letters import checks
from tests.drawings import pdf, saved
from tests.gui.settings.rules_tab import open_rules, show_rules
from tests.letters import draft, printed
from tests.money import adopt
from tests.offices import apply, d, issue, noon, record, set_figures

THANKS = "Thank you for {{ permit_number }}."


def citation_warnings(desk, case_id, letter):
    return [x.text for x in checks.objections(draft(desk, case_id, letter)) if "cit" in x.text]


@pytest.fixture
def exported(clerk, desk, tmp_path):
    """The pack of an office that has fees, a figure and a letter of its own."""
    adopt(desk)
    set_figures(desk, days_to_pay=45)
    configure.save(desk, replace(desk.settings, wording={"closed": THANKS}))
    open_rules(clerk, desk)
    clerk.will_choose_file(tmp_path / "theirs.toml")
    clerk.press("More", "Export the pack…")
    clerk.submit()
    clerk.press("Done")
    return tmp_path / "theirs.toml"


def test_a_neighbor_starts_from_the_pack_and_is_warned_until_it_has_its_own_citations(
    clerk, exported, tmp_path
):
    clerk.choose("File", "Set up a new office…")
    clerk.press("Use another office's rule pack…")
    clerk.fill({"Name": "Town of Elm", "What letters call it": "Ordinance 12"})
    clerk.fill({"Where the records are kept": str(tmp_path / "elm.erosiondesk")})
    clerk.button("The wording of letters").click()
    while not clerk.find(type(clerk.front.save_button), lambda b: b.text() == "Open the office"):
        clerk.press("Next")
    clerk.press("Open the office")
    desk = clerk.window.desk
    desk.clock = noon("6/10")
    settings = desk.settings
    assert (len(settings.fee_schedules), settings.figures.days_to_pay) == (1, 45)
    assert (settings.wording, settings.fee_schedules[0].lines[0].account) == ({}, "")

    case_id = apply(desk)
    record(desk, case_id, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")), because="Test")
    [warning] = citation_warnings(desk, case_id, "permit")
    assert re.match(r"It cites § 250-9.*from the rules of Village of Testing\.", warning)
    show_rules(clerk)
    clerk.press("Citations…")
    clerk.fill({"Replace this": "250-", "With this": "12."})
    clerk.press("Replace")
    clerk.submit()
    assert citation_warnings(desk, case_id, "permit") == []
    assert "§ 12.9" in (permit := printed(desk, case_id, "permit"))
    assert not re.search("250-|Waterford|[Vv]illage", permit)


def test_the_command_line_takes_all_that_the_pack_has(exported, tmp_path):
    path = tmp_path / "elm.db"
    flags = "--name", "City of Elm", "--kind", "city", "--time-zone", "America/Denver"
    assert main(["init", str(path), "--ordinance", str(exported), *flags]) == 0
    desk = opening.open_office(path, "Pat")
    settings = desk.settings
    desk.close()
    assert (settings.wording, settings.pack.kind) == ({"closed": THANKS}, "city")
    assert settings.pack.time_zone == "America/Denver"


def test_a_blank_citation_is_a_warning(clerk, desk):
    case_id = issue(desk)
    open_rules(clerk, desk)
    clerk.press("Citations…")
    grid = clerk.front.grid.table
    for row in range(grid.rowCount()):
        grid.item(row, 1).setText("")
    clerk.submit()
    [warning] = citation_warnings(desk, case_id, "permit")
    assert warning.startswith("It has no citation for “")


def test_the_ordinance_is_read_beside_the_grid(clerk, desk, tmp_path):
    open_rules(clerk, desk)
    clerk.press("Citations…")
    clerk.will_choose_file(saved(tmp_path / "ours.txt", "§ 1 <b>Fees</b>\n§ 2 Sureties".encode()))
    clerk.press("Show our ordinance alongside…")
    clerk.fill({"Find in the ordinance": "sureties"})
    text = clerk.field("The ordinance")
    assert (text.toPlainText()[:7], text.textCursor().selectedText()) == ("§ 1 <b>", "Sureties")
    clerk.will_choose_file(saved(tmp_path / "ours.pdf", pdf("Chapter 12")))
    clerk.press("Show our ordinance alongside…")
    assert not clerk.find_field("The ordinance")


def all_text(clerk):
    """What is visible, with the tabs, column headings and choices."""
    yield from clerk.text().splitlines()
    shown = [w for w in clerk.window.findChildren(QWidget) if w.isVisible()]
    for widget in shown:
        if isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QHeaderView) and (model := widget.model()):
            yield from (
                str(model.headerData(n, widget.orientation())) for n in range(widget.count())
            )


def test_a_village_that_becomes_a_city_in_another_state(clerk, desk):
    case_id = issue(desk)
    record(desk, case_id, ev.WorkStarted(on=d("6/1")), ev.Violation(on=d("6/2"), provision="250-9"))
    record(desk, case_id, ev.VillageWork(on=d("6/3"), amount=5), because="A test")
    assert any(rule.state and not rule.off for rule in desk.rules.pack.rules)
    clerk.open_office(desk)
    clerk.press("Settings")
    clerk.press("Change…")
    clerk.fill({"Name": "City of Testing", "State": "Iowa", "Time zone": "Eastern"})
    clerk.press("Save")
    clerk.sees("Last day to issue a citation: Sat, Jun 2, 2029 → no longer applies")
    clerk.submit()
    assert all(rule.off for rule in desk.rules.pack.rules if rule.state)
    assert str(cases.get(desk, case_id).rules.zone) == "America/New_York"
    seen = set()
    for where in (*SIDEBAR, None):
        clerk.window.go(where) if where else clerk.window.open_case(case_id)
        for name, _ in each_tab(str(where), clerk.window):
            clerk.wait()
            seen |= set() if name.endswith("Changes") else set(all_text(clerk))
    assert [text for text in seen if re.search(r"\bvillage\b(?! \}\})", text, re.IGNORECASE)] == []
