"""`import`: a permit log or a rain gauge's file."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from erosiondesk.cli.records import open_desk
from erosiondesk.intake import columns, importing, permit_log, rain_log, sheets
from erosiondesk.intake.columns import Layout
from erosiondesk.intake.importing import Account
from erosiondesk.intake.sheets import Sheet
from erosiondesk.law import words
from erosiondesk.office.desk import Desk
from erosiondesk.problems import Refused


def import_file(args: Namespace) -> None:
    is_rain = args.what == "rain"
    fields = rain_log.FIELDS if is_rain else permit_log.FIELDS
    with open_desk(args) as desk:
        every_sheet = sheets.read_sheets(args.file)
        sheet = columns.best_sheet(every_sheet, fields, args.sheet)
        guess = rain_log.layout_of(sheet) if is_rain else columns.find_layout(sheet.rows, fields)
        layout = columns.remapped(guess, dict(args.map), fields)
        account, more = (_rain if is_rain else _permits)(desk, sheet, layout, args)
    if others := [each.name for each in every_sheet if each is not sheet and not args.sheet]:
        skipped = f"not {words.listed(others, 'or')}. Choose another with --sheet"
        account.notices.append(f"The sheet {sheet.name} was read, but {skipped}.")
    mapping = {field: layout.column_name(index) for field, index in layout.columns.items()}
    for notice in account.notices:
        print(notice, file=sys.stderr)
    if args.json:
        counts = {"added": len(account.added), "unchanged": len(account.unchanged)}
        notes = {
            k: [asdict(note) for note in getattr(account, k)] for k in ("rejected", "set_aside")
        }
        print(json.dumps(counts | notes | {"notices": account.notices, "columns": mapping} | more))
        return
    print("Columns:", ", ".join(f"{field} = {column}" for field, column in mapping.items()))
    for note in account.rejected:
        print(f"Row {note.row} is rejected. {note.reason}", file=sys.stderr)
    if is_rain:
        print("Days that call for an inspection:", ", ".join(more["triggering_days"]) or "none")
    print(
        f"{len(account.added)} {'would be added' if args.dry_run else 'added'}, "
        f"{len(account.unchanged)} already on file, {len(account.rejected)} rejected, "
        f"{len(account.set_aside)} set aside."
    )


Result = tuple[Account[Any], dict[str, list[str]]]


def _permits(desk: Desk, sheet: Sheet, layout: Layout, args: Namespace) -> Result:
    try:
        log = permit_log.read_log(sheet, layout, desk.today)
    except Refused as refusal:
        raise Refused(*refusal.problems, "Name it with --map number=COLUMN.") from refusal
    return importing.import_log(desk, log, args.file.name, dry_run=args.dry_run), {}


def _rain(desk: Desk, sheet: Sheet, layout: Layout, args: Namespace) -> Result:
    try:
        log = rain_log.RainFile(sheet, layout).read(desk.today, args.unit, args.station)
    except Refused as refusal:
        flags = {"unit": " Use --unit in, mm or tenth-mm.", "station": " Use --station."}
        raise Refused(*(p.message + flags.get(p.field, "") for p in refusal.problems)) from refusal
    account = importing.import_rain(desk, log, args.file.name, dry_run=args.dry_run)
    return account, {"triggering_days": [str(r.on) for r in importing.storms(desk, account)]}
