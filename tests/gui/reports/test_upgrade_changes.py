"""The list of what an upgrade changed is shown once, and can be printed."""

from contextlib import closing

from erosiondesk.office import opening
from tests.formats.released import REAL_CASES, copy_of
from tests.letters import text_of
from tests.offices import noon


def test_the_list_is_shown_once_and_printed(clerk, tmp_path):
    path = copy_of(REAL_CASES, tmp_path)
    with closing(opening.open_office(path, "Pat", noon("6/10"))) as desk:
        clerk.open_office(desk)
        assert ["V-2027-001", "Offense days", "75", "14"] in [row[:4] for row in clerk.rows()]
        clerk.press("Print…")
        printed = clerk.save_as(tmp_path / "changes.pdf", "Save as PDF…")
        assert "V-2027-001 Offense days 75 14" in text_of(printed.read_bytes())
        while clerk.dialogs():
            clerk.press("Close")
    with closing(opening.open_office(path, "Pat", noon("6/10"))) as desk:
        clerk.open_office(desk)
        assert clerk.dialogs() == []
