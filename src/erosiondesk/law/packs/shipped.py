"""The rules that come with the program, as this version and the first release have them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct

from erosiondesk.bundled import GENERAL_PACK, OFFICE_POLICY, RESOURCES, shipped_packs
from erosiondesk.law.rules.pack import Pack

GENERAL = "general"
#: The policy file has only tables of rules. This makes a whole pack of it.
_POLICY_HEADING = {
    "format": 1,
    "name": "Office policy",
    "title": "Office policy",
    "time_zone": "UTC",
    "surety_types": (),
    "plan": (),
}


class ShippedRules(Struct, frozen=True):
    """The office policy and the ordinances of one version of the program."""

    policy: Pack
    #: By the name that `load_pack` takes.
    ordinances: dict[str, Pack]


@cache
def current() -> ShippedRules:
    return _read(OFFICE_POLICY, shipped_packs())


@cache
def general() -> Pack:
    """The neutral pack. It is only a starting point, so no upgrade changes an office's copy."""
    return _read_pack(GENERAL_PACK)


@cache
def first_release() -> ShippedRules:
    """Later offices keep their own copy of the rules that they came from. The first did not."""
    folder = RESOURCES / "first-release"
    packs = {name: folder / f"{name}.toml" for name in ("grantsburg", "waterford")}
    return _read(folder / OFFICE_POLICY.name, packs)


def _read(policy: Path, packs: Mapping[str, Path]) -> ShippedRules:
    ordinances = {name: _read_pack(path) for name, path in packs.items()}
    return ShippedRules(_read_pack(policy, **_POLICY_HEADING), ordinances)


def _read_pack(path: Path, **heading: object) -> Pack:
    from erosiondesk.toml_files import convert, read_toml  # deferred: an office has its own copy

    return convert(read_toml(path) | heading, Pack, str(path))
