from pathlib import Path

import pytest

from erosiondesk.law.case_files import read_story
from erosiondesk.law.trial import try_story

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*/*.toml"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_worked_example(path):
    story = read_story(path)
    assert story.expect
    assert try_story(story).mismatches == []
