"""Giving an office the present wording of the shipped rules that it has not reworded itself."""

import re
from functools import cache
from typing import Any

from msgspec.structs import asdict, replace

from erosiondesk.bundled import RESOURCES
from erosiondesk.law.rules.pack import Pack, Rule
from erosiondesk.toml_files import read_toml

_TEXT_FIELDS = ("summary", "title", "group")


def with_present_wording(pack: Pack) -> Pack:
    """Replace each text that is exactly as an earlier release shipped it. Nothing else changes."""
    tables: dict[str, Any] = {
        name: tuple(_reworded(item) if isinstance(item, Rule) else item for item in value)
        for name, value in asdict(pack).items()
        if isinstance(value, tuple)
    }
    return replace(pack, **tables)


def in_present_wording(text: str) -> str:
    """A text that quotes rules, such as a sent permit's conditions, as it would quote them now."""
    present = _present_by_former()
    longest_first = sorted(present, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), lambda found: present[found[0]], text)


def _reworded(rule: Rule) -> Rule:
    present = _present_by_former()
    texts = {name: text for name, text in asdict(rule).items() if name in _TEXT_FIELDS}
    return replace(rule, **{name: present.get(text, text) for name, text in texts.items()})


@cache
def _present_by_former() -> dict[str, str]:
    entries = read_toml(RESOURCES / "former-wording.toml")["text"]
    return {entry["was"]: entry["now"] for entry in entries}
