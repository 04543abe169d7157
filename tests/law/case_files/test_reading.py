"""Reading TOML case files."""

import pytest
from msgspec.structs import fields

from erosiondesk.fields import specs_of
from erosiondesk.law.case_files.events import KINDS
from erosiondesk.law.case_files.reading import read_case_file
from erosiondesk.law.case_files.run import run_case_file
from erosiondesk.law.events import own_specs
from erosiondesk.law.site import Site
from erosiondesk.problems import Refused
from tests.paths import ROOT

HEAD = 'ordinance = "waterford"\nas_of = 2027-06-30\n'
EVENT = '[[event]]\nkind = "application_complete"\non = 2027-05-03\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "colour = 1", "`colour`"),
        (HEAD + "[site]\nacres = 1", "`acres`"),
        (HEAD + "[site]\ndisturbed_sq_ft = -1", "`disturbed_sq_ft`"),
        (HEAD + "[site]\ndisturbed_sq_ft = nan", "`site.disturbed_sq_ft`"),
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
def test_an_invalid_case_file_names_the_file_and_the_key(tmp_path, text, message):
    path = tmp_path / "case.toml"
    path.write_text(text)
    with pytest.raises(Refused) as refusal:
        run_case_file(read_case_file(path))
    assert "case.toml" in str(refusal.value)
    assert message in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_case_file_saved_by_notepad(tmp_path, encoding):
    path = tmp_path / "case.toml"
    path.write_text('title = "Zoë"\n' + HEAD + EVENT, encoding, newline="\r\n")
    assert read_case_file(path).title == "Zoë"


def test_the_manual_lists_every_kind_and_field_that_a_case_file_takes():
    manual = (ROOT / "docs/command-line.md").read_text("utf-8")
    kinds = KINDS.values()
    names = [f.encode_name for kind in kinds for f in fields(kind) if f.name in own_specs(kind)]
    names += KINDS
    undocumented = {name for name in (*names, *specs_of(Site)) if f"`{name}`" not in manual}
    assert undocumented == set()
