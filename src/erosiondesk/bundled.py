"""Paths to the forms, resources and manual: in the package if built, else in the checkout."""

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
