"""Reading the TOML files that people write: rule packs and case files."""

import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from erosiondesk import formatting, text_files
from erosiondesk.problems import Refused

T = TypeVar("T")
_LARGEST = 10**15


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a TOML file. Numbers with a fraction are read as exact decimals."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise Refused(f"{path}: cannot be read ({error.strerror}).") from error
    text = text_files.decode(raw, str(path))
    try:
        parsed = tomllib.loads(re.sub(r"\r\n?", "\n", text), parse_float=Decimal)
        return {key: _checked(value, f"{path}: `{key}") for key, value in parsed.items()}
    except (ValueError, RecursionError) as error:
        raise Refused(f"{path}: this is not valid TOML. {error}.") from error


def _checked(value: Any, where: str) -> Any:
    """The value without control characters in its text. A number that is no use is refused."""
    match value:
        case dict():
            return {key: _checked(each, f"{where}.{key}") for key, each in value.items()}
        case list():
            return [_checked(each, where) for each in value]
        case str():
            return formatting.without_controls(value)
        case int() | Decimal() if not (Decimal(value).is_finite() and -_LARGEST < value < _LARGEST):
            raise Refused(f"{where}` must be a number of up to 15 digits.")
    return value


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
