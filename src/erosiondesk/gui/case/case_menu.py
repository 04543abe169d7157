"""The Case menu: copying an application, its lots, and its parcel."""

from PySide6.QtWidgets import QMenu

from erosiondesk.gui.intake.completion_form import complete_case
from erosiondesk.gui.intake.details_form import IntakeForm
from erosiondesk.gui.lots.add_form import AddLotsForm
from erosiondesk.gui.lots.forms import AttachForm
from erosiondesk.gui.routes import CaseTab, ToCase
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.office.cases import applications
from erosiondesk.office.core.records import Case
from erosiondesk.office.lots import lots


def fill_menu(menu: QMenu, screen: Screen, case: Case, *, has_lots: bool) -> None:
    menu.clear()
    menu.addAction("Copy this application…", lambda: _copy_application(screen, case))
    menu.addAction("Add lots…", lambda: _add_lots(screen, lots.developer_of(case)))
    if case.lot or not has_lots:
        text = "Renumber or move this lot…" if case.lot else "Make it a lot of a development…"
        menu.addAction(text, lambda: AttachForm(screen, screen.desk, case).start())
    if bool(case.details.address) != bool(case.details.parcels):
        gap = "parcel" if case.details.address else "address"
        text = f"Fill in the {gap} from the county's list…"
        menu.addAction(text, lambda: complete_case(screen, screen.desk, case))
    add_mnemonics(menu)


def _copy_application(screen: Screen, case: Case) -> None:
    form = IntakeForm(screen, screen.desk, applications.to_copy(case))
    form.taken.connect(screen.case_wanted)
    form.start()


def _add_lots(screen: Screen, developer: Case) -> None:
    form = AddLotsForm(screen, screen.desk, developer)
    form.accepted.connect(lambda: screen.go(ToCase(developer.id, CaseTab.LOTS)))
    form.start()
