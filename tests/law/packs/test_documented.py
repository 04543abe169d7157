"""The manual names only rules that exist, and explains every name that a pack can use."""

import re

import pytest

from erosiondesk.bundled import MANUAL, shipped_packs
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.packs.validation import CONDITION_NAMES
from erosiondesk.law.replay.gates import CHECKS
from erosiondesk.law.replay.state_clocks.permits import PERMIT_STATES
from erosiondesk.law.replay.state_clocks.updating import COUNTED_STATES
from erosiondesk.law.rules.pack import TABLE_NAMES, Clock
from erosiondesk.law.site import Site


def names_in(text):
    return set(re.findall("`([^`\n]+)`", text))


@pytest.mark.parametrize("name", shipped_packs())
def test_each_rule_in_the_table_of_clauses_is_in_the_pack(name):
    sections = (MANUAL / "clauses.md").read_text("utf-8").split("\n## ")
    [section] = [each for each in sections if each.lower().startswith(name)]
    pack = load_pack(name)
    ids = {rule.id for table in TABLE_NAMES for rule in pack.rules_in(table)}
    assert names_in(section) - ids - {"reviewers", "unless"} == set()


def test_every_name_that_a_pack_can_use_is_explained():
    conditions = set(CONDITION_NAMES) - {"", *Site.__struct_fields__}
    names = {*CHECKS, *PERMIT_STATES, *COUNTED_STATES, *conditions, *Clock.__struct_fields__}
    assert names - names_in((MANUAL / "rule-packs.md").read_text("utf-8")) == set()
