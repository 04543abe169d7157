from pathlib import Path

import pytest

from erosiondesk.law.case_files.reading import read_case_file
from erosiondesk.law.case_files.run import run_case_file

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*/*.toml"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_worked_example(path):
    story = read_case_file(path)
    assert story.expect
    assert run_case_file(story).mismatches == []
