"""Opening an office from the command line, and prompting for secrets not in the keyring."""

import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from getpass import getpass
from typing import TypeVar

from erosiondesk import secret_store
from erosiondesk.office import opening
from erosiondesk.office.core.desk import Desk
from erosiondesk.office_location import OfficeLocation, Server, parse_location
from erosiondesk.problems import SecretNeeded

T = TypeVar("T")


def secret(prompt: str, refusal: SecretNeeded) -> str:
    """Prompt for a secret, or read it from piped input. Raise `refusal` if none is given."""
    if sys.stdin is None:
        raise refusal
    typed = getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    if not typed:
        raise refusal
    return typed


def with_location(address: str, action: Callable[[OfficeLocation], T]) -> T:
    """Run `action` on the office at `address`.

    If a server needs a password, prompt for it, try again, and save it in the keyring.
    """
    location = parse_location(address)
    try:
        return action(location)
    except SecretNeeded as refusal:
        if not isinstance(location, Server):
            raise
        password = secret(f"Password of {location.user}: ", refusal)
    result = action(replace(location, password=password))
    secret_store.keep(str(location), password)
    return result


def open_desk(args: Namespace) -> closing[Desk]:
    return closing(with_location(args.db, partial(opening.open_office, user=opening.local_user())))
