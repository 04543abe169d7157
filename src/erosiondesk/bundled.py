"""Paths to the forms, resources and manual: in the package if built, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1]

FORMS = _ROOT / "ui"
RESOURCES = _ROOT / "resources"
MANUAL = _ROOT / "docs"


def shipped_packs() -> dict[str, Path]:
    return {path.stem: path for path in sorted((RESOURCES / "packs").glob("*.toml"))}
