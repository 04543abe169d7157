"""An office saved by an earlier release gets the current wording wherever it has not edited it."""

import lzma
import sqlite3
import tomllib
from contextlib import closing

import msgspec
import pytest

from erosiondesk.bundled import RESOURCES, shipped_packs
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.office import opening
from erosiondesk.office.cases import cases
from erosiondesk.office.letters import sent
from erosiondesk.office.letters.kinds import KINDS
from tests.letters import send
from tests.offices import issue, noon
from tests.paths import FORMATS

RELEASED = FORMATS / "0007.erosiondesk.xz"
OLD_CONDITION = "Change the plan only with the village's written leave."
NEW_CONDITION = "Get the village's written permission before changing the plan."


def texts_of(pack):
    tables = (table for table in msgspec.to_builtins(pack).values() if isinstance(table, tuple))
    rules = (rule for table in tables for rule in table if isinstance(rule, dict))
    return {rule[key] for rule in rules for key in ("summary", "title", "group") if key in rule}


@pytest.fixture
def released_office(tmp_path):
    path = tmp_path / "office.db"
    path.write_bytes(lzma.decompress(RELEASED.read_bytes()))
    return path


def test_every_unedited_rule_gets_the_current_wording(released_office):
    with closing(opening.open_office(released_office, "Pat", noon("6/10"))) as desk:
        assert texts_of(desk.rules.pack) == texts_of(load_pack("waterford"))


def test_an_edited_rule_and_an_edited_letter_are_left_alone(released_office):
    with closing(sqlite3.connect(released_office)) as db, db:
        edit = "UPDATE settings SET value = replace(value, ?, ?)"
        db.execute(edit, (OLD_CONDITION, f"{OLD_CONDITION} Ask Pat."))
        db.execute("UPDATE settings SET value = ? WHERE name = 'wording'", ('{"warning": "Ours"}',))
    with closing(opening.open_office(released_office, "Pat", noon("6/10"))) as desk:
        assert f"{OLD_CONDITION} Ask Pat." in texts_of(desk.rules.pack)
        assert KINDS["warning"].wording(desk.settings) == "Ours"
        assert KINDS["bill"].wording(desk.settings) == KINDS["bill"].standard_wording


def test_rewording_does_not_make_a_sent_letter_look_corrected(desk):
    case_id = issue(desk)
    send(desk, case_id, "permit")
    [letter] = sent.of_case(desk, case_id)
    assert NEW_CONDITION in letter.fields["permit_conditions"]

    def differences_if_sent_with(condition):
        edited = {
            "permit_conditions": letter.fields["permit_conditions"].replace(
                NEW_CONDITION, condition
            )
        }
        as_sent = msgspec.structs.replace(letter, fields=letter.fields | edited)
        return sent.differences(desk, cases.get(desk, case_id), as_sent)

    assert differences_if_sent_with(OLD_CONDITION) == []
    assert len(differences_if_sent_with("Change the plan whenever you like.")) == 1


def test_no_shipped_rule_still_has_a_former_text():
    former = tomllib.loads((RESOURCES / "former-wording.toml").read_text("utf-8"))["text"]
    files = (*shipped_packs().values(), RESOURCES / "office-policy.toml")
    shipped = "\n".join(path.read_text("utf-8") for path in files)
    assert [entry["was"] for entry in former if f'= "{entry["was"]}"' in shipped] == []
