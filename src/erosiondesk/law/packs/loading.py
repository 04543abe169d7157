"""Reading and writing a rule pack."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import msgspec
import tomli_w

from erosiondesk.bundled import shipped_packs
from erosiondesk.law.packs import shipped, upgrading
from erosiondesk.law.packs.validation import validate_pack
from erosiondesk.law.rules.pack import Pack
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.toml_files import convert, read_toml

#: The table of a pack's file that has an office's calendar, fees, figures and wording.
OFFICE = "office"


def load_pack(name_or_path: str, beside: Path = Path()) -> Pack:
    """A shipped pack, or the pack in a file, with the rules of office policy that it lacks.

    A file that an earlier release saved is brought up to date, as an office would be.
    """
    name = name_or_path.strip().lower()
    if name in shipped_packs():
        return upgrading.with_policy(shipped.current().ordinances[name])
    if name == shipped.GENERAL:
        return upgrading.with_policy(shipped.general())
    path = beside / name_or_path
    if path.suffix.lower() != ".toml":
        choices = ", ".join([*shipped_packs(), shipped.GENERAL])
        raise Refused(
            f"There is no ordinance `{name_or_path}`. Use {choices} or a pack's .toml file."
        )
    tables = {key: table for key, table in read_toml(path).items() if key != OFFICE}
    pack = convert(tables, Pack, str(path))
    pack = upgrading.upgraded(pack, upgrading.likely_origin(pack))
    refuse_if_any(Problem(f"{path}: {problem}") for problem in validate_pack(pack))
    return pack


def as_toml(pack: Pack, office: msgspec.Struct | None = None) -> str:
    """The pack as TOML, with every version of every rule."""
    plain, more = (msgspec.to_builtins(x, builtin_types=(date, Decimal)) for x in (pack, office))
    return tomli_w.dumps(plain | ({OFFICE: more} if more else {}))
