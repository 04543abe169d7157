"""Importing spreadsheets in tests, and a sample of each kind."""

from erosiondesk.office.imports import undoing
from erosiondesk.spreadsheets import importing
from erosiondesk.spreadsheets.columns.layout import best_sheet, remapped
from erosiondesk.spreadsheets.files.sheets import read_sheets
from erosiondesk.spreadsheets.kinds import KINDS

PERMITS = "Permit No,Applicant,Issued\nA-1,Ann Able,5/14/2027\nA-2,Bo Baker,5/20/2027\n"
VIOLATIONS = """\
violation_id,inspection_id,category_code,violation_date,violation_date_closed,violation_type
1,70,Mud,2027-05-01 00:00:00,2027-05-04 00:00:00,Tracking
2,70,Mud,2027-06-01 00:00:00,,No fence
3,71,Dust,2012-01-03 00:00:00,,Dust
"""
SURETIES = """\
Permit #,Type,Bond No,Issuer,Principal,Amount,Date Received,Expiration
A-1,Performance bond,0042,Example Surety,Ann Able,"$5,000.00",5/13/2027,5/13/2028
A-2,Cash,,,Bo Baker,1200,5/19/2027,
A-2,IOU,,,Bo Baker,50,5/19/2027,
Total,,,,,6250,,
"""
PARCELS = """\
PARCELID,TAXPARCELID,OWNERNME1,OWNERNME2,PSTLADRESS,SITEADRESS,GISACRES
012-345,T9,Zoë Young,Al Young,"PO Box 1, Nowhere, WI",4 Mill Street,0.3
ROW,,,,,,2.9
ROW,,,,,,1.1
1.57707E+11,,Lost,,,,1
"""
SAMPLES = {"permits": PERMITS, "violations": VIOLATIONS, "sureties": SURETIES, "parcels": PARCELS}


def import_job(desk, kind, path, chosen=None, update=False):
    """The job to import a file. `chosen` maps fields to columns, overriding the guesses."""
    kind = KINDS[kind]
    sheet = best_sheet(read_sheets(path), kind.reader.fields_under(desk.rules.pack))
    layout = remapped(
        importing.layout_of(desk, kind, sheet),
        chosen or {},
        kind.reader.fields_under(desk.rules.pack),
    )
    return importing.ImportJob(kind, path.name, sheet, layout, update)


def run_import(desk, kind, path, chosen=None, update=False):
    job = import_job(desk, kind, path, chosen, update)
    return importing.run_import(desk, job, job.read(desk))


def undo_last(desk):
    """Undo the newest import that has not been undone."""
    undoing.undo(desk, next(i.id for i in undoing.past_imports(desk) if not i.is_undone))
