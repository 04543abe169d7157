"""The `report` command, which writes the board packet and the other workbooks."""

from argparse import Namespace

from erosiondesk.cli.prompts import open_desk
from erosiondesk.problems import Refused
from erosiondesk.reports import statements
from erosiondesk.reports.output.export import write_tables


def report(args: Namespace) -> None:
    if args.last < args.first:
        raise Refused("--to cannot be before --from.")
    with open_desk(args) as desk:
        if args.what == "board":
            from erosiondesk.reports.board import packet

            packet.write(desk, args.first, args.last, args.out)
        else:
            make = statements.auditors_set if args.what == "audit" else statements.counts
            write_tables(make(desk, args.first, args.last), args.out)
    print(f"Wrote {args.out}.")
