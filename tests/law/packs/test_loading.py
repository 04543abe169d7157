"""Loading rule packs, and the rules that every pack must have."""

import pytest
from msgspec.structs import replace

from erosiondesk.bundled import shipped_packs
from erosiondesk.law.packs.amendments import amended
from erosiondesk.law.packs.loading import as_toml, load_pack
from erosiondesk.law.packs.validation import validate_pack
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import is_so
from erosiondesk.law.rules.pack import Gate
from erosiondesk.problems import Refused
from tests.offices import d


@pytest.mark.parametrize("name", shipped_packs())
def test_a_shipped_pack_has_every_rule_that_the_code_needs(name):
    assert rule_ids.missing_from(load_pack(name)) == []


def test_every_listed_id_is_a_rule_of_a_shipped_pack():
    packs = [load_pack(name) for name in shipped_packs()]
    tables = ("clock", "gate", "reference", "forfeiture")
    shipped = {rule.id for pack in packs for table in tables for rule in pack.rules_in(table)}
    public = (v for name, v in vars(rule_ids).items() if name.isupper() and name[0] != "_")
    listed = {each for each in public if isinstance(each, str)}
    assert listed - shipped == {rule_ids.WINDOW_OPEN}  # It comes with an office's own window.


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"work_started"]', '"work_begun"]', "`work_begun`"),
        ('id = "approved_plan"', 'id = "good_plan"', "`good_plan`"),
        ("America/Chicago", "Mars/Olympus", "Mars/Olympus"),
        ('unit = "hours"', 'unit = "fortnights"', "period.unit"),
        ('id = "permit_expiry"', 'id = "term"', "`permit_expiry` is missing"),
    ],
)
def test_an_invalid_pack_names_the_cause(tmp_path, old, new, message):
    path = tmp_path / "pack.toml"
    path.write_text(shipped_packs()["waterford"].read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(Refused, match=message):
        load_pack(str(path))


def gate(action, requires):
    return f'[[gate]]\nid = "own_1"\nsummary = "x"\naction = "{action}"\nrequires = {requires}\n'


def trigger(when):
    return f'[[trigger]]\nid = "own_1"\nsummary = "x"\nwhen = {when}\n'


def clock(keys):
    usual = 'id = "own_1"\ntitle = "x"\nsummary = "x"\nowed_by = "village"'
    return f'[[clock]]\n{usual}\nstarts_with = ["approved"]\n{keys}\n'


JUNE = "season = { first = { month = 6, day = 1 }, last = { month = 6, day = 30 } }"


@pytest.mark.parametrize(
    ("added", "message"),
    [
        (trigger('{ fact = "pipe_ft", over = 9, under = 9 }'), "`own_1`, `when`: .* never be met"),
        (trigger('{ fact = "own_gone", over = 9 }'), "`own_gone`"),
        (trigger('{ fact = "pipe_ft", over = 1e30 }'), "trigger.when.over"),
        (trigger('{ fact = "pipe_ft", over = nan }'), "trigger.when.over"),
        (trigger('{ fact = "plat", over = 1 }'), "is not a number"),
        (trigger('{ fact = "violation_open", is = true }'), "for this kind of rule"),
        (trigger("{ not = " * 9 + '{ fact = "plat", is = true }' + " }" * 9), "at most 6 deep"),
        (gate("approved", '{ fact = "permit_issued.recorded", is = true }'), "require each other"),
        (gate("closed", '{ fact = "closed.recorded", is = true }'), "requires itself"),
        (clock('period = { count = 900, unit = "months" }'), "`period`: .* 50 years"),
        (clock(f'period = {{ count = 2, unit = "months" }}\n{JUNE}'), "longer than the season"),
        (clock("by = { month = 2, day = 30 }"), "There is no February 30"),
    ],
)
def test_nonsense_is_refused_by_its_key(tmp_path, added, message):
    path = tmp_path / "pack.toml"
    path.write_text(as_toml(load_pack("waterford")) + added, "utf-8")
    with pytest.raises(Refused, match=message):
        load_pack(str(path))


def test_a_circle_is_found_through_a_gate_whose_namesake_was_amended():
    pack = load_pack("grantsburg")
    [gate] = (
        x for x in pack.gate if (x.id, x.action) == ("permit_in_force", "building_permit_cleared")
    )
    pack = amended(pack, "gate", gate, replace(gate, summary="Reworded"), d("1/1"))
    needs_work = is_so("work_started.recorded")
    own = Gate(id="own_1", summary="x", action="permit_issued", requires=needs_work, since=d("2/1"))
    [problem] = validate_pack(replace(pack, gate=(*pack.gate, own)))
    assert "require each other" in str(problem)


def test_the_general_pack_has_no_figure_or_citation_of_an_ordinance():
    rules = [rule for rule in load_pack("general").rules if rule.source == "ordinance"]
    assert len(rules) > 40
    assert {(rule.cite, rule.limit, getattr(rule, "period", None)) for rule in rules} == {
        ("", None, None)
    }
