"""Running a command. Exit codes: 0 done, 1 refused or check failed, 2 bad usage."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from erosiondesk.cli import streams
from erosiondesk.cli.commands import CommandName, handler
from erosiondesk.local_files import log_error
from erosiondesk.problems import Refused


def main(argv: Sequence[str] | None = None) -> int:
    streams.prepare()
    args = _parse(sys.argv[1:] if argv is None else argv)
    try:
        return handler(args.command)(args) or 0
    except Refused as refusal:
        streams.show_error(str(refusal))
    except KeyboardInterrupt:
        pass
    except Exception as error:
        if not streams.is_closed_pipe(error):
            streams.show_error(f"Something unexpected went wrong: {error}\n{log_error(error)}")
    return 1


def _parse(argv: Sequence[str]) -> Namespace:
    """A shortcut gives no arguments, and a double-click gives a file. Neither needs the parser."""
    if not argv or (len(argv) == 1 and _names_a_file(argv[0])):
        return Namespace(command="open", db=argv[0] if argv else None)
    from erosiondesk.cli import arguments

    return arguments.parse(argv)


def _names_a_file(word: str) -> bool:
    """Whether an argument looks like a path. Any other word is a command, perhaps mistyped."""
    if word.startswith("-") or word in get_args(CommandName):
        return False
    return Path(word).exists() or any(c in word for c in "./\\")
