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
    paths = [
        OFFICE_POLICY,
        *shipped_packs().values(),
        *sorted((PACKAGE / "law").rglob("*.py"), key=lambda path: path.as_posix()),
        *sorted((PACKAGE / "office" / "core").glob("*.py")),
    ]
    return zlib.crc32("".join(path.read_text("utf-8") for path in paths).encode())
