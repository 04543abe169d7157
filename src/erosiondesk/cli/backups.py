"""The `backup`, `restore` and `verify` commands."""

import sys
from argparse import Namespace

from erosiondesk.cli import prompts
from erosiondesk.cli.prompts import open_desk
from erosiondesk.office.backups import backups, restoring, verifying
from erosiondesk.problems import SecretNeeded


def backup(args: Namespace) -> None:
    prompts.with_location(args.db, lambda location: backups.make_file(location, args.out))
    print(f"Made {args.out}, and read it back. {restoring.contents(args.out)}")


def restore(args: Namespace) -> None:
    passphrase = None
    try:
        contents = restoring.contents(args.file)
    except SecretNeeded as refusal:
        passphrase = prompts.secret("Passphrase: ", refusal)
        contents = restoring.contents(args.file, passphrase)
    notice = prompts.with_location(
        args.db, lambda location: restoring.restore(args.file, location, passphrase)
    )
    print(f"Restored {contents}")
    if notice:
        print(notice, file=sys.stderr)


def verify(args: Namespace) -> int:
    with open_desk(args) as desk:
        problems = verifying.find_problems(desk)
    if problems:
        print(*problems, sep="\n", file=sys.stderr)
        return 1
    print(f"No problems were found in {verifying.CHECKED}.")
    return 0
