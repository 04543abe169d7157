"""Reaching an office, and asking at the terminal for a secret that the keyring does not hold."""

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
    """From standard input, if that is no terminal."""
    if sys.stdin is None:
        raise refusal
    typed = getpass(prompt) if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    if not typed:
        raise refusal
    return typed


def at(address: str, action: Callable[[OfficeLocation], T]) -> T:
    place = parse_location(address)
    try:
        return action(place)
    except SecretNeeded as refusal:
        if not isinstance(place, Server):
            raise
        password = secret(f"Password of {place.user}: ", refusal)
    done = action(replace(place, password=password))
    secret_store.keep(str(place), password)
    return done


def open_desk(args: Namespace) -> closing[Desk]:
    return closing(at(args.db, partial(opening.open_office, user=opening.local_user())))
