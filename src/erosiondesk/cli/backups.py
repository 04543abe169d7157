"""`backup`, `restore` and `verify`."""

import sys
from argparse import Namespace

from erosiondesk.cli import prompts
from erosiondesk.cli.prompts import open_desk
from erosiondesk.office.backups import backups, restoring, verifying
from erosiondesk.problems import SecretNeeded


def backup(args: Namespace) -> None:
    prompts.at(args.db, lambda place: backups.make_file(place, args.out))
    print(f"Made {args.out}, and read it back. {restoring.contents(args.out)}")


def restore(args: Namespace) -> None:
    passphrase = None
    try:
        held = restoring.contents(args.file)
    except SecretNeeded as refusal:
        passphrase = prompts.secret("Passphrase: ", refusal)
        held = restoring.contents(args.file, passphrase)
    news = prompts.at(args.db, lambda place: restoring.restore(args.file, place, passphrase))
    print(f"Restored {held}")
    if news:
        print(news, file=sys.stderr)


def verify(args: Namespace) -> int:
    with open_desk(args) as desk:
        faults = verifying.find_problems(desk)
    if faults:
        print(*faults, sep="\n", file=sys.stderr)
        return 1
    print(f"No problems were found in {verifying.CHECKED}.")
    return 0
