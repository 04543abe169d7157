"""The arguments of each command."""

import argparse
import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from erosiondesk import __version__
from erosiondesk.cli.commands import CommandName
from erosiondesk.municipality import KINDS
from erosiondesk.spreadsheets.values import parse_date


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="erosiondesk",
        description="Permits and deadlines for a village's erosion control ordinance. "
        "With no command, or with only an office's file, it opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"ErosionDesk {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: CommandName, text: str, *, db: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text)
        sub.set_defaults(command=name)
        if db:
            sub.add_argument(
                "--db", required=True, help="the office's file, or its server's address"
            )
        return sub

    sub = command("open", "open the window")
    sub.add_argument("db", metavar="DB", nargs="?", help="default: the office last used")

    sub = command("demo", "open a sample village, separate from real records")
    sub.add_argument("--ordinance", metavar="waterford|grantsburg|PACK.toml")

    sub = command("init", "make a new office; never overwrites")
    sub.add_argument("db", metavar="DB")
    sub.add_argument("--ordinance", required=True, metavar="waterford|grantsburg|general|PACK.toml")
    sub.add_argument("--name", help="the municipality's name")
    sub.add_argument("--kind", choices=KINDS, help="the kind of municipality, if not the pack's")
    sub.add_argument(
        "--time-zone", metavar="ZONE", help="such as America/Denver, if not the pack's"
    )
    sub.add_argument("--demo", action="store_true", help="fill it with the sample village")

    sub = command("import", "import a spreadsheet, a filled-in form or a map layer", db=True)
    sub.add_argument(
        "what", choices=["permits", "violations", "sureties", "parcels", "rain", "forms", "map"]
    )
    sub.add_argument("file", metavar="FILE", type=Path)
    sub.add_argument("--station", help="for rain: which of the file's stations")
    sub.add_argument(
        "--unit", choices=["in", "mm", "tenth-mm"], help="for rain, if the file does not say"
    )
    sub.add_argument("--rejects", metavar="FILE", type=Path, help="save the rejected rows here")
    sub.add_argument(
        "--update", action="store_true", help="for parcels: also update rows that have changed"
    )
    sub.add_argument("--layer", choices=["parcels", "water", "wetlands", "roads", "limits"])
    sub.add_argument("--crs", metavar="EPSG", help="for a map, if the file does not say")
    sub.add_argument("--sheet", help="a sheet's name or number, or a layer's name")
    sub.add_argument(
        "--map", metavar="FIELD=COLUMN", type=_pair, nargs="+", action="extend", default=[]
    )
    sub.add_argument(
        "--status", metavar="WORD=MEANING", type=_pair, nargs="+", action="extend", default=[]
    )
    sub.add_argument("--municipality", metavar="NAME", help="for parcels: keep only these")
    sub.add_argument("--dry-run", action="store_true", help="say what would happen; change nothing")
    sub.add_argument("--json", action="store_true")

    sub = command("rain", "fetch a public gauge's daily rain", db=True)
    sub.set_defaults(dry_run=False)
    sub.add_argument("verb", choices=["fetch"])
    sub.add_argument("--station", metavar="ID", help="default: the office's gauge")
    sub.add_argument("--from", dest="first", metavar="DATE", type=_date, help="default: catch up")
    sub.add_argument("--to", dest="last", metavar="DATE", type=_date, help="default: today")
    sub.add_argument("--service", metavar="URL", help="default: the office's, or else ACIS")
    sub.add_argument("--json", action="store_true")

    sub = command("attach", "put files and e-mails on a case", db=True)
    sub.add_argument("files", metavar="FILE", type=Path, nargs="+")
    sub.add_argument("--case", required=True, metavar="NUMBER")

    sub = command("form", "write a blank fillable form", db=True)
    sub.add_argument("what", choices=["application", "permittee", "field-sheet"])
    sub.add_argument("--case", metavar="NUMBER", help="for any form but the application")
    sub.add_argument("--out", required=True, metavar="FILE.pdf", type=Path)

    sub = command("export", "write a list as a workbook or CSV", db=True)
    lists = ["permits", "violations", "people", "sureties", "ledger", "parcels", "rain"]
    sub.add_argument("what", choices=[*lists, "journal", "tax-roll", "sites"])
    sub.add_argument("--out", required=True, metavar="FILE.xlsx|.csv|.iif|.geojson|.kml", type=Path)
    for_books = "for the journal or the tax roll"
    sub.add_argument("--from", dest="first", metavar="DATE", type=_date, help=for_books)
    sub.add_argument("--to", dest="last", metavar="DATE", type=_date, help=for_books)
    sub.add_argument("--layout", metavar="NAME", help=f"{for_books}; default: plain")

    sub = command("due", "list the open deadlines", db=True)
    sub.add_argument("--as-of", metavar="DATE", type=_date, help="default: now")
    sub.add_argument("--all", action="store_true", help="also tasks, and what is now allowed")
    sub.add_argument("--json", action="store_true")
    sub.add_argument("--out", metavar="FILE.ics|.xlsx|.csv", type=Path)

    sub = command("find", "list what the search box finds, in its order", db=True)
    sub.add_argument("text", metavar="TEXT")
    sub.add_argument("--json", action="store_true")
    sub.add_argument("--people", action="store_true", help="with --json, list the people too")

    sub = command("report", "write the board packet or another report", db=True)
    sub.add_argument("what", choices=["board", "audit", "counts"])
    sub.add_argument("--from", dest="first", required=True, metavar="DATE", type=_date)
    sub.add_argument("--to", dest="last", required=True, metavar="DATE", type=_date)
    sub.add_argument("--out", required=True, metavar="FILE.xlsx|.pdf", type=Path)

    sub = command("backup", "write the whole office to one file", db=True)
    sub.add_argument("--out", required=True, metavar="FILE", type=Path)

    sub = command("restore", "make a new office from a backup", db=True)
    sub.add_argument("file", metavar="FILE", type=Path)

    sub = command("verify", "check that the records are intact", db=True)
    sub.add_argument("--against", metavar="BACKUP", type=Path, help="also compare with this backup")

    sub = command("rules", "run case files and compare with [expect]")
    sub.add_argument("verb", choices=["try"])
    sub.add_argument("files", metavar="CASE.toml", type=Path, nargs="+")
    sub.add_argument("--json", action="store_true")

    sub = command("self-test", "check an install on the demo, or every case of an office")
    sub.add_argument("--screenshots", metavar="DIR", type=Path)
    sub.add_argument("--db", help="check a temporary copy of this office, instead of the demo")
    sub.add_argument(
        "--letters", metavar="DIR", type=Path, help="with --db, write its letters here"
    )

    if sys.platform == "linux":
        sub = command("desktop-entry", "add it to the applications menu")
        sub.add_argument("--remove", action="store_true", help="remove it from the menu")

    return parser.parse_args(argv)


def _date(text: str) -> date:
    try:
        return parse_date(text, date.today())
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{error} Write it like 2027-06-15.") from None


def _pair(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"“{text}” has no equals sign.")
    return field, column
