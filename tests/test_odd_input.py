"""Odd names, folders and figures get a plain result, never an unexpected error."""

from pathlib import Path

import pytest

from erosiondesk import bundled
from erosiondesk.atomic_files import file_name
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.office_location import why_unsafe
from erosiondesk.problems import Refused
from erosiondesk.reports import handover
from erosiondesk.reports.output.printout import pdf
from tests.letters import text_of


@pytest.mark.parametrize("folder", ["Village of X/Clerk - Documents", "Shared drives/Clerk"])
def test_sharepoint_and_shared_drives_are_synced_folders(folder):
    assert why_unsafe(Path("/users/pat", folder, "office.db")) == "in a synced folder"


def test_a_long_chinese_name_makes_a_file(tmp_path):
    path = tmp_path / f"{file_name('图' * 100)} (2).{file_name('图' * 100)}"
    path.touch()
    assert path.name.startswith("图图")


@pytest.mark.parametrize("line", ["warn_days = 99999999", "limit = nan", 'limit = "nan"'])
def test_a_pack_with_an_impossible_figure_is_refused(tmp_path, line):
    own_clock = (
        '[[clock]]\nid = "ours"\ntitle = "Ours"\nkind = "task"\nowed_by = "village"\n'
        f'starts_with = ["approved"]\nsummary = "Ours"\n{line}\n'
    )
    path = tmp_path / "pack.toml"
    path.write_text(bundled.shipped_packs()["waterford"].read_text("utf-8") + own_clock, "utf-8")
    with pytest.raises(Refused, match=line.split()[0]):
        load_pack(str(path))


def test_the_recovery_sheet_spells_out_its_passphrase(desk):
    sheet = handover.recovery_sheet(desk, "E:/Backups", "Ill1 4x4 a->b")
    text = text_of(pdf(desk.settings, sheet))
    assert "Ill1 4x4 a->b" in text
    assert "capital I, small L, small L, digit one, space" in text
