"""Backups, who may use the office, and the audit trail.

What writes a backup is slow to load, so each button imports what it needs.
"""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QPushButton, QTabWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import Command
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.backups import audit_trail, backup_folder
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import CLERK, STAFF_ROLES
from erosiondesk.office_location import Server

_ROLES_NOTE = (
    "An inspector can do everything except handle money, change settings and import old records. "
)
_ON_A_SERVER = "Each person has their own login, and the server itself enforces the roles."
_IN_A_FILE = "On one PC, roles only prevent mistakes: an account that is not listed is a clerk."


class BackupsScreen(Screen):
    """The screen with tabs for backups, staff roles and the audit trail."""

    help_topic = HelpTopic.BACKUPS

    tabs: QTabWidget
    back_up_button: QPushButton
    offsite_button: QPushButton
    restore_button: QPushButton
    verify_button: QPushButton
    compare_button: QPushButton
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
        load_form(self, "backups", BackupsScreen)
        self._who = Choice()
        self.filters.add(
            "who", FieldSpec("Person", FieldType.LIST), editor=self._who, captioned=False
        )
        for name, spec in {
            "first": FieldSpec("From", FieldType.DATE, "From"),
            "last": FieldSpec("Through", FieldType.DATE, "Through"),
            "case": FieldSpec("Case number", hint="Case number"),
        }.items():
            self.filters.add(name, spec, desk, beside=True, captioned=False)
        self.filters.changed.connect(self._show_trail)
        self.tabs.currentChanged.connect(self.refresh)
        for button, action in {
            self.back_up_button: lambda: self.run(Command.BACK_UP),
            self.restore_button: lambda: self.run(Command.RESTORE),
            self.move_button: lambda: self.run(Command.MOVE_TO_SERVER),
            self.offsite_button: self._choose_offsite_folder,
            self.verify_button: lambda: self.run(Command.CHECK_RECORDS),
            self.compare_button: self._compare,
            self.file_button: self._save_file,
            self.handover_button: self._hand_over,
            self.add_button: lambda: self._edit_login(""),
            self.role_button: lambda: self._edit_login(self.staff.value),
            self.password_button: self._change_password,
            self.export_button: self.export,
        }.items():
            button.clicked.connect(action)
        self.staff.opened.connect(self.role_button.click)
        self.table.opened.connect(self._open_case)

    def _edit_login(self, name: str) -> None:
        from erosiondesk.gui.backups.server_forms import StaffForm  # deferred: it loads psycopg

        StaffForm(self, self.desk, name).start()

    def _change_password(self) -> None:
        from erosiondesk.gui.backups.server_forms import PasswordForm

        PasswordForm(self, self.desk).start()

    def refresh(self) -> None:
        self.retitled.emit("Backups", "Backups, logins and the audit trail")
        desk = self.desk
        is_shared = isinstance(desk.location, Server)
        self.status.show_lines([*self._status_lines()])
        made = backup_folder.backups_in(backup_folder.folder_of(desk.location))
        self.backups.show_lines([Line(formatting.full_date(when)) for when in made], "None yet.")
        self.roles_note.show_text(
            _ROLES_NOTE + (_ON_A_SERVER if is_shared else _IN_A_FILE), Tone.NEUTRAL
        )
        listed = {name.casefold() for name in desk.settings.staff}
        staff = ({} if desk.user.casefold() in listed else {desk.user: CLERK}) | desk.settings.staff
        self.staff.show_lines(
            [Line(name, trail=STAFF_ROLES[role], value=name) for name, role in staff.items()],
            pick=True,
        )
        self.password_button.setVisible(is_shared)
        self.move_button.setVisible(not is_shared)
        if self.table.isVisibleTo(self):
            self._who.offer(
                [(None, "Anyone"), *((name, name) for name in audit_trail.people(desk))]
            )
            self._show_trail()

    def export(self) -> None:
        self.tabs.setCurrentIndex(self.tabs.count() - 1)
        files.export_table(self, "Audit trail", self.table.as_shown())

    def _status_lines(self) -> Iterator[Line]:
        location = self.desk.location
        now = datetime.now()
        last = backup_folder.last_backup(location, now)
        status = backup_folder.read_status(location)
        yield Line("The office", detail=str(location))
        yield _folder_line(
            "Backups on this PC",
            str(backup_folder.folder_of(location)),
            last,
            now - backup_folder.OVERDUE_AFTER,
        )
        if status.error:
            advice = " Press Check the records." if status.is_damaged else ""
            yield Line("The last backup failed", detail=status.error + advice, strong=True)
        if status.lost:
            from erosiondesk.office.backups import restoring

            yield Line(restoring.lacking(status.lost), strong=True)
        if not status.offsite_folder:
            why = "If this PC is lost, its backups are lost with it. Choose an off-site folder."
            yield Line("Off-site backup", detail=why, trail="None", strong=True)
            return
        about = formatting.dotted(
            status.offsite_folder, "Encrypted" if status.key else "Not encrypted"
        )
        yield _folder_line(
            "Off-site backup",
            f"{about}\n{status.offsite_error}".strip(),
            status.offsite_at,
            now - backup_folder.OFFSITE_OVERDUE_AFTER,
        )

    def _show_trail(self) -> None:
        values, problems = self.filters.read()
        if not problems:
            self.table.show_listing(
                audit_trail.changes(self.desk, **values), "No changes match these filters."
            )

    def _open_case(self, audit_id: int) -> None:
        if case_id := audit_trail.case_of(self.desk, audit_id):
            self.case_wanted.emit(case_id)

    def _choose_offsite_folder(self) -> None:
        from erosiondesk.gui.backups.backup_forms import OffsiteBackupForm

        OffsiteBackupForm(self, self.desk, self._offsite_folder_set).start()

    def _offsite_folder_set(self, passphrase: str | None) -> None:
        """Back up to the new folder, first showing the recovery sheet for any new passphrase."""
        from erosiondesk.gui.printing.printers import PdfDialog
        from erosiondesk.reports import handover
        from erosiondesk.reports.output.printout import pdf

        if not passphrase:
            self.run(Command.BACK_UP)
            return
        sheet = handover.recovery_sheet(
            self.desk, backup_folder.read_status(self.desk.location).offsite_folder, passphrase
        )
        advice = "Print this now. It is the only time that the passphrase is shown."
        dialog = PdfDialog(self, sheet.title, pdf(self.desk.settings, sheet), advice)
        dialog.finished.connect(lambda: self.run(Command.BACK_UP))
        dialog.open()

    def _compare(self) -> None:
        from erosiondesk.gui.backups.backup_forms import CompareForm

        if backup := files.choose_to_open(self, "Choose a backup", files.BACKUP, None):
            CompareForm(self, self.desk, backup).start()

    def _save_file(self) -> None:
        from erosiondesk.office.backups import backups

        name = f"{self.desk.settings.village.name} backup {self.desk.today}"
        files.save_as(self, name, files.BACKUP, partial(backups.make_file, self.desk.location))

    def _hand_over(self) -> None:
        from erosiondesk.reports import handover

        name = f"{self.desk.settings.village.name} hand-over {self.desk.today}"
        files.save_as(self, name, "", partial(handover.write_handover, self.desk))


def _folder_line(name: str, detail: str, last: datetime | None, stale_before: datetime) -> Line:
    """A backup folder's line, in bold if it has no backup or the last one is stale."""
    age = backup_folder.age(last, datetime.now()).capitalize() if last else "Never"
    return Line(name, detail=detail, trail=age, strong=not last or last < stale_before)
