"""The `init`, `export` and `due` commands."""

import json
import sys
from argparse import Namespace
from datetime import date
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.cli import prompts
from erosiondesk.cli.prompts import open_desk
from erosiondesk.law.calendar.counting import end_of_day
from erosiondesk.law.calendar.holidays import COMMON_CLOSURES
from erosiondesk.law.packs import localizing, shipped
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office import opening
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.explaining import explanations
from erosiondesk.office.cases import lists, parcels
from erosiondesk.office.config import configure, pack_files
from erosiondesk.office.core.listing import AnyListing
from erosiondesk.office.core.settings import Settings, Village
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.people import overview
from erosiondesk.office.treasury import reports as money
from erosiondesk.office.weather import rain
from erosiondesk.office_location import OfficeLocation, Server, parse_location
from erosiondesk.problems import Refused, refuse_if_any
from erosiondesk.reports import due as due_report
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import table_of
from erosiondesk.reports.treasury import layouts
from erosiondesk.scratch import scratch_folder


def init(args: Namespace) -> None:
    location = parse_location(args.db)
    source, extras = pack_files.load(args.ordinance)
    pack = localizing.with_kind(source, args.kind or source.kind)
    pack = replace(pack, time_zone=args.time_zone or pack.time_zone)
    if not (args.name or args.demo or pack.name != shipped.general().name):
        raise Refused("With the general pack, give the office's --name.")
    village = Village(args.name or pack.municipality or f"Village of {pack.name}")
    settings = pack_files.first_settings(village, pack, extras, source)
    refuse_if_any(configure.problems(settings))
    if isinstance(location, Path):
        _create_office(location, settings, args)
    else:
        with scratch_folder() as folder:
            draft = folder / "office"
            _create_office(draft, settings, args)
            prompts.with_location(args.db, partial(_copy_to_server, draft))
    for missing in rule_ids.missing_from(pack):
        print(f"Warning: {missing}", file=sys.stderr)
    if args.demo:
        if args.name:
            print("Warning: --name was not used. The sample has its own.", file=sys.stderr)
        print(f"Made {location}, with the sample village under {pack.title}.")
        return
    holidays = formatting.listed(holiday.name for holiday in COMMON_CLOSURES)
    if blank := sum(rule.blank for rule in pack.rules):
        print(
            f"Warning: {blank} rules are blank. Fill them in under Settings, Questions.",
            file=sys.stderr,
        )
    print(f"Made {location}, under {pack.title}.")
    if extras.parts:
        taken = (formatting.lower_first(pack_files.EXTRAS[name]) for name in extras.parts)
        print(f"It starts with {formatting.listed(taken)} in the pack. Check them in Settings.")
    if not extras.calendar:
        print(f"Office days are Monday to Friday, except {holidays}. Check that in Settings.")


def _create_office(path: Path, settings: Settings, args: Namespace) -> None:
    if args.demo:
        from erosiondesk.reports.demo import create_demo

        create_demo(path, settings.pack, opening.local_user()).close()
        return
    opening.create(path, settings, opening.local_user()).close()


def _copy_to_server(draft: Path, location: OfficeLocation) -> None:
    from erosiondesk.office.backups import sharing

    assert isinstance(location, Server)
    sharing.copy_to_server(draft, location)


def export(args: Namespace) -> None:
    if args.what == "sites" and not (args.first or args.last or args.layout):
        from erosiondesk.cli.mapping import export_sites

        export_sites(args)
        return
    write = _export_for_books if args.what in (layouts.JOURNAL, layouts.TAX_ROLL) else _export_list
    print(f"Wrote {formatting.counted(write(args), 'row')} to {args.out}.")


def _export_for_books(args: Namespace) -> int:
    first, last = args.first or date.min, args.last or date.max
    if last < first:
        raise Refused("--to cannot be before --from.")
    with open_desk(args) as desk, desk.read_snapshot():
        return layouts.write(desk, args.what, first, last, args.layout, args.out)


def _export_list(args: Namespace) -> int:
    if args.first or args.last or args.layout:
        raise Refused("--from, --to and --layout are only for the journal and the tax roll.")
    with open_desk(args) as desk:
        listings: dict[str, AnyListing] = {
            "permits": lists.permits(desk),
            "people": overview.people(desk),
            "sureties": money.register(desk, date.min, date.max),
            "ledger": money.entries(desk),
            "violations": enforcement.violations(desk),
            "parcels": parcels.listing(desk),
            "rain": rain.listing(desk),
        }
        listing = listings[args.what].sorted_by(0, descending=False)
        is_newer = [column.is_newer for column in listing.columns]
        table = table_of(listing, sorted(range(len(is_newer)), key=is_newer.__getitem__))
    write_tables(table, args.out)
    return len(table.rows)


def due(args: Namespace) -> None:
    with open_desk(args) as desk:
        now = end_of_day(args.as_of) if args.as_of else desk.now
        on = now.date()
        rules = [n for n, c in agenda.clocks(desk.rules).items() if args.all or c.is_dated]
        items = agenda.items(desk, agenda.AgendaFilter(rules), on)
        if args.out and args.out.suffix.lower() == ".ics":
            due_report.write_calendar(desk, items, on, args.out)
        elif args.out:
            write_tables(due_report.due_table(desk, items, now), args.out)
        explained = list(zip(items, explanations(desk, items, on), strict=True))
    if args.json:
        rows = [
            {
                "case": item.number or None,
                "rule": item.clock.id,
                "due": formatting.iso(item.due),
                "owed_by": item.clock.owed_by,
                "cite": calculation.citation,
                "working": str(calculation),
                "title": item.title,
                "overdue": item.is_overdue(now),
                "warn_on": formatting.iso(item.warn_on),
                "other_reading_only": item.other_reading_only,
            }
            for item, calculation in explained
        ]
        print(json.dumps(rows))
        return
    for item, calculation in explained:
        state = due_report.state_of(item, now)
        what = formatting.dotted(item.title, item.case_title, calculation.citation)
        print(f"{formatting.iso(item.due):16}  {state:13}  {item.clock.owed_by:17}  {what}")
    if not items:
        print("Nothing is due.")
