"""The form that writes the journal or the tax roll for another program, and the office's layout."""

from datetime import date

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.widgets import files
from erosiondesk.office.config import configure
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Layout, LayoutColumn
from erosiondesk.problems import Problem, Refused, refuse_if_backward
from erosiondesk.reports.treasury import layouts

MAX_COLUMNS = 20
_FIXED = "Fixed text, or blank"
_NAMES = {layouts.JOURNAL: "journal", layouts.TAX_ROLL: "tax roll"}


class ExportForm(FormDialog):
    """The form that asks for a period and a layout, and then writes the file."""

    help_topic = HelpTopic.JOURNAL

    def __init__(self, parent: QWidget, desk: Desk, export: str, first: date, last: date) -> None:
        intro = "Look at the first file in the other program before you rely on a layout."
        super().__init__(parent, f"Export the {_NAMES[export]}", intro, "Save as…", width=560)
        self._desk = desk
        self._export = export
        self._layout = Choice()
        self.fields = self.add_fields()
        self.fields.add("first", FieldSpec("From", FieldType.DATE, required=True), desk)
        self.fields.add("last", FieldSpec("To", FieldType.DATE, required=True), desk, beside=True)
        self.fields.add("layout", FieldSpec("Layout", FieldType.LIST), editor=self._layout)
        self.fields.fill({"first": first, "last": last})
        for name in ("first", "last"):
            self.fields.set_shown(name, export == layouts.JOURNAL)
        self._offer(str(preferences().value(f"layout/{export}", layouts.PLAIN)))
        self.add_secondary_button("Set our own columns…", self._set_own)
        self.body.addStretch()

    def save(self) -> None:
        values = self.fields.values()
        first, last, name = values["first"], values["last"], values["layout"]
        refuse_if_backward(first, last)
        preferences().setValue(f"layout/{self._export}", name)
        kinds = {layouts.PLAIN: files.TABLE, layouts.IIF: files.IIF}.get(name, files.CSV)
        period = f"{first} to {last}" if first != last else first
        files.save_as(
            self,
            f"{_NAMES[self._export].capitalize()} {period}",
            kinds,
            lambda path, _: layouts.write(self._desk, self._export, first, last, name, path),
            self.accept,
        )

    def _offer(self, chosen: str) -> None:
        offers = layouts.offers(self._desk, self._export)
        self._layout.offer((name, offer.title) for name, offer in offers.items())
        self._layout.set_value(chosen)

    def _set_own(self) -> None:
        form = LayoutForm(self, self._desk, self._export)
        form.accepted.connect(lambda: self._offer(layouts.OWN))
        form.start()


class LayoutForm(FormDialog):
    """The form for the office's own layout of an export. There is always one spare row."""

    help_topic = HelpTopic.JOURNAL

    def __init__(self, parent: QWidget, desk: Desk, export: str) -> None:
        intro = "List the columns in the order that the other program wants."
        heading = f"Our own columns for the {_NAMES[export]}"
        super().__init__(parent, heading, intro, "Save", width=680)
        self._desk = desk
        self._export = export
        self._settings = desk.settings
        self._style = self.add_fields()
        for name, spec in specs_of(Layout).items():
            self._style.add(name, spec)
        self._columns = self.add_fields()
        self._choices = {name: name for name in (*layouts.sources(desk, export), _FIXED)}
        self._count = 0
        layout = self._settings.layouts.get(export) or Layout(())
        self._style.fill(layout)
        for column in layout.columns:
            self._add_row(column)
        self.body.addStretch()

    def follow_input(self) -> None:
        is_full = not self._count or self._columns.value(f"source_{self._count}")
        if is_full and self._count < MAX_COLUMNS:
            self._add_row(None)
        for n in range(1, self._count + 1):
            is_fixed = self._columns.value(f"source_{n}") == _FIXED
            self._columns.editor(f"text_{n}").setEnabled(is_fixed)

    def save(self) -> None:
        values = self._columns.values()
        columns = []
        for n in range(1, self._count + 1):
            source, header, text = (values[f"{name}_{n}"] for name in ("source", "header", "text"))
            if source == _FIXED:
                columns.append(LayoutColumn(header, text=text))
            elif source:
                columns.append(LayoutColumn(header or source, source))
        if not any(column.source for column in columns):
            raise Refused(Problem("Choose at least one column.", "source_1"))
        own = {self._export: Layout(tuple(columns), **self._style.values())}
        configure.save(self._desk, replace(self._settings, layouts=self._settings.layouts | own))
        self.accept()

    def _add_row(self, column: LayoutColumn | None) -> None:
        n = self._count + 1
        source = FieldSpec(f"Column {n}", FieldType.CHOICE, "None", choices=self._choices)
        self._columns.add(f"source_{n}", source)
        self._columns.add(
            f"header_{n}", FieldSpec(f"Header {n}", hint="If it differs"), beside=True
        )
        self._columns.add(f"text_{n}", FieldSpec(f"Fixed text {n}"), beside=True)
        self._count = n
        if column:
            values = {
                "source": column.source or _FIXED,
                "header": column.header,
                "text": column.text,
            }
            self._columns.fill({f"{name}_{n}": value for name, value in values.items()})
