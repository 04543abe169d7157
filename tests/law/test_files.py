from pathlib import Path

import pytest
from msgspec.structs import fields

from erosiondesk.bundled import shipped_packs
from erosiondesk.fields import specs_of
from erosiondesk.law.case_files import reading
from erosiondesk.law.case_files.reading import read_case_file
from erosiondesk.law.case_files.run import run_case_file
from erosiondesk.law.events import own_specs
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.site import Site
from erosiondesk.problems import Refused

HEAD = 'ordinance = "waterford"\nas_of = 2027-06-30\n'
EVENT = '[[event]]\nkind = "application_complete"\non = 2027-05-03\n'


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (HEAD + "colour = 1", "`colour`"),
        (HEAD + "[site]\nacres = 1", "`acres`"),
        (HEAD + "[site]\ndisturbed_sq_ft = -1", "`disturbed_sq_ft`"),
        (HEAD + "[site]\ndisturbed_sq_ft = nan", "`disturbed_sq_ft`"),
        (HEAD + "[office]\nopen_days = []", "open_days"),
        (HEAD + '[readings]\ntime_computation = "federal"', "plain or state"),
        (HEAD + EVENT.replace("complete", "compleat"), "Did you mean `application_complete`"),
        (HEAD + EVENT + "days = 3", "`days`"),
        (HEAD + EVENT.replace("application_complete", "permit_extended"), "`days`"),
        (HEAD + EVENT.replace("2027-05-03", "9999-12-30"), "`on`"),
        (HEAD + EVENT.replace("2027-05-03", "2027-05-03T10:00:00Z"), "local time"),
        (HEAD + "[[fee]]\nfrom = 2027-01-01\nper = 0", "per"),
        (HEAD + '[expect]\ndue.reveiw_decision = "none"', "`due.reveiw_decision`"),
        ('ordinance = "atlantis"\nas_of = 2027-06-30', "atlantis"),
        ('ordinance = "waterford"', "`as_of`"),
        ("as_of = ", "not valid TOML"),
    ],
)
def test_a_faulty_case_file_names_the_file_and_the_key(tmp_path, text, named):
    path = tmp_path / "story.toml"
    path.write_text(text)
    with pytest.raises(Refused) as refusal:
        run_case_file(read_case_file(path))
    assert "story.toml" in str(refusal.value)
    assert named in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_case_file_saved_by_notepad(tmp_path, encoding):
    path = tmp_path / "story.toml"
    path.write_text('title = "Zoë"\n' + HEAD + EVENT, encoding, newline="\r\n")
    assert read_case_file(path).title == "Zoë"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"work_started"]', '"work_begun"]', "`work_begun`"),
        ('id = "approved_plan"', 'id = "good_plan"', "`good_plan`"),
        ("America/Chicago", "Mars/Olympus", "Mars/Olympus"),
        ('unit = "hours"', 'unit = "weeks"', "period.unit"),
        ('id = "permit_expiry"', 'id = "term"', "`permit_expiry` is missing"),
    ],
)
def test_a_faulty_pack_names_the_cause(tmp_path, old, new, named):
    path = tmp_path / "pack.toml"
    path.write_text(shipped_packs()["waterford"].read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(Refused, match=named):
        load_pack(str(path))


def test_the_manual_lists_every_kind_and_field_that_a_case_file_takes():
    manual = (Path(__file__).parents[2] / "docs/command-line.md").read_text("utf-8")
    kinds = reading.KINDS.values()
    names = [f.encode_name for kind in kinds for f in fields(kind) if f.name in own_specs(kind)]
    names += reading.KINDS
    undocumented = {name for name in (*names, *specs_of(Site)) if f"`{name}`" not in manual}
    assert undocumented == set()
