"""Reading the TOML files that people write: rule packs and case files."""

import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from erosiondesk import text_files
from erosiondesk.problems import Refused

T = TypeVar("T")


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a TOML file. Numbers with a fraction are read as exact decimals."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise Refused(f"{path}: cannot be read ({error.strerror}).") from error
    text = text_files.decode(raw, str(path))
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", text), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise Refused(f"{path}: this is not valid TOML. {error}.") from error


def convert(data: object, into: type[T], where: str) -> T:
    """Convert parsed TOML to `into`, or refuse with a message that starts with `where`."""
    try:
        return msgspec.convert(data, into)
    except msgspec.ValidationError as error:
        message = str(error).replace("`$.", "`").replace(" - at ", " at ")
        message = re.sub(r"^Object (contains )?", "", message).replace(" field ", " key ")
        raise Refused(f"{where}: {message}.") from error


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """The message for an unknown name, suggesting the closest known one."""
    close = get_close_matches(str(name), list(known), n=1)
    return f"unknown {what} `{name}`." + (f" Did you mean `{close[0]}`?" if close else "")
