from erosiondesk.spreadsheets import importing
from erosiondesk.spreadsheets.columns import best_sheet, remapped
from erosiondesk.spreadsheets.kinds import KINDS
from erosiondesk.spreadsheets.sheets import read_sheets


def job_for(desk, kind, path, chosen=None, update=False):
    kind = KINDS[kind]
    sheet = best_sheet(read_sheets(path), kind.reader.fields)
    layout = remapped(importing.layout_of(desk, kind, sheet), chosen or {}, kind.reader.fields)
    return importing.ImportJob(kind, path.name, sheet, layout, update)


def imported(desk, kind, path, chosen=None, update=False):
    job = job_for(desk, kind, path, chosen, update)
    return importing.run_import(desk, job, job.read(desk))
