"""The `import map` and `export sites` commands."""

import json
import sys
from argparse import Namespace
from contextlib import nullcontext

from msgspec.structs import asdict

from erosiondesk import formatting
from erosiondesk.cli.prompts import open_desk
from erosiondesk.problems import Refused
from erosiondesk.reports import maps
from erosiondesk.spreadsheets import map_importing
from erosiondesk.spreadsheets.map_importing import MapJob

_FLAGS = {"crs": " Use --crs.", "sheet": " Use --sheet.", "number": " Use --map number=COLUMN."}


def import_map(args: Namespace) -> None:
    if not args.layer:
        raise Refused("Say what the file holds with --layer.")
    if args.layer != "parcels" and (args.municipality or args.update or args.map):
        raise Refused("--municipality, --update and --map are only for a layer of parcels.")
    if args.status or args.rejects or args.station or args.unit:
        raise Refused("A map takes no --status, --rejects, --station or --unit.")
    choices = args.sheet or "", args.crs or "", args.municipality or ""
    job = MapJob(args.file, args.layer, *choices, dict(args.map), args.update)
    try:
        with open_desk(args) as desk, desk.rehearsal() if args.dry_run else nullcontext():
            loaded = map_importing.load(desk, job)
    except Refused as refusal:
        advised = (each.message + _FLAGS.get(each.field, "") for each in refusal.problems)
        raise Refused(*advised) from refusal
    rejected = (f"Row {each.row} is rejected. {each.reason}" for each in loaded.rejected)
    for notice in (*loaded.notices, *(() if args.json else rejected)):
        print(notice, file=sys.stderr)
    if args.json:
        print(json.dumps(asdict(loaded) | {"rejected": [asdict(x) for x in loaded.rejected]}))
    else:
        print(f"{loaded}{' Nothing was saved.' * args.dry_run}")


def export_sites(args: Namespace) -> None:
    with open_desk(args) as desk:
        print(
            f"Wrote {formatting.counted(maps.export_sites(desk, args.out), 'site')} to {args.out}."
        )
