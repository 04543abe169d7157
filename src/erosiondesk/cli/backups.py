"""The `backup`, `restore` and `verify` commands."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from erosiondesk.cli import prompts
from erosiondesk.cli.prompts import open_desk
from erosiondesk.office.backups import backups, restoring, verifying
from erosiondesk.problems import Damaged, SecretNeeded

T = TypeVar("T")


def backup(args: Namespace) -> None:
    prompts.with_location(args.db, lambda location: backups.make_file(location, args.out))
    print(f"Made {args.out}, and read it back. {restoring.contents(args.out)}")


def restore(args: Namespace) -> None:
    contents, passphrase = _with_passphrase(partial(restoring.contents, args.file))
    notice = prompts.with_location(
        args.db, lambda location: restoring.restore(args.file, location, passphrase)
    )
    print(f"Restored {contents}")
    if notice:
        print(notice, file=sys.stderr)


def verify(args: Namespace) -> int:
    try:
        with open_desk(args) as desk:
            problems = verifying.find_problems(desk)
            if args.against:
                problems += _with_passphrase(partial(verifying.compare_with, desk, args.against))[0]
            notes = [] if problems else verifying.history_notes(desk)
    except Damaged as refusal:
        problems = [str(refusal), *prompts.with_location(args.db, verifying.problems_of_unopened)]
    if problems:
        print(*problems, sep="\n", file=sys.stderr)
        return 1
    print(f"No problems were found in {verifying.CHECKED}.", *notes, sep="\n")
    return 0


def _with_passphrase(read: Callable[[str | None], T]) -> tuple[T, str | None]:
    """Read a backup, asking for its passphrase if it has one. That is returned too."""
    try:
        return read(None), None
    except SecretNeeded as refusal:
        passphrase = prompts.secret("Passphrase: ", refusal)
    return read(passphrase), passphrase
