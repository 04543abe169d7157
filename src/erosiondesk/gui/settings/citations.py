"""The one grid in which every citation is edited."""

from collections.abc import Mapping
from datetime import date

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.settings.forms import SettingForm
from erosiondesk.gui.settings.ordinance_text import OrdinanceButton
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import tooltip
from erosiondesk.law.packs.rule_book import Cited, cited_rules, with_citations
from erosiondesk.law.rules.pack import Pack, section_in
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings
from erosiondesk.problems import Refused

RULE, CITATION, REMARK = range(3)
_LONGEST = 200
INTRO = "Type each section as a letter should cite it. Uncheck what your ordinance does not have."


class CitationGrid(QWidget):
    """A row for each rule that cites the ordinance."""

    changed = Signal()

    search: QLineEdit
    old_text: QLineEdit
    new_text: QLineEdit
    replace_button: QPushButton
    table: QTableWidget

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "citations", CitationGrid)
        self._rows: list[Cited] = []
        self._foreign: Mapping[str, str] = {}
        table = self.table
        table.setColumnCount(3)
        table.setHorizontalHeaderLabels(["Rule", "Citation", ""])
        table.horizontalHeader().setSectionResizeMode(RULE, QHeaderView.ResizeMode.Stretch)
        table.setColumnWidth(CITATION, 170)
        table.setColumnWidth(REMARK, 84)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(60)
        table.setTabKeyNavigation(False)
        table.setMinimumHeight(260)
        table.itemChanged.connect(self._follow_edit)
        self.search.textChanged.connect(self._filter)
        self.replace_button.setAutoDefault(False)
        self.replace_button.clicked.connect(self._replace)

    def show_pack(self, pack: Pack, on: date, foreign: Mapping[str, str]) -> None:
        """What was typed or unchecked for a rule stays, if the pack still has that rule."""
        off = {(each.table, each.rule) for each in self._unchecked()}
        typed = {(x.table, x.rule): cite for x, cite in self._typed().items()}
        self._rows, self._foreign = list(cited_rules(pack, on)), foreign
        self.table.blockSignals(True)
        self.table.setRowCount(len(self._rows))
        for row, each in enumerate(self._rows):
            rule, remark = QTableWidgetItem(each.text), QTableWidgetItem()
            rule.setToolTip(tooltip(each.text))
            rule.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
            remark.setFlags(Qt.ItemFlag.ItemIsEnabled)
            if each.is_optional:
                is_off = (each.table, each.rule) in off
                rule.setCheckState(Qt.CheckState.Unchecked if is_off else Qt.CheckState.Checked)
            cite = QTableWidgetItem(typed.get((each.table, each.rule), each.rule.cite))
            for column, item in enumerate((rule, cite, remark)):
                self.table.setItem(row, column, item)
            self._remark_on(row)
        self.table.blockSignals(False)
        self._filter()

    def applied_to(self, pack: Pack) -> Pack:
        self.table.setCurrentIndex(self.table.rootIndex())  # That saves a cell being typed in.
        typed = self._typed()
        if any(len(cite) > _LONGEST for cite in typed.values()):
            raise Refused(f"A citation can have at most {_LONGEST} characters.")
        return with_citations(pack, typed, self._unchecked())

    def _unchecked(self) -> list[Cited]:
        return [
            each
            for row, each in enumerate(self._rows)
            if each.is_optional and self._item(row, RULE).checkState() is Qt.CheckState.Unchecked
        ]

    def _item(self, row: int, column: int) -> QTableWidgetItem:
        item = self.table.item(row, column)
        assert item
        return item

    def _cite(self, row: int) -> str:
        return keys.tidy(formatting.without_controls(self._item(row, CITATION).text()))

    def _typed(self) -> dict[Cited, str]:
        cites = ((each, self._cite(row)) for row, each in enumerate(self._rows))
        return {each: cite for each, cite in cites if cite != each.rule.cite}

    def _remark_on(self, row: int) -> None:
        cite = section_in(self._cite(row))
        self._item(row, REMARK).setText(
            "Not ours" if cite in self._foreign else "Blank" * (not cite)
        )

    def _follow_edit(self, item: QTableWidgetItem) -> None:
        if item.column() != REMARK:
            self._remark_on(item.row())
            self.changed.emit()

    def _filter(self) -> None:
        terms = keys.search_terms(self.search.text())
        for row in range(len(self._rows)):
            text = keys.key(" ".join(self._item(row, column).text() for column in range(3)))
            self.table.setRowHidden(row, not all(term in text for term in terms))

    def _replace(self) -> None:
        """In the rows that are showing. With nothing to look for, it fills in the blank ones."""
        old, new = self.old_text.text(), self.new_text.text()
        for row in (row for row in range(len(self._rows)) if not self.table.isRowHidden(row)):
            cite = self._cite(row)
            self._item(row, CITATION).setText(cite.replace(old, new) if old else cite or new)


class CitationsForm(SettingForm):
    """A form that corrects any number of citations at once."""

    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Citations", INTRO, width=820)
        foreign = self.original.foreign_cites
        self.grid = CitationGrid()
        self.grid.show_pack(self.original.pack, desk.today, foreign)
        self.grid.changed.connect(self.note_edit)
        self.body.addWidget(OrdinanceButton(self), alignment=Qt.AlignmentFlag.AlignLeft)
        self.body.addWidget(self.grid, 100)
        self.fields = self.add_fields()
        checked = "We have checked those marked “Not ours”, and they are right for us too"
        self.fields.add("are_ours", FieldSpec(checked, FieldType.FLAG))
        self.fields.setVisible(bool(foreign))

    def edited(self) -> Settings:
        borrowed = {} if self.fields.value("are_ours") else self.original.borrowed
        return replace(
            self.original, pack=self.grid.applied_to(self.original.pack), borrowed=borrowed
        )
