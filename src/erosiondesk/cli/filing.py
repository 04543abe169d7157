"""The commands for e-mails and fillable forms: `attach`, `form` and `import forms`."""

import json
import sys
from argparse import Namespace

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.cli.prompts import open_desk
from erosiondesk.fillable import reading, taking
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.inbox import filing
from erosiondesk.office.letters import drafts
from erosiondesk.office.letters.kinds import KINDS
from erosiondesk.problems import Refused
from erosiondesk.reports import fillable_forms
from erosiondesk.reports.letters import printing
from erosiondesk.reports.output import printout

_LETTERS = {"permittee": "permittee_form", "field-sheet": "field_sheet"}
_FOR_OTHER_FILES = (
    "station",
    "unit",
    "rejects",
    "update",
    "sheet",
    "map",
    "status",
    "municipality",
    "layer",
    "crs",
)


def attach(args: Namespace) -> None:
    with open_desk(args) as desk:
        case = _case(desk, args.case)
        filed = filing.file(desk, case.id, filing.read(args.files))
    for note in filed.notes:
        print(note, file=sys.stderr)
    added = formatting.counted(len(filed.document_ids), "document")
    emails = formatting.counted(len(filed.emails), "e-mail")
    print(f"{added} and {emails} added to {case.details.number}.")


def write_form(args: Namespace) -> None:
    if args.out.suffix.lower() != ".pdf":
        raise Refused("A form is a PDF, so its file's name must end in .pdf.")
    if bool(args.case) != (args.what in _LETTERS):
        raise Refused(
            "Give --case for the permittee's form and the field sheet, and only for those."
        )
    with open_desk(args) as desk:
        if args.case:
            pdf = printing.pdf_of(
                drafts.draft(desk, _case(desk, args.case), KINDS[_LETTERS[args.what]])
            )
        else:
            pdf = printout.pdf(desk.settings, fillable_forms.application(desk.settings, desk.today))
    write_atomically(args.out, pdf)


def import_forms(args: Namespace) -> None:
    if flags := [f"--{name}" for name in _FOR_OTHER_FILES if getattr(args, name)]:
        raise Refused(f"A form takes no {formatting.listed(flags, 'or')}.")
    with open_desk(args) as desk:
        [arrival] = filing.read([args.file])
        if not (forms := list(reading.forms_in(desk, arrival))):
            raise Refused(f"{args.file.name} {reading.why_no_form(arrival)}")
        with desk.rehearsal() if args.dry_run else desk.change("Take a filled-in form"):
            taken = [
                taking.take(desk, reading.without_other_applications(arrival, form, forms), form)
                for form in forms
            ]
    notices = [note for each in taken for note in each.notes]
    for notice in notices:
        print(notice, file=sys.stderr)
    if args.json:
        report = {
            "added": sum(each.is_new for each in taken),
            "unchanged": sum(not each.is_new for each in taken),
            "rejected": [],
            "notices": notices,
            "cases": [each.case.details.number for each in taken],
            "unread": [name for form in forms for name in form.unread],
        }
        print(json.dumps(report))
        return
    for form, each in zip(forms, taken, strict=True):
        outcome = "would be added to" if args.dry_run else "added to"
        print(f"{form.file_name}: {outcome if each.is_new else 'already on'} {each.case.title}.")


def _case(desk: Desk, number: str) -> Case:
    if case := cases.by_number(desk, number):
        return case
    raise Refused(f"No case has the number {number}.")
