"""The forms that print what falls due while the clerk is away, and what happened meanwhile."""

from collections.abc import Callable
from datetime import date, timedelta

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.office.core.desk import Desk
from erosiondesk.progress import Progress
from erosiondesk.reports import away
from erosiondesk.reports.output.printout import Printout, pdf

_LEFT_ON = "away/left_on"


class _SheetForm(FormDialog):
    """A form that asks for one date, and then shows the sheet that `make` gives for it."""

    help_topic = HelpTopic.AWAY

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        heading: str,
        field: tuple[str, FieldSpec],
        make: Callable[[Desk, date], Printout],
    ) -> None:
        super().__init__(parent, heading, verb="Show the sheet", width=420)
        self._desk = desk
        self._make = make
        self.fields = self.add_fields()
        self.fields.add(*field, desk)

    def save(self) -> None:
        [day] = self.fields.values().values()
        desk, parent, title = self._desk, self.parentWidget(), self.windowTitle()
        assert parent

        def render(progress: Progress) -> bytes:
            with desk.read_snapshot():
                return pdf(desk.settings, self._make(desk, day))

        def show(sheet: bytes) -> None:
            self.accept()
            PdfDialog(parent, title, sheet).open()

        self.work("Preparing the sheet…", render, show)


def before_leaving(parent: QWidget, desk: Desk) -> None:
    spec = FieldSpec("I am back on", FieldType.DATE, required=True, upcoming=True)
    form = _SheetForm(parent, desk, "While I am away", ("back_on", spec), away.while_away)
    form.accepted.connect(lambda: preferences().setValue(_LEFT_ON, desk.today.isoformat()))
    form.start()


def on_return(parent: QWidget, desk: Desk) -> None:
    spec = FieldSpec("Since", FieldType.DATE, required=True)
    form = _SheetForm(parent, desk, "While I was away", ("left_on", spec), away.since)
    left_on = preferences().value(_LEFT_ON, (desk.today - timedelta(7)).isoformat())
    form.fields.fill({"left_on": date.fromisoformat(str(left_on))})
    form.start()
