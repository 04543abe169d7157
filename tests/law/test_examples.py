"""Runs every worked example in tests/examples."""

import pytest

from erosiondesk.law.case_files.reading import read_case_file
from erosiondesk.law.case_files.run import run_case_file
from tests.paths import CASE_FILES


@pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: path.stem)
def test_worked_example(path):
    case_file = read_case_file(path)
    assert case_file.expect
    assert run_case_file(case_file).mismatches == []
