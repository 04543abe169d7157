"""What the window does when a pack lacks a rule that the code relies on."""

from contextlib import closing

import pytest

from erosiondesk.bundled import shipped_packs
from erosiondesk.cli.main import main
from erosiondesk.law import events as ev
from erosiondesk.office import opening
from erosiondesk.office.letters import own_wording
from erosiondesk.office.letters.kinds import KINDS
from tests.offices import d, noon, record, unpermitted

WARNING = "The rule pack has no clock `village_work_allowed`"


@pytest.fixture
def renamed(tmp_path):
    text = shipped_packs()["grantsburg"].read_text("utf-8")
    path = tmp_path / "renamed.toml"
    path.write_text(text.replace('"village_work_allowed"', '"our_wait"'), "utf-8")
    return path


def test_setup_warns_of_a_missing_rule(clerk, renamed):
    clerk.session.start()
    clerk.press("Set up a new office")
    clerk.will_choose_file(renamed)
    clerk.press("Use another office's rule pack…")
    clerk.sees(WARNING)


def test_a_missing_rule_warns_and_blocks_only_the_letter_that_needs_it(
    clerk, renamed, tmp_path, capsys
):
    assert main(["init", str(tmp_path / "o.db"), "--ordinance", str(renamed)]) == 0
    assert WARNING in capsys.readouterr().err
    with closing(opening.open_office(tmp_path / "o.db", "Pat", noon("6/10"))) as desk:
        case_id = unpermitted(desk, "6/1")
        clerk.open_office(desk, case_id)
        record(desk, case_id, ev.StopWorkPosted(on=d("6/1")), ev.NoticeOfIntent(on=d("6/2")))
        clerk.wait()
        clerk.press("Stop-work placard…")
        clerk.press("Cancel")
        clerk.press("Notice of intent to do the work…")
        clerk.sees(WARNING, "remove {{ work_from }}")
        clerk.front.done(0)

        wording = "We will do this: {{ work }} {{ appeal_rights }}"
        own_wording.save(desk, desk.settings, KINDS["notice_of_intent"], wording)
        clerk.press("Notice of intent to do the work…")
        assert clerk.front.panel.text.toPlainText().startswith("We will do this:")
        assert WARNING not in clerk.text()
        clerk.press("Cancel")

        clerk.press("Settings")
        clerk.tab("Rules")
        clerk.sees(WARNING)
