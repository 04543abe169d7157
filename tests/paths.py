"""Locations in the repository that tests read."""

from pathlib import Path

TESTS = Path(__file__).parent
ROOT = TESTS.parent
EXAMPLES = TESTS / "examples"
FORMATS = TESTS / "formats"
CASE_FILES = sorted(EXAMPLES.glob("*/*.toml"))
