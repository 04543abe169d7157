"""Tasks that start from the menu or from any screen. Each form is imported on first use."""

from collections.abc import Callable, Sequence

from erosiondesk.gui.screen import Screen
from erosiondesk.office.agenda import Item
from erosiondesk.office.records import Particulars


def take_application(screen: Screen, known: Particulars | None = None) -> None:
    from erosiondesk.gui.case.particulars_form import IntakeForm

    form = IntakeForm(screen, screen.desk, known)
    form.taken.connect(screen.case_wanted)
    form.start()


def ask_permit(screen: Screen) -> None:
    from erosiondesk.gui.review.permit_question import PermitQuestion

    form = PermitQuestion(screen, screen.desk)
    form.kept.connect(screen.case_wanted)
    form.applying.connect(lambda known: take_application(screen, known))
    form.start()


def open_enforcement(screen: Screen) -> None:
    from erosiondesk.gui.enforcement.opening_form import OpeningForm

    form = OpeningForm(screen, screen.desk)
    form.opened.connect(
        lambda n: screen.screen_wanted.emit("Case", {"case_id": n, "tab": "enforcement"})
    )
    form.start()


def record_rain(screen: Screen) -> None:
    from erosiondesk.gui.sites.rain_forms import record

    record(screen, screen.desk)


def import_rain(screen: Screen) -> None:
    from erosiondesk.gui.sites.rain_forms import import_file

    import_file(screen, screen.desk)


def import_log(screen: Screen) -> None:
    from erosiondesk.gui.import_form import import_log

    import_log(screen, screen.desk)


def undo_import(screen: Screen) -> None:
    from erosiondesk.gui.import_undoing import UndoForm

    UndoForm(screen, screen.desk).start()


def add_reminder(screen: Screen) -> None:
    from erosiondesk.gui.reminders import add

    add(screen, screen.desk, screen.case)


def export_items(screen: Screen, name: str, items: Callable[[], Sequence[Item]]) -> None:
    from erosiondesk.gui.widgets.files import export_table
    from erosiondesk.reports.due import due_table

    desk = screen.desk
    export_table(screen, name, lambda: due_table(desk, items(), desk.now))
