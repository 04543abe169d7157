"""The Sureties screen."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QMenu, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money import surety_forms
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.gui.widgets.labels import label
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import sureties
from erosiondesk.office.treasury import reports
from erosiondesk.office.treasury.reports import ROLL_FORWARD

_KINDS = {False: "Bonds and letters of credit", True: "Cash escrow", None: "Every kind"}
_SIGNS = ("", "+ ", "− ", "− ", "= ")
_EMPTY = "No surety was held in this period. Record one from its case, on the Money tab."


class SuretiesScreen(Screen):
    """The screen with the surety register for any period.

    Its roll-forward totals cash escrow separately from bonds and letters of credit.
    """

    help_topic = HelpTopic.SURETIES

    period: FieldSet
    kind: Choice
    change_button: QPushButton
    columns_button: QPushButton
    export_button: QPushButton
    table: ListTable
    roll_forward: QGridLayout

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "sureties", SuretiesScreen)
        self.period.add("first", FieldSpec("From", FieldType.DATE, "January 1"), desk)
        self.period.add("last", FieldSpec("As of", FieldType.DATE, "Today"), desk, beside=True)
        self.kind.offer(_KINDS.items())
        self._figures = self._lay_out_roll_forward()
        menu = QMenu(self)
        for text, form in surety_forms.CHANGES.items():
            menu.addAction(text, partial(self._change, form))
        add_mnemonics(menu)
        self.change_button.setMenu(menu)
        self.columns_button.setMenu(self.table.columns_menu)
        self.period.changed.connect(self.refresh)
        self.kind.changed.connect(self.refresh)
        self.export_button.clicked.connect(self.export)
        self.table.opened.connect(self._open)
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        first, last = self._period()
        self.retitled.emit(
            "Sureties", f"{formatting.short_date(first)} to {formatting.short_date(last)}"
        )
        register = partial(reports.register, self.desk, first, last)
        self.table.show_listing(register(cash=self.kind.value()), _EMPTY, keep_place=True)
        self.change_button.setEnabled(bool(self.table.total))
        non_cash = register(cash=False).totals()
        cash = register(cash=True).totals()
        for name in ROLL_FORWARD:
            amounts = (non_cash[name], cash[name], non_cash[name] + cash[name])
            for kind, amount in zip(_KINDS, amounts, strict=True):
                self._figures[kind, name].setText(formatting.dollars(amount))

    def export(self) -> None:
        files.export_table(self, f"Sureties {self._period()[1]}", self.table.as_shown())

    def _period(self) -> tuple[date, date]:
        values = self.period.read()[0]
        last = values.get("last") or self.desk.today
        return min(values.get("first") or date(last.year, 1, 1), last), last

    def _lay_out_roll_forward(self) -> dict[tuple[bool | None, str], QLabel]:
        """Build the roll-forward grid, and return its amount labels by kind and column name."""
        figures = {}
        right = Qt.AlignmentFlag.AlignRight
        self.roll_forward.setColumnStretch(0, 2)
        for column, (sign, name) in enumerate(zip(_SIGNS, ROLL_FORWARD, strict=True), 1):
            self.roll_forward.setColumnStretch(column, 1)
            header = label(sign + name, "muted")
            self.roll_forward.addWidget(header, 0, column)
            header.setAlignment(right)
        for row, (kind, text) in enumerate(_KINDS.items(), 1):
            role = "heading" if kind is None else ""
            self.roll_forward.addWidget(label(text, role), row, 0)
            for column, name in enumerate(ROLL_FORWARD, 1):
                figure = label(role=role)
                figures[kind, name] = figure
                figure.setAlignment(right)
                self.roll_forward.addWidget(figure, row, column)
        return figures

    def _change(self, form: Callable[[QWidget, Desk, surety_forms.Holdings], None]) -> None:
        if surety_id := self.table.current[0]:
            form(self, self.desk, sureties.of_surety(self.desk, surety_id))

    def _open(self, surety_id: int) -> None:
        holdings = sureties.of_surety(self.desk, surety_id)
        self.case_wanted.emit(max(holdings, key=lambda each: bool(each.share.held)).case.id)
