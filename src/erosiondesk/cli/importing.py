"""The `import` command, for old records, parcels or a rain file, and `rain fetch`."""

import json
import sys
from argparse import Namespace
from typing import Any

from msgspec.structs import asdict, replace

from erosiondesk import collector, formatting
from erosiondesk.cli.prompts import open_desk
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Refused
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.rejects import rejects_table
from erosiondesk.spreadsheets import importing, rain_importing, rain_log
from erosiondesk.spreadsheets.columns import accounting
from erosiondesk.spreadsheets.columns.layout import SheetLayout, best_sheet, remapped
from erosiondesk.spreadsheets.columns.matching import Fields
from erosiondesk.spreadsheets.files.sheets import Sheet, read_sheets
from erosiondesk.spreadsheets.importing import ImportResult
from erosiondesk.spreadsheets.kinds import KINDS
from erosiondesk.spreadsheets.rows import ReadingChoices


@collector.paused()  # Nearly every object that an import creates lives until the program ends.
def import_file(args: Namespace) -> None:
    if args.what == "forms":
        from erosiondesk.cli.filing import import_forms

        import_forms(args)
        return
    if args.what == "map":
        from erosiondesk.cli.mapping import import_map

        import_map(args)
        return
    if args.layer or args.crs:
        raise Refused("--layer and --crs are only for a map.")
    is_rain = args.what == "rain"
    if (args.station or args.unit) and not is_rain:
        print("Warning: --station and --unit are only for rain.", file=sys.stderr)
    if args.update and (is_rain or not KINDS[args.what].can_update):
        raise Refused("Only parcels can be updated by an import.")
    if args.rejects and args.rejects.resolve() == args.file.resolve():
        raise Refused("The rejected rows cannot be saved over the file that they come from.")
    if args.municipality and args.what != "parcels":
        raise Refused("Only parcels are kept by municipality.")
    vocabulary = None if is_rain else KINDS[args.what].reader.vocabulary
    if args.status and not vocabulary:
        raise Refused("Only permits, violations and sureties have statuses.")
    with open_desk(args) as desk:
        pack = desk.rules.pack
        fields = rain_log.FIELDS if is_rain else KINDS[args.what].reader.fields_under(pack)
        every_sheet = read_sheets(args.file)
        sheet = best_sheet(every_sheet, fields, args.sheet)
        guess = (
            rain_log.layout_of(sheet)
            if is_rain
            else importing.layout_of(desk, KINDS[args.what], sheet)
        )
        layout = remapped(guess, dict(args.map), fields)
        import_sheet = _import_rain if is_rain else _import_records
        try:
            result, extra_json = import_sheet(desk, sheet, layout, args)
        except Refused as refusal:
            advised = (p.message + _advice(p.field, fields, layout) for p in refusal.problems)
            raise Refused(*advised) from refusal
    if args.rejects and result.rejected:
        try:
            write_tables(rejects_table(sheet, layout, result.rejected), args.rejects)
        except Refused:  # The good rows are in by now, so what happened must still be told.
            _report(result, extra_json, sheet, layout, Namespace(**vars(args) | {"rejects": None}))
            raise
    if others := [
        f"{each.name} (hidden)" if each.is_hidden else each.name
        for each in every_sheet
        if each is not sheet and not args.sheet
    ]:
        skipped = formatting.listed(others, "or")
        result.notices.append(
            f"The sheet {sheet.name} was read, but not {skipped}. Choose another with --sheet."
        )
    if vocabulary and result.statuses:
        described = "; ".join(map(vocabulary.describe, result.statuses))
        result.notices.append(f"Statuses: {described}. Change one with --status WORD=MEANING.")
    _report(result, extra_json, sheet, layout, args)


def fetch_rain(args: Namespace) -> None:
    from erosiondesk.spreadsheets import rain_feed

    with open_desk(args) as desk:
        own = desk.settings.weather
        if not (station := (args.station or own.station).strip()):
            raise Refused("This office has not chosen a gauge. Name one with --station.")
        weather = replace(
            own,
            station=station,
            read_at=own.read_at if station == own.station else None,
            gauge_service=args.service or own.gauge_service,
        )
        last = args.last or desk.today
        first = args.first or min(last, rain_feed.first_day(desk, station))
        sheet = rain_feed.fetch(weather, first, last)
        result = rain_feed.save(desk, sheet)
        _report(result, _rain_days(desk, result), sheet, rain_feed.LAYOUT, args)


def _report(
    result: ImportResult[Any],
    extra_json: dict[str, list[str]],
    sheet: Sheet,
    layout: SheetLayout,
    args: Namespace,
) -> None:
    mapping = {field: layout.header_of(field) for field in layout.columns}
    unused = accounting.unused_columns(sheet, layout)
    for notice in result.notices:
        print(notice, file=sys.stderr)
    if args.json:
        report = {
            "added": len(result.added),
            "unchanged": len(result.unchanged),
            "rejected": [{"row": x.row, "reason": x.reason} for x in result.rejected],
            "set_aside": [{"row": x.row, "reason": x.reason} for x in result.set_aside],
            "notices": result.notices,
            "columns": mapping,
            "unused_columns": unused,
            "statuses": [asdict(word) for word in result.statuses],
        }
        print(json.dumps(report | extra_json))
        return
    print("Columns:", ", ".join(f"{field} = {column}" for field, column in mapping.items()))
    if unused:
        print("Not used:", ", ".join(unused))
    for note in result.rejected:
        print(f"Row {note.row} is rejected. {note.reason}", file=sys.stderr)
    if "triggering_days" in extra_json:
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
    kind = KINDS[args.what]
    vocabulary = kind.reader.vocabulary
    meanings = {keys.key(word): vocabulary.named(each) for word, each in args.status if vocabulary}
    choices = ReadingChoices(meanings, args.municipality or "")
    job = importing.ImportJob(kind, args.file.name, sheet, layout, args.update, choices)
    run = importing.preview if args.dry_run else importing.run_import
    return run(desk, job, job.read(desk)), {}


def _import_rain(desk: Desk, sheet: Sheet, layout: SheetLayout, args: Namespace) -> Result:
    log = rain_log.RainFile(sheet, layout).read(desk.today, args.unit, args.station)
    result = rain_importing.import_rain(desk, log, args.file.name, dry_run=args.dry_run)
    return result, _rain_days(desk, result)


def _rain_days(desk: Desk, result: ImportResult[Any]) -> dict[str, list[str]]:
    return {
        "triggering_days": [str(each.on) for each in rain_importing.storms(desk, result)],
        "snow_days": [str(each.on) for each in rain_importing.snowfalls(desk, result)],
    }


def _advice(field: str, fields: Fields, layout: SheetLayout) -> str:
    """The flag that settles a problem with that field."""
    flags = {"unit": " Use --unit in, mm or tenth-mm.", "station": " Use --station."}
    is_unmapped = field in fields and field not in layout.columns
    return flags.get(field, f" Name it with --map {field}=COLUMN." if is_unmapped else "")
