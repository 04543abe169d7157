"""The `import` command, for old records, a parcel list or a rain gauge file."""

import json
import sys
from argparse import Namespace
from typing import Any

from msgspec.structs import asdict

from erosiondesk import collector, formatting
from erosiondesk.cli.prompts import open_desk
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Refused
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.rejects import rejects_table
from erosiondesk.spreadsheets import columns, importing, rain_importing, rain_log, sheets
from erosiondesk.spreadsheets.columns import SheetLayout
from erosiondesk.spreadsheets.importing import ImportResult
from erosiondesk.spreadsheets.kinds import KINDS
from erosiondesk.spreadsheets.sheets import Sheet


@collector.paused()  # Nearly every object that an import creates lives until the program ends.
def import_file(args: Namespace) -> None:
    is_rain = args.what == "rain"
    if args.update and (is_rain or not KINDS[args.what].can_update):
        raise Refused("Only parcels can be updated by an import.")
    if args.rejects and args.rejects.resolve() == args.file.resolve():
        raise Refused("The rejected rows cannot be saved over the file that they come from.")
    fields = rain_log.FIELDS if is_rain else KINDS[args.what].reader.fields
    with open_desk(args) as desk:
        every_sheet = sheets.read_sheets(args.file)
        sheet = columns.best_sheet(every_sheet, fields, args.sheet)
        guess = (
            rain_log.layout_of(sheet)
            if is_rain
            else importing.layout_of(desk, KINDS[args.what], sheet)
        )
        layout = columns.remapped(guess, dict(args.map), fields)
        import_sheet = _import_rain if is_rain else _import_records
        result, extra_json = import_sheet(desk, sheet, layout, args)
    if args.rejects and result.rejected:
        write_tables(rejects_table(sheet, layout, result.rejected), args.rejects)
    if others := [each.name for each in every_sheet if each is not sheet and not args.sheet]:
        skipped = formatting.listed(others, "or")
        result.notices.append(
            f"The sheet {sheet.name} was read, but not {skipped}. Choose another with --sheet."
        )
    mapping = {field: layout.column_name(index) for field, index in layout.columns.items()}
    for notice in result.notices:
        print(notice, file=sys.stderr)
    if args.json:
        report = {
            "added": len(result.added),
            "unchanged": len(result.unchanged),
            "rejected": [asdict(note) for note in result.rejected],
            "set_aside": [asdict(note) for note in result.set_aside],
            "notices": result.notices,
            "columns": mapping,
        }
        print(json.dumps(report | extra_json))
        return
    print("Columns:", ", ".join(f"{field} = {column}" for field, column in mapping.items()))
    for note in result.rejected:
        print(f"Row {note.row} is rejected. {note.reason}", file=sys.stderr)
    if is_rain:
        days = ", ".join(extra_json["triggering_days"]) or "none"
        print("Days that require an inspection:", days)
    print(
        f"{len(result.added)} {'would be added' if args.dry_run else 'added'}, "
        f"{len(result.unchanged)} already on file, {len(result.rejected)} rejected, "
        f"{len(result.set_aside)} set aside."
    )


#: An import's result, and any extra keys for the JSON output.
Result = tuple[ImportResult[Any], dict[str, list[str]]]


def _import_records(desk: Desk, sheet: Sheet, layout: SheetLayout, args: Namespace) -> Result:
    job = importing.ImportJob(KINDS[args.what], args.file.name, sheet, layout, args.update)
    try:
        log = job.read(desk)
    except Refused as refusal:
        advice = f"Name it with --map {job.kind.reader.needed}=COLUMN."
        raise Refused(*refusal.problems, advice) from refusal
    run = importing.preview if args.dry_run else importing.run_import
    return run(desk, job, log), {}


def _import_rain(desk: Desk, sheet: Sheet, layout: SheetLayout, args: Namespace) -> Result:
    try:
        log = rain_log.RainFile(sheet, layout).read(desk.today, args.unit, args.station)
    except Refused as refusal:
        flags = {"unit": " Use --unit in, mm or tenth-mm.", "station": " Use --station."}
        raise Refused(*(p.message + flags.get(p.field, "") for p in refusal.problems)) from refusal
    result = rain_importing.import_rain(desk, log, args.file.name, dry_run=args.dry_run)
    return result, {"triggering_days": [str(r.on) for r in rain_importing.storms(desk, result)]}
