"""Checks an install: opens every screen and form on the demo, and writes a workbook and a PDF."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from erosiondesk.gui import theme
from erosiondesk.gui.agenda import reminders
from erosiondesk.gui.agenda.explanation_dialog import ExplanationDialog
from erosiondesk.gui.backups.backup_forms import OffsiteBackupForm, PassphraseForm
from erosiondesk.gui.backups.restore_form import RestoreForm
from erosiondesk.gui.backups.server_forms import MoveForm, PasswordForm, StaffForm
from erosiondesk.gui.case.details_tab import DetailsTab
from erosiondesk.gui.case.record_menu import FindStepForm
from erosiondesk.gui.charts.screen import ChartsScreen
from erosiondesk.gui.enforcement.forfeitures_view import ForfeituresView
from erosiondesk.gui.enforcement.tax_roll_tab import CertifyForm
from erosiondesk.gui.forms.party_form import PartyForm
from erosiondesk.gui.imports.form import ImportForm
from erosiondesk.gui.intake.details_form import DetailsForm, IntakeForm
from erosiondesk.gui.money import account_forms, surety_forms
from erosiondesk.gui.recording.event_form import EventForm, VoidForm
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.reports.upgrade_changes import UpgradeChanges
from erosiondesk.gui.routes import (
    CalendarView,
    CaseTab,
    EnforcementView,
    ScreenId,
    ToCalendar,
    ToCase,
)
from erosiondesk.gui.self_test.inbox import inbox
from erosiondesk.gui.self_test.mapping import map_and_round
from erosiondesk.gui.self_test.money import treasury
from erosiondesk.gui.self_test.paper import paper
from erosiondesk.gui.self_test.people import people_and_lots
from erosiondesk.gui.self_test.plans import plans_and_photos
from erosiondesk.gui.self_test.rules import rules
from erosiondesk.gui.self_test.visiting import (
    Views,
    dialog_of,
    each_tab,
    form_starter,
    raising_slot_errors,
    wait_until_idle,
)
from erosiondesk.gui.settings import forms
from erosiondesk.gui.settings.rule_forms import AnswerForm, OrdinanceForm
from erosiondesk.gui.settings.setup import SetupForm
from erosiondesk.gui.shell import tasks
from erosiondesk.gui.shell.application import application
from erosiondesk.gui.shell.screens import SIDEBAR
from erosiondesk.gui.shell.welcome import Welcome
from erosiondesk.gui.shell.window import Window
from erosiondesk.gui.sites.rain_import_form import RainImportForm
from erosiondesk.gui.treasury.schedule_form import FeeLineForm, FeeScheduleForm
from erosiondesk.law import events as ev
from erosiondesk.law.packs import rule_book
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.rules.readings import TIME_COMPUTATION
from erosiondesk.office import opening
from erosiondesk.office.agenda import agenda
from erosiondesk.office.backups import backups
from erosiondesk.office.cases import cases, lists
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.money import sureties
from erosiondesk.pages.opening import thumbnail
from erosiondesk.problems import Refused
from erosiondesk.reports.board import packet
from erosiondesk.reports.demo import create_demo
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import table_of
from erosiondesk.spreadsheets.files.sheets import Sheet, read_sheets
from erosiondesk.spreadsheets.kinds import KINDS as IMPORTS


def self_test(app: QApplication, screenshots: Path | None, report: Callable[[str], None]) -> None:
    with TemporaryDirectory() as folder:
        demo = Path(folder) / f"Demo{opening.SUFFIX}"
        pack = load_pack(opening.DEMO_ORDINANCE)
        with closing(create_demo(demo, pack, "Casey (clerk)")) as desk:
            show_every_view(app, desk, Path(folder), screenshots, report)


def show_every_view(
    app: QApplication,
    demo: Desk,
    scratch: Path,
    screenshots: Path | None,
    report: Callable[[str], None],
) -> None:
    """Show every screen and form, calling `report` with the name of each. Raises any error."""
    with raising_slot_errors():
        for title, widget in _views(app, demo, _check_exports(demo, scratch, report)):
            name = title.lower().replace(" ", "-").replace("_", "-")
            wait_until_idle(app, widget)
            picture = widget.grab()
            if screenshots and not picture.save(str(screenshots / f"{name}.png")):
                raise Refused(f"No picture can be saved in {screenshots}.")
            report(name)


def _check_exports(desk: Desk, folder: Path, report: Callable[[str], None]) -> Path:
    """Write a workbook and a PDF and read them back. Returns the workbook's path."""
    path = folder / "Permits.xlsx"
    table = table_of(lists.permits(desk))
    write_tables(table, path)
    if len(read_sheets(path)[0].rows) != len(table.rows) + 1:
        raise Refused("The workbook that was written could not be read back in full.")
    report("workbook")
    for name in ("Packet.xlsx", "Packet.pdf"):
        packet.write(desk, desk.today.replace(day=1), desk.today, folder / name)
    thumbnail(thumbnail(folder / "Packet.pdf", ".pdf"), ".png")  # Both decoders must load.
    report("pdf")
    return path


def _backup(desk: Desk, folder: Path) -> Path:
    path = folder / "Backup.zip"
    backups.make_file(desk.location, path)
    return path


def _views(app: QApplication, desk: Desk, workbook: Path) -> Views:
    with closing(Welcome()) as welcome:
        welcome.show()
        yield "welcome", welcome
    with closing(Window(desk)) as window:
        window.resize(1366, 728)
        window.show()
        for screen_id, name in SIDEBAR.items():
            window.go(screen_id)
            yield from each_tab(name, window)
        for name, view in (("week", CalendarView.WEEK), ("agenda", CalendarView.AGENDA)):
            window.go(ToCalendar(view))
            yield f"calendar-{name}", window
        case_id, _ = next(
            row for row in lists.permits(desk, "Fern Hollow").rows() if "Fern Hollow" in row[1]
        )
        yield from plans_and_photos(window, case_id)
        window.go(ScreenId.PERMITS)
        window.open_case(case_id)
        yield from each_tab("case", window)
        [details] = window.findChildren(DetailsTab)
        for name, button in (
            ("deadlines", details.deadlines_button),
            ("changes", details.changes_button),
        ):
            button.click()
            yield f"case-{name}", window
        yield from _enforcement(window)
        yield from people_and_lots(window)
        yield from treasury(window)
        yield from paper(window, case_id)
        yield from rules(window)
        yield from inbox(window, case_id, workbook.parent)
        yield from map_and_round(window, workbook.parent)
        for name, start in _forms(window, case_id, workbook).items():
            yield from dialog_of(f"form-{name}", start, window)
        window.go(ScreenId.TODAY)
        yield from dialog_of("manual", window.manual.trigger, window)
        colors = theme.colors()
        theme.apply(app, theme.DARK)
        window.go(ScreenId.TODAY)
        yield "today-dark", window
        window.go(ScreenId.CHARTS)
        yield "charts-dark", window
        theme.apply(app, colors)


def _enforcement(window: Window) -> Views:
    by_stage = {cells[4]: case_id for case_id, cells in enforcement.cases(window.desk).rows()}
    for (name, view), stage in {
        ("ladder", EnforcementView.LADDER): "Stop-work order",
        ("appeals", EnforcementView.APPEALS): "Stop-work order",
        ("work", EnforcementView.VILLAGE_WORK): "Village work unpaid",
        ("forfeitures", EnforcementView.FORFEITURES): "Judgment unpaid",
    }.items():
        window.go(ToCase(by_stage[stage], CaseTab.ENFORCEMENT, view))
        yield f"enforcement-{name}", window
    [forfeitures] = window.findChildren(ForfeituresView)
    yield from dialog_of("case-chart", forfeitures.chart_button.click, window)
    window.go(ScreenId.CHARTS)
    wait_until_idle(application(), window)
    charts = window.current
    assert isinstance(charts, ChartsScreen)
    assert charts.panel
    for row, line in enumerate(charts.names.lines):
        if line.value:
            charts.names.pick(row)
            yield f"chart {line.title}", window
    charts.names.pick(1)
    yield from dialog_of("chart-cases", partial(charts.panel.plot.clicked.emit, 10, None), window)


def _forms(window: Window, case_id: int, workbook: Path) -> dict[str, Callable[[], None]]:
    """A function to open each form, by the name of its screenshot."""
    desk = window.desk
    case = cases.get(desk, case_id)
    entry = next(e for e in case.entries if isinstance(e.event, ev.PermitExtended))
    schedule = desk.settings.fee_schedules[-1]
    holdings = sureties.of_case(desk, case)
    item = agenda.items(desk, agenda.AgendaFilter(case_id=case_id), desk.today)[-1]

    form = partial(form_starter, window)

    return {
        "setup": lambda: SetupForm(window).start(),
        "intake": form(IntakeForm),
        "details": form(DetailsForm, case),
        **{
            name: partial(record_event, desk, case_id, kind, window)
            for name, kind in ev.KINDS.items()
            if kind.action
        },
        "fee-schedule": form(FeeScheduleForm, schedule),
        "fee-line": form(FeeLineForm, schedule.lines[0], print),
        "reverse": lambda: account_forms.reverse(window, desk, case, case.ledger[0]),
        "surety-increase": partial(surety_forms.increase, window, desk, holdings),
        "surety-substitute": partial(surety_forms.substitute, window, desk, holdings),
        "surety-edit": partial(surety_forms.edit, window, desk, holdings),
        "permit-question": lambda: tasks.ask_permit(window.current),
        "complaint-or-finding": lambda: tasks.open_enforcement(window.current),
        "certify": form(CertifyForm, desk.today, tax_roll.charges(desk, desk.today)),
        "rain": lambda: tasks.record_rain(window.current),
        "rain-import": form(
            RainImportForm,
            Path("Gauge.csv"),
            [Sheet("Gauge", [["Date", "Rain (in)"], ["6/9/2018", "0.8"]])],
        ),
        "upgrade-changes": lambda: UpgradeChanges(window, desk).open(),
        "books": form(forms.AccountingForm),
        "correct": form(EventForm, case_id, type(entry.event), entry),
        "void": form(VoidForm, case_id, entry),
        "explanation": lambda: ExplanationDialog(window, desk, item, on_its_case=True).open(),
        "reminder": lambda: reminders.add(window, desk, case),
        "person": form(PartyForm, case.parties["owner"]),
        "import": form(ImportForm, workbook, read_sheets(workbook), IMPORTS["permits"]),
        "undo-import": lambda: tasks.undo_import(window.current),
        "offsite-backup": form(OffsiteBackupForm, print),
        "restore": lambda: RestoreForm(
            window, _backup(desk, workbook.parent), None, None, print
        ).start(),
        "move-to-server": form(MoveForm, print),
        "passphrase": form(PassphraseForm),
        "password": form(PasswordForm),
        "answer": form(AnswerForm, next(rule_book.to_be_confirmed(desk.rules, desk.today))),
        "ordinance": form(OrdinanceForm),
        "staff": form(StaffForm),
        "village": form(forms.VillageForm),
        "parts": form(forms.PartsForm),
        "find-step": lambda: FindStepForm(window, desk, case).start(),
        "figures": form(forms.FiguresForm),
        "schedule": form(forms.OfficeHoursForm),
        "add-closure": form(forms.AddClosureForm),
        "remove-closure": form(forms.RemoveClosureForm, desk.rules.calendar.closures[0]),
        "reading": form(forms.RulingForm, TIME_COMPUTATION),
    }
