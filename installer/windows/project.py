"""What the build and the trial both need to know of the checkout."""

import re
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
SETUP = ROOT / "dist" / f"ErosionDesk-{VERSION}-setup.exe"


def four_numbers(version: str) -> list[str]:
    """A version as Windows records it, with no room for an ending such as rc1."""
    release = re.split(r"[^\d.]", version)[0].rstrip(".")
    return [*release.split("."), "0", "0", "0"][:4]
