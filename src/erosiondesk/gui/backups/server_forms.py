"""Opening an office on a server, moving one there, and each person's role."""

from PySide6.QtWidgets import QWidget

from erosiondesk import secret_store
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.backups.restore_form import Show
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.secret_field import SecretEdit
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.office import opening
from erosiondesk.office.backups import sharing
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import STAFF_ROLES
from erosiondesk.office_location import Server
from erosiondesk.problems import Problem, Refused

_TLS = {
    "require": "Required",
    "verify-full": "Required, and the server's certificate is checked",
    "prefer": "Used if the server supports it",
}
_NEXT = "Add your colleagues under Backups, People."
_NO_KEYRING = "This PC has no keyring, so you will be asked for the password each time."


class ServerForm(FormDialog):
    help_topic = HelpTopic.SERVER

    texts = ("Open a shared office", "Your password is kept in this PC's keyring.", "Open")

    def __init__(self, parent: QWidget, known: Server | None, show: Show) -> None:
        super().__init__(parent, *self.texts, width=620)
        self._show, self._options = show, dict(known.options if known else {"sslmode": "require"})
        self.fields = fields = self.add_fields()
        fields.add("host", FieldSpec("Server", hint="Its name or address", required=True))
        fields.add("port", FieldSpec("Port", required=True), beside=True)
        fields.add("name", FieldSpec("Database", required=True))
        fields.add(
            "tls",
            FieldSpec("Encryption", FieldType.CHOICE, "Its name on the server", choices=_TLS),
            beside=True,
        )
        fields.add("user", FieldSpec("Your login", required=True))
        fields.add("password", FieldSpec("Password"), editor=SecretEdit(), beside=True)
        place = known or Server("", "erosiondesk", "")
        fields.fill({name: str(getattr(place, name)) for name in ("host", "port", "name", "user")})
        fields.fill({"tls": self._options.get("sslmode")})
        if known:
            fields.editor("password").setFocus()

    def save(self) -> None:
        v = self.fields.values()
        if not (v["port"].isascii() and v["port"].isdigit() and 0 < int(v["port"]) < 2**16):
            raise Refused(Problem("The port is a number, usually 5432.", "port"))
        options = tuple((k, x) for k, x in (self._options | {"sslmode": v["tls"]}).items() if x)
        place = Server(
            v["host"].lower(), v["name"], v["user"], int(v["port"]), options, v["password"] or None
        )

        def connect(progress: Progress) -> tuple[Desk, str]:
            news = self.prepare(place, progress)
            desk = opening.open_office(place, place.user)
            if place.password and not secret_store.keep(str(place), place.password):
                news = news and f"{news}\n\n{_NO_KEYRING}"
            return desk, news

        self.work("Connecting…", connect, lambda result: self._finish(*result))

    def prepare(self, place: Server, progress: Progress) -> str:
        """What is done before the office is opened, and the news of it."""
        return ""

    def _finish(self, desk: Desk, news: str) -> None:
        self.accept()
        self._show(desk, news)


class MoveForm(ServerForm):
    help_topic = HelpTopic.SERVER

    texts = (
        "Move this office to a server",
        "It needs an empty database that your login owns. Everything is copied and compared, and "
        "this PC's file is then renamed so nobody keeps using it.",
        "Move the office",
    )

    def __init__(self, parent: QWidget, desk: Desk, show: Show) -> None:
        super().__init__(parent, None, show)
        self._desk = desk

    def prepare(self, place: Server, progress: Progress) -> str:
        aside = sharing.move_to_server(self._desk, place, progress)
        return f"The office is on the server, and the old file is {aside}.\n\n{_NEXT}"


class StaffForm(FormDialog):
    help_topic = HelpTopic.SERVER

    def __init__(self, parent: QWidget, desk: Desk, name: str = "") -> None:
        is_shared = isinstance(desk.location, Server)
        super().__init__(parent, "Change a role" if name else "Add a person")
        self.desk, self.fields = desk, self.add_fields()
        none = "No access" if is_shared else "Not listed"
        self.fields.add(
            "name", FieldSpec("Login" if is_shared else "Windows account name", required=True)
        )
        self.fields.add(
            "role", FieldSpec("Role", FieldType.CHOICE, none, choices=STAFF_ROLES), beside=True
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
    help_topic = HelpTopic.SERVER

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, "Change my password")
        self.desk, self.fields = desk, self.add_fields()
        self.fields.add("password", FieldSpec("New password", required=True), editor=SecretEdit())
        self.fields.add("again", FieldSpec("New password again"), editor=SecretEdit(), beside=True)

    def save(self) -> None:
        values = self.fields.values()
        if values["password"] != values["again"]:
            raise Refused(Problem("The two entries do not match.", "again"))
        sharing.change_password(self.desk, values["password"])
        self.accept()
