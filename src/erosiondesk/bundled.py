"""Paths to the forms, resources and manual: in the package if built, else in the checkout."""

import os
import zlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parents[1]

FORMS = _ROOT / "ui"
RESOURCES = _ROOT / "resources"
OFFICE_POLICY = RESOURCES / "office-policy.toml"
GENERAL_PACK = RESOURCES / "general.toml"
MANUAL = _ROOT / "docs"


def shipped_packs() -> dict[str, Path]:
    return {path.stem: path for path in sorted((RESOURCES / "packs").glob("*.toml"))}


@cache
def fingerprint() -> int:
    """A checksum of the shipped rules, and of the code that derives the stored rows from them."""
    paths = [OFFICE_POLICY, *shipped_packs().values()]
    for package in (PACKAGE / "law", PACKAGE / "office" / "core"):
        for folder, subfolders, names in os.walk(package):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            paths += [Path(folder, name) for name in names if name.endswith(".py")]
    # A sum does not depend on the order of the files, which differs between systems.
    return sum(zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n")) for path in paths)
