"""The paths and version number that both the build and its test need."""

import re
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
SETUP = ROOT / "dist" / f"ErosionDesk-{VERSION}-setup.exe"


def four_numbers(version: str) -> list[str]:
    """A version in the four-number form that Windows records, without a suffix such as rc1."""
    release = re.split(r"[^\d.]", version)[0].rstrip(".")
    return [*release.split("."), "0", "0", "0"][:4]
