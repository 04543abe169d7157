"""The commands, and the function that runs each."""

from argparse import Namespace
from collections.abc import Callable
from typing import Literal, assert_never

CommandName = Literal[
    "open",
    "demo",
    "init",
    "import",
    "rain",
    "attach",
    "form",
    "export",
    "due",
    "find",
    "report",
    "backup",
    "restore",
    "verify",
    "rules",
    "self-test",
    "desktop-entry",
]
Handler = Callable[[Namespace], int | None]


def handler(name: CommandName) -> Handler:
    """The function that runs a command.

    Only that command's module is imported, so the window starts fast and other commands need no Qt.
    """
    match name:
        case "open":
            from erosiondesk.cli.window import open_window

            return open_window
        case "demo":
            from erosiondesk.cli.window import demo

            return demo
        case "init":
            from erosiondesk.cli.records import init

            return init
        case "import":
            from erosiondesk.cli.importing import import_file

            return import_file
        case "rain":
            from erosiondesk.cli.importing import fetch_rain

            return fetch_rain
        case "attach":
            from erosiondesk.cli.filing import attach

            return attach
        case "form":
            from erosiondesk.cli.filing import write_form

            return write_form
        case "export":
            from erosiondesk.cli.records import export

            return export
        case "due":
            from erosiondesk.cli.records import due

            return due
        case "find":
            from erosiondesk.cli.finding import find

            return find
        case "report":
            from erosiondesk.cli.reports import report

            return report
        case "backup":
            from erosiondesk.cli.backups import backup

            return backup
        case "restore":
            from erosiondesk.cli.backups import restore

            return restore
        case "verify":
            from erosiondesk.cli.backups import verify

            return verify
        case "rules":
            from erosiondesk.cli.rules import try_files

            return try_files
        case "self-test":
            from erosiondesk.cli.window import self_test

            return self_test
        case "desktop-entry":
            from erosiondesk.cli.desktop_entry import install

            return install
    assert_never(name)
