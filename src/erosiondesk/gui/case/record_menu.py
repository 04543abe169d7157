"""The Record menu, which offers what fits the case now, and the search for any other step."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money import receipt_forms
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.gui.widgets.labels import menu_text
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.explain.fitting import fitting, in_use
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Refused

FIND = "Find another step…"
_MOST_EVENTS = 13


class _Step(NamedTuple):
    name: str
    topic: str
    start: Callable[[], object]
    kind: type[ev.Event] | None = None


def _steps(parent: QWidget, desk: Desk, case: Case) -> Iterator[_Step]:
    """Everything that can be recorded on the case, allowed now or not."""
    for kind in in_use(desk.rules.pack):
        if kind is not ev.PutUnderDevelopersPermit or case.lot:
            start = partial(record_event, desk, case.id, kind, parent)
            yield _Step(kind.action, kind.topic, start, kind)
    for name, form in receipt_forms.FORMS.items():
        yield _Step(name, ev.FeePaid.topic, partial(form, parent, desk, case, None))


def fill_menu(menu: QMenu, parent: QWidget, desk: Desk, case: Case) -> None:
    starts = {step.name: step.start for step in _steps(parent, desk, case)}
    events = [kind.action for kind in fitting(case.assessment, desk.now)[:_MOST_EVENTS]]
    menu.clear()
    for group in filter(None, (events, receipt_forms.fitting(desk, case))):
        for name in group:
            menu.addAction(menu_text(name), starts[name])
        menu.addSeparator()
    menu.addAction(f"{FIND}\tCtrl+J", lambda: FindStepForm(parent, desk, case).start())
    add_mnemonics(menu)


class FindStepForm(FormDialog):
    """Every step by topic, narrowed as the user types. One that is not allowed now says why."""

    help_topic = HelpTopic.CASE

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        super().__init__(parent, "Find a step", case.title, "Open its form", width=620)
        self._actions = Actions(case.assessment.result, desk.now)
        self._steps = list(_steps(parent, desk, case))
        self._search = QLineEdit(placeholderText="Type a word, such as “appeal” or “refund”")
        self._search.setAccessibleName("Find a step")
        self._list = LineList()
        self._list.setAccessibleName("Steps")
        self._list.setMinimumHeight(240)
        self.body.addWidget(self._search)
        self.body.addWidget(self._list, 1)
        self._search.textChanged.connect(self.follow_input)
        self._list.opened.connect(self.save_button.click)
        down = QShortcut(QKeySequence("Down"), self._search, self._list.setFocus)
        down.setContext(Qt.ShortcutContext.WidgetShortcut)

    def room_to_grow(self) -> int:
        return 160

    def follow_input(self) -> None:
        """Those with the words in their names come first, so that Enter opens the likeliest."""
        terms = keys.search_terms(self._search.text())

        def has_the_words(*texts: str) -> bool:
            return all(term in keys.key(" ".join(texts)) for term in terms)

        sections: dict[str, list[Line]] = {}
        for step in sorted(self._steps, key=lambda step: not has_the_words(step.name)):
            if has_the_words(step.name, step.topic, step.kind.label if step.kind else ""):
                why = self._actions.why_not(step.kind) if step.kind else None
                line = Line(step.name, detail=why or "", trail="Not now" * bool(why), value=step)
                sections.setdefault(step.topic, []).append(line)
        self._list.show_lines([])  # The first match is selected, not the one that was before.
        self._list.show_lines(sectioned(sections), "No step has those words.", pick=True)

    def save(self) -> None:
        if not (step := self._list.value):
            raise Refused("Choose a step.")
        self.accept()
        QTimer.singleShot(0, self.parent(), step.start)
