"""Tasks that start from the menu or from any screen. Each form is imported on first use."""

from collections.abc import Sequence
from pathlib import Path

from erosiondesk.gui.routes import CaseTab, ToCase
from erosiondesk.gui.screen import Screen
from erosiondesk.municipality import worded
from erosiondesk.office.core.records import CaseDetails


def take_application(screen: Screen, known: CaseDetails | None = None) -> None:
    from erosiondesk.gui.intake.details_form import IntakeForm

    form = IntakeForm(screen, screen.desk, known)
    form.taken.connect(screen.case_wanted)
    form.start()


def ask_permit(screen: Screen) -> None:
    from erosiondesk.gui.review.permit_question import PermitQuestion

    form = PermitQuestion(screen, screen.desk)
    form.determination_saved.connect(screen.case_wanted)
    form.application_wanted.connect(lambda known: take_application(screen, known))
    form.start()


def open_enforcement(screen: Screen) -> None:
    from erosiondesk.gui.enforcement.opening_form import OpeningForm

    form = OpeningForm(screen, screen.desk)
    form.opened.connect(lambda case_id: screen.go(ToCase(case_id, CaseTab.ENFORCEMENT)))
    form.start()


def record_rain(screen: Screen) -> None:
    from erosiondesk.gui.sites.rain_forms import record

    record(screen, screen.desk)


def import_rain(screen: Screen) -> None:
    from erosiondesk.gui.sites.rain_import_form import import_file

    import_file(screen, screen.desk)


def import_log(screen: Screen) -> None:
    from erosiondesk.gui.imports.form import import_log

    import_log(screen, screen.desk)


def undo_import(screen: Screen) -> None:
    from erosiondesk.gui.imports.undo_form import UndoForm

    UndoForm(screen, screen.desk).start()


def add_reminder(screen: Screen) -> None:
    from erosiondesk.gui.agenda.reminders import add

    add(screen, screen.desk, screen.case)


def complete_parcels(screen: Screen) -> None:
    from erosiondesk.gui.intake.completion_form import complete_office

    complete_office(screen, screen.desk)


def file_arrivals(screen: Screen, paths: Sequence[Path] = ()) -> None:
    from erosiondesk.gui.inbox.receiving import receive
    from erosiondesk.gui.widgets import files

    if len(paths) == 1 and paths[0].is_dir():
        from erosiondesk.gui.mapping.round_forms import write_up

        write_up(screen, screen.desk, paths[0])
        return
    receive(screen, paths or files.choose_several(screen, "File an e-mail or a form"))


def show_blank_application(screen: Screen) -> None:
    from erosiondesk.gui.printing.printers import PdfDialog
    from erosiondesk.reports import fillable_forms
    from erosiondesk.reports.output import printout

    desk = screen.desk
    form = fillable_forms.application(desk.settings, desk.today)
    advice = worded(
        "Save it to hand out, or for the village's website. Replace it when the fees change."
    )
    PdfDialog(screen, form.title, printout.pdf(desk.settings, form), advice).with_email(desk).open()
