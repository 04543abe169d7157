"""The `find` command."""

import json
from argparse import Namespace

from erosiondesk import formatting
from erosiondesk.cli.prompts import open_desk
from erosiondesk.office.cases import search
from erosiondesk.office.core import keys
from erosiondesk.problems import Refused


def find(args: Namespace) -> None:
    if len(args.text) > keys.LONGEST_SEARCH:
        raise Refused(f"A search takes up to {keys.LONGEST_SEARCH} characters.")
    with open_desk(args) as desk, desk.read_snapshot():
        found = search.find(desk, args.text, most=None).best
        # A script cannot open a party's page, so it gets the cases that the page would list.
        listed = {each.case_id for each in found}
        theirs = (case for each in found if each.party_id for case in search.cases_of(desk, each))
        more = {case.case_id: case for case in theirs if case.case_id not in listed}
    results = sorted([*found, *more.values()], key=lambda each: each.rank)
    if args.json:
        rows = [
            {"case": each.number or None, "title": each.title, "why": each.why}
            for each in results
            if each.case_id or args.people
        ]
        print(json.dumps(rows))
        return
    for each in results:
        print(formatting.dotted(each.title, each.status and each.status.label), f"({each.why})")
    if not results:
        print("Nothing matches.")
