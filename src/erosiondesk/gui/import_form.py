"""Bringing in an old permit log: check the columns, see what becomes of each row, import."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from erosiondesk.gui.import_account import choose_file, lines, summary
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.editors import Choice
from erosiondesk.gui.widgets.field_set import FieldSet
from erosiondesk.gui.widgets.form_dialog import FormDialog
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.intake import importing, permit_log
from erosiondesk.intake.columns import Layout, best_sheet, find_layout
from erosiondesk.intake.importing import Account
from erosiondesk.intake.permit_log import FIELDS, Log
from erosiondesk.intake.sheets import Sheet
from erosiondesk.law import words
from erosiondesk.law.asks import Ask, Shape
from erosiondesk.office.change import Progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.old_log import OldPermit


def import_log(parent: QWidget, desk: Desk) -> None:
    choose_file(parent, "Import a permit log", partial(ImportForm, parent, desk))


class ImportPanel(QWidget):
    sheet_fields: FieldSet
    mapping: QFormLayout
    summary: Banner
    notices: Banner
    rows: LineList

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "import", ImportPanel)
        self.setMinimumHeight(500)


class ImportForm(FormDialog):
    def __init__(self, parent: QWidget, desk: Desk, path: Path, sheets: Sequence[Sheet]) -> None:
        intro = (
            "Old permits come in as history. Columns that match no field are kept with each case."
        )
        super().__init__(parent, f"Import {path.name}", intro, "Import", width=1060)
        self.desk, self._path, self._owner = desk, path, parent
        self._sheets = {sheet.name: sheet for sheet in sheets}
        self._log: Log | None = None
        self.panel = ImportPanel()
        self.body.addWidget(self.panel)
        names = {name: name for name in self._sheets}
        self.panel.sheet_fields.add(
            "sheet", Ask("Sheet", Shape.CHOICE, required=True, choices=names)
        )
        self.panel.sheet_fields.fill({"sheet": best_sheet(sheets, FIELDS).name})
        self.panel.sheet_fields.setVisible(len(sheets) > 1)
        self.panel.sheet_fields.changed.connect(self._guess_columns)
        self.choices = {field: Choice() for field in FIELDS}
        for field, choice in self.choices.items():
            choice.setAccessibleName(FIELDS[field].label)
            choice.activated.connect(self._try)
            self.panel.mapping.addRow(FIELDS[field].label, choice)

    def start(self) -> None:
        super().start()
        self._guess_columns()

    def save(self) -> None:
        assert self._log
        bring_in = partial(importing.import_log, self.desk, self._log, self._path.name)
        self.work("Importing…", bring_in, self._finish)

    @property
    def _sheet(self) -> Sheet:
        return self._sheets[self.panel.sheet_fields.values()["sheet"]]

    def _guess_columns(self) -> None:
        self._guess = guess = find_layout(self._sheet.rows, FIELDS)
        columns = [(index, guess.column_name(index)[:40]) for index in range(len(guess.headers))]
        for field, choice in self.choices.items():
            choice.offer([(None, "(none)"), *columns])
            choice.set_value(guess.columns.get(field))
        self._try()

    def _try(self) -> None:
        chosen = {field: c.value() for field, c in self.choices.items() if c.value() is not None}
        layout, sheet = Layout(self._guess.body, self._guess.headers, chosen), self._sheet
        self.save_button.setEnabled(False)
        self.panel.rows.show_lines([])
        self.panel.notices.say("")
        if "number" not in chosen:
            self.panel.summary.say("Choose the column that holds the permit number.")
            return

        def try_it(progress: Progress) -> tuple[Log, Account[OldPermit]]:
            log = permit_log.read_log(sheet, layout, self.desk.today, progress)
            return log, importing.import_log(self.desk, log, self._path.name, dry_run=True)

        self.work("Checking every row…", try_it, lambda result: self._show(*result))

    def _show(self, log: Log, account: Account[OldPermit]) -> None:
        self._log = log
        self.panel.summary.say(summary(account, "permit", "will be added"), Tone.INFO)
        self.panel.notices.say("\n".join(account.notices))
        self.panel.rows.show_lines(
            [*lines(account, _permit_line)], "The sheet has no rows below its header."
        )
        self.save_button.setText(f"Import {words.counted(len(account.added), 'permit')}")
        self.save_button.setEnabled(bool(account.added))

    def _finish(self, account: Account[OldPermit]) -> None:
        self.accept()
        messages.tell(self._owner.window(), summary(account, "permit", "added"))


def _permit_line(permit: OldPermit) -> Line:
    p = permit.particulars
    dates = {"Applied": permit.applied, "Issued": permit.issued, "Expires": permit.expires}
    detail = words.dotted(
        *(f"{name} {words.short_date(day)}" for name, day in dates.items() if day)
    )
    fee = "" if permit.fee is None else words.dollars(permit.fee)
    return Line(words.dotted(p.number, p.address), f"Row {permit.row}", detail, trail=fee)
