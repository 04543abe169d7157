"""Loading rule packs, and the rules that every pack must have."""

import pytest

from erosiondesk.bundled import shipped_packs
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.problems import Refused


@pytest.mark.parametrize("name", shipped_packs())
def test_a_shipped_pack_has_every_rule_that_the_code_needs(name):
    assert rule_ids.missing_from(load_pack(name)) == []


def test_every_listed_id_is_a_rule_of_a_shipped_pack():
    packs = [load_pack(name) for name in shipped_packs()]
    tables = ("clock", "gate", "reference", "forfeiture")
    shipped = {rule.id for pack in packs for table in tables for rule in pack.rules_in(table)}
    public = (v for name, v in vars(rule_ids).items() if name.isupper() and name[0] != "_")
    listed = {each for each in public if isinstance(each, str)}
    assert listed - shipped == set()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"work_started"]', '"work_begun"]', "`work_begun`"),
        ('id = "approved_plan"', 'id = "good_plan"', "`good_plan`"),
        ("America/Chicago", "Mars/Olympus", "Mars/Olympus"),
        ('unit = "hours"', 'unit = "weeks"', "period.unit"),
        ('id = "permit_expiry"', 'id = "term"', "`permit_expiry` is missing"),
    ],
)
def test_an_invalid_pack_names_the_cause(tmp_path, old, new, message):
    path = tmp_path / "pack.toml"
    path.write_text(shipped_packs()["waterford"].read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(Refused, match=message):
        load_pack(str(path))
