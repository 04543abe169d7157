"""Paths to the forms, resources and manual: in the package if built, else in the checkout."""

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
    code = PACKAGE / "law", PACKAGE / "office" / "core"
    paths = [
        OFFICE_POLICY,
        *shipped_packs().values(),
        *sorted((path for folder in code for path in folder.rglob("*.py")), key=Path.as_posix),
    ]
    return zlib.crc32("".join(path.read_text("utf-8") for path in paths).encode())
