"""The Rules and Questions tabs of the Settings screen."""

from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.settings.citations import CitationsForm
from erosiondesk.gui.settings.forms import FiguresForm, RulingForm
from erosiondesk.gui.settings.rule_forms import (
    AmendForm,
    AnswerForm,
    DeleteRuleForm,
    ExportPackForm,
    OrdinanceForm,
)
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law.packs import rule_book
from erosiondesk.law.packs.amendments import NEW_RULES
from erosiondesk.law.packs.rule_book import TABLES, ListedRule
from erosiondesk.law.rules.pack import Rule
from erosiondesk.law.rules.readings import Reading
from erosiondesk.office.config.questions import Question, questions, unfinished_rules
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings
from erosiondesk.reports.output.printout import Printout, pdf
from erosiondesk.reports.rules import questions_printout, rules_printout


class RulesTab(QWidget):
    """The tab that lists the rules in force, to search, amend, print or export."""

    help_topic = HelpTopic.RULES

    missing_rules: Banner
    search: QLineEdit
    rules: LineList
    amend_button: QPushButton
    add_button: StepButton
    citations_button: QPushButton
    more_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "rules", RulesTab)
        self.search.textChanged.connect(lambda: self.show_rules(self._desk))
        self.rules.opened.connect(self.amend_button.click)
        self.rules.picked.connect(self._follow_pick)
        self.amend_button.clicked.connect(
            lambda: self._amend(self.rules.value.table, self.rules.value.rule, self)
        )
        self.add_button.offer(
            {text: partial(self._amend, *new) for text, new in NEW_RULES.items()}, "Add"
        )
        self.citations_button.clicked.connect(lambda: CitationsForm(self, self._desk).start())
        menu = QMenu(self)
        self._exception = menu.addAction("Add an exception to this rule…", self._add_exception)
        self._delete = menu.addAction(
            "Delete this rule…", lambda: DeleteRuleForm(self, self._desk, self.rules.value).start()
        )
        menu.addSeparator()
        menu.addAction("Name the ordinance…", lambda: OrdinanceForm(self, self._desk).start())
        menu.addAction("Print…", lambda: _print(self, self._desk, rules_printout))
        menu.addAction("Export the pack…", lambda: ExportPackForm(self, self._desk).start())
        add_mnemonics(menu)
        self.more_button.setMenu(menu)

    def show_rules(self, desk: Desk) -> None:
        self._desk = desk
        terms = keys.search_terms(self.search.text())
        self.missing_rules.show_text("\n".join(unfinished_rules(desk.settings, desk.today)))
        found = (
            rule
            for rule in rule_book.list_rules(desk.rules, desk.today)
            if all(term in keys.key(f"{TABLES[rule.table]} {rule}") for term in terms)
        )
        lines = []
        for table, group in groupby(found, lambda each: each.table):
            lines += [heading(TABLES[table]), *map(_rule_line, group)]
        self.rules.show_lines(lines, "No rule has those words.", pick=True)
        self._follow_pick(self.rules.value)

    def _follow_pick(self, listed: ListedRule | None) -> None:
        self.amend_button.setEnabled(bool(listed))
        self._exception.setEnabled(bool(listed and listed.can_have_exceptions))
        self._delete.setEnabled(bool(listed and listed.can_be_deleted))

    def _amend(self, table: str, rule: Rule, parent: QWidget) -> None:
        AmendForm(parent, self._desk, table, rule).start()

    def _add_exception(self) -> None:
        listed = self.rules.value
        AmendForm(self, self._desk, listed.table, listed.rule, as_exception=True).start()


class QuestionsTab(QWidget):
    """The tab that lists the questions the ordinance leaves open, and their answers."""

    help_topic = HelpTopic.RULES

    questions: LineList
    answer_button: QPushButton
    print_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "questions", QuestionsTab)
        self.questions.opened.connect(self.answer_button.click)
        self.questions.picked.connect(lambda it: self.answer_button.setEnabled(bool(it)))
        self.answer_button.clicked.connect(self._answer)
        self.print_button.clicked.connect(lambda: _print(self, self._desk, questions_printout))

    def show_questions(self, desk: Desk) -> None:
        self._desk = desk
        lines = []
        for topic, group in groupby(questions(desk.settings, desk.today), lambda each: each.topic):
            lines += [heading(topic), *map(_question_line, group)]
        self.questions.show_lines(lines, "This ordinance leaves no open questions.", pick=True)
        self.answer_button.setEnabled(bool(lines))

    def _answer(self) -> None:
        about = self.questions.value
        desk = self._desk
        if isinstance(about, Reading):
            RulingForm(self, desk, about).start()
        elif isinstance(about, ListedRule) and about.rule.blank:
            AmendForm(self, desk, about.table, about.rule).start()
        elif isinstance(about, ListedRule):
            AnswerForm(self, desk, about).start()
        else:
            FiguresForm(self, desk).start()


def _rule_line(rule: ListedRule) -> Line:
    source = formatting.dotted(rule.citation, rule.since)
    detail = f"{rule.wording}\n{source}" if rule.title else source
    return Line(rule.title or rule.wording, detail=detail, trail=rule.value, value=rule)


def _question_line(question: Question) -> Line:
    lead, tone = ("Answered", Tone.GOOD) if question.answer else ("Open", Tone.WARNING)
    detail = question.answer or question.background
    return Line(question.text, lead, detail, tone=tone, value=question.about)


def _print(parent: QWidget, desk: Desk, build: Callable[[Settings, date], Printout]) -> None:
    from erosiondesk.gui.printing.printers import PdfDialog

    printout = build(desk.settings, desk.today)
    PdfDialog(parent, printout.title, pdf(desk.settings, printout)).open()
