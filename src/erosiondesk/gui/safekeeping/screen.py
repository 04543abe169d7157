"""Backups, who may use the office, and the audit trail."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QPushButton, QTabWidget

from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.paper.printing import PdfDialog
from erosiondesk.gui.routes import Command
from erosiondesk.gui.safekeeping.backup_forms import SecondPlaceForm
from erosiondesk.gui.safekeeping.server_forms import PasswordForm, StaffForm
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.editors import Choice
from erosiondesk.gui.widgets.field_set import FieldSet
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.law import words
from erosiondesk.law.asks import Ask, Shape
from erosiondesk.office.desk import Desk
from erosiondesk.office.safekeeping import backups, restoring, shelf, trail, verifying
from erosiondesk.office.settings import CLERK, STAFF_ROLES
from erosiondesk.places import Server
from erosiondesk.reports import handover
from erosiondesk.reports.paper import pdf

_ROLES = "An inspector does everything but money, settings and imports of old records. "
_ON_A_SERVER = "Each person has their own login, and the server itself enforces read-only."
_IN_A_FILE = "On one PC, roles only prevent mistakes: an account that is not listed is a clerk."
_MOST_FAULTS = 15


class SafekeepingScreen(Screen):
    help_topic = HelpTopic.BACKUPS

    tabs: QTabWidget
    back_up_button: QPushButton
    second_button: QPushButton
    restore_button: QPushButton
    verify_button: QPushButton
    file_button: QPushButton
    handover_button: QPushButton
    status: LineList
    backups: LineList
    roles_note: Banner
    staff: LineList
    add_button: QPushButton
    role_button: QPushButton
    password_button: QPushButton
    move_button: QPushButton
    filters: FieldSet
    export_button: QPushButton
    table: ListTable

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "safekeeping", SafekeepingScreen)
        self._who = Choice()
        self.filters.add("who", Ask("Person", Shape.LIST), editor=self._who, captioned=False)
        for name, ask in {
            "first": Ask("From", Shape.DATE, "From"),
            "last": Ask("Through", Shape.DATE, "Through"),
            "case": Ask("Case number", hint="Case number"),
        }.items():
            self.filters.add(name, ask, desk, beside=True, captioned=False)
        self.filters.changed.connect(self._show_trail)
        self.tabs.currentChanged.connect(self.refresh)
        for button, action in {
            self.back_up_button: lambda: self.run(Command.BACK_UP),
            self.restore_button: lambda: self.run(Command.RESTORE),
            self.move_button: lambda: self.run(Command.MOVE_TO_SERVER),
            self.second_button: lambda: SecondPlaceForm(self, desk, self._second_place_set).start(),
            self.verify_button: self._verify,
            self.file_button: self._save_file,
            self.handover_button: self._hand_over,
            self.add_button: lambda: StaffForm(self, desk).start(),
            self.role_button: lambda: StaffForm(self, desk, self.staff.value).start(),
            self.password_button: lambda: PasswordForm(self, desk).start(),
            self.export_button: self.export,
        }.items():
            button.clicked.connect(action)
        self.staff.opened.connect(self.role_button.click)
        self.table.opened.connect(self._open_case)

    def refresh(self) -> None:
        self.retitled.emit("Safekeeping", "Backups, people and the audit trail")
        desk, is_shared = self.desk, isinstance(self.desk.place, Server)
        self.status.show_lines([*self._status()])
        made = shelf.backups_in(shelf.folder_of(desk.place))
        self.backups.show_lines([Line(words.full_date(when)) for when in made], "None yet.")
        self.roles_note.say(_ROLES + (_ON_A_SERVER if is_shared else _IN_A_FILE), Tone.NEUTRAL)
        staff = {desk.user: CLERK} | desk.settings.staff
        self.staff.show_lines(
            [Line(n, trail=STAFF_ROLES[r], value=n) for n, r in staff.items()], pick=True
        )
        self.password_button.setVisible(is_shared)
        self.move_button.setVisible(not is_shared)
        if self.table.isVisibleTo(self):
            self._who.offer([(None, "Anyone"), *((name, name) for name in trail.people(desk))])
            self._show_trail()

    def export(self) -> None:
        self.tabs.setCurrentIndex(self.tabs.count() - 1)
        files.export_table(self, "Audit trail", self.table.as_shown())

    def _status(self) -> Iterator[Line]:
        place, now = self.desk.place, datetime.now()
        last, known = shelf.last_backup(place, now), shelf.read(place)
        yield Line("The office", detail=str(place))
        yield _place_line("Backups on this PC", str(shelf.folder_of(place)), last, now - shelf.OLD)
        if known.lost:
            yield Line(restoring.lacking(known.lost), strong=True)
        if not known.second:
            why = "If this PC is lost, its backups go with it. Choose a second place."
            yield Line("Second place", detail=why, trail="None", strong=True)
            return
        about = words.dotted(known.second, "Encrypted" if known.key else "Not encrypted")
        yield _place_line(
            "Second place",
            f"{about}\n{known.second_fault}".strip(),
            known.second_at,
            now - shelf.SECOND_OLD,
        )

    def _show_trail(self) -> None:
        values, problems = self.filters.read()
        if not problems:
            self.table.show_listing(trail.changes(self.desk, **values), "No change fits.")

    def _open_case(self, audit_id: int) -> None:
        if case_id := trail.case_of(self.desk, audit_id):
            self.case_wanted.emit(case_id)

    def _second_place_set(self, passphrase: str | None) -> None:
        if not passphrase:
            self.run(Command.BACK_UP)
            return
        sheet = handover.recovery_sheet(self.desk, shelf.read(self.desk.place).second, passphrase)
        advice = "Print this now. It is the only time that the passphrase is shown."
        dialog = PdfDialog(self, sheet.title, pdf(self.desk.settings, sheet), advice)
        dialog.finished.connect(lambda: self.run(Command.BACK_UP))
        dialog.open()

    def _verify(self) -> None:
        def tell(faults: list[str]) -> None:
            found = [
                f"{words.counted(len(faults), 'fault')}. Keep the backups that you have.",
                *faults[:_MOST_FAULTS],
            ]
            messages.tell(
                self.window(),
                "\n".join(found) if faults else f"All is well with {verifying.CHECKED}.",
            )

        in_background(self, "Checking…", partial(verifying.faults, self.desk), tell)

    def _save_file(self) -> None:
        name = f"{self.desk.settings.village.name} backup {self.desk.today}"
        files.save_as(self, name, files.BACKUP, partial(backups.make_file, self.desk.place))

    def _hand_over(self) -> None:
        name = f"{self.desk.settings.village.name} hand-over {self.desk.today}"
        files.save_as(self, name, "", partial(handover.write_handover, self.desk))


def _place_line(name: str, detail: str, last: datetime | None, old: datetime) -> Line:
    age = shelf.age(last, datetime.now()).capitalize() if last else "Never"
    return Line(name, detail=detail, trail=age, strong=not last or last < old)
