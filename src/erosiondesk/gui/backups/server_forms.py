"""Opening an office on a server, moving one there, and each person's role."""

from PySide6.QtWidgets import QWidget

from erosiondesk import secret_store
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.backups.restore_form import ShowOffice
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.secret_field import SecretEdit
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.office import opening
from erosiondesk.office.backups import sharing
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import STAFF_ROLES
from erosiondesk.office_location import Server
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress

_TLS = {
    "require": "Required",
    "verify-full": "Required, and the server's certificate is checked",
    "prefer": "Used if the server supports it",
}
_NEXT = "Add your colleagues under Backups, Logins."
_NO_KEYRING = "This PC has no keyring, so you will be asked for the password each time."


class ServerForm(FormDialog):
    """The form that connects to an office on a server."""

    help_topic = HelpTopic.SERVER

    #: The heading, the introduction and the main button's text.
    texts = ("Open a shared office", "Your password is kept in this PC's keyring.", "Open")

    def __init__(self, parent: QWidget, known: Server | None, show_office: ShowOffice) -> None:
        super().__init__(parent, *self.texts, width=620)
        self._show_office = show_office
        self._options = dict(known.options if known else {"sslmode": "require"})
        self.fields = fields = self.add_fields()
        fields.add("host", FieldSpec("Server", hint="Its name or address", required=True))
        fields.add("port", FieldSpec("Port", required=True), beside=True)
        fields.add("name", FieldSpec("Database", hint="Its name on the server", required=True))
        fields.add(
            "tls",
            FieldSpec("Encryption", FieldType.CHOICE, required=True, choices=_TLS),
            beside=True,
        )
        fields.add("user", FieldSpec("Your login", required=True))
        fields.add("password", FieldSpec("Password"), editor=SecretEdit(), beside=True)
        server = known or Server("", "erosiondesk", "")
        fields.fill({name: str(getattr(server, name)) for name in ("host", "port", "name", "user")})
        fields.fill({"tls": self._options.get("sslmode")})
        if known:
            fields.editor("password").setFocus()

    def save(self) -> None:
        values = self.fields.values()
        port = values["port"]
        if not (port.isascii() and port.isdigit() and 0 < int(port) < 2**16):
            raise Refused(Problem("The port is a number, usually 5432.", "port"))
        options = self._options | {"sslmode": values["tls"]}
        server = Server(
            values["host"].lower(),
            values["name"],
            values["user"],
            int(port),
            tuple((name, value) for name, value in options.items() if value),
            values["password"] or None,
        )

        def connect(progress: Progress) -> tuple[Desk, str]:
            message = self.prepare(server, progress)
            desk = opening.open_office(server, server.user)
            if server.password:
                is_kept = secret_store.keep(str(server), server.password)
                if message and not is_kept:
                    message += f"\n\n{_NO_KEYRING}"
            return desk, message

        self.work("Connecting…", connect, lambda result: self._finish(*result))

    def prepare(self, server: Server, progress: Progress) -> str:
        """Do any work needed before the office is opened. Returns a message for the user."""
        return ""

    def _finish(self, desk: Desk, message: str) -> None:
        self.accept()
        self._show_office(desk, message)


class MoveForm(ServerForm):
    """The form that moves this office from its file to a server, and opens it there."""

    help_topic = HelpTopic.SERVER

    texts = (
        "Move this office to a server",
        "It needs an empty database that your login owns. Everything is copied and compared, and "
        "this PC's file is then renamed so nobody keeps using it.",
        "Move the office",
    )

    def __init__(self, parent: QWidget, desk: Desk, show_office: ShowOffice) -> None:
        super().__init__(parent, None, show_office)
        self._desk = desk

    def prepare(self, server: Server, progress: Progress) -> str:
        old_file = sharing.move_to_server(self._desk, server, progress)
        return f"The office is on the server, and the old file is {old_file}.\n\n{_NEXT}"


class StaffForm(FormDialog):
    """The form that adds a staff member, or changes their role or password."""

    help_topic = HelpTopic.SERVER

    def __init__(self, parent: QWidget, desk: Desk, name: str = "") -> None:
        is_shared = isinstance(desk.location, Server)
        super().__init__(parent, "Change a role" if name else "Add a person")
        self.desk = desk
        self.fields = self.add_fields()
        no_role = "No access" if is_shared else "Not listed"
        self.fields.add(
            "name", FieldSpec("Login" if is_shared else "Windows account name", required=True)
        )
        self.fields.add(
            "role", FieldSpec("Role", FieldType.CHOICE, no_role, choices=STAFF_ROLES), beside=True
        )
        self.fields.add(
            "password",
            FieldSpec("Password"),
            editor=SecretEdit("Leave blank to keep the current one"),
        )
        self.fields.set_shown("password", is_shared)
        self.fields.fill({"name": name, "role": desk.settings.staff.get(name, "inspector")})

    def save(self) -> None:
        values = self.fields.values()
        sharing.set_role(self.desk, values["name"], values["role"], values["password"] or None)
        self.accept()


class PasswordForm(FormDialog):
    """The form that changes the user's own password on the server."""

    help_topic = HelpTopic.SERVER

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, "Change my password")
        self.desk = desk
        self.fields = self.add_fields()
        self.fields.add("password", FieldSpec("New password", required=True), editor=SecretEdit())
        self.fields.add("again", FieldSpec("New password again"), editor=SecretEdit(), beside=True)

    def save(self) -> None:
        values = self.fields.values()
        if values["password"] != values["again"]:
            raise Refused(Problem("The two entries do not match.", "again"))
        sharing.change_password(self.desk, values["password"])
        self.accept()
