"""The plan review screen."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QMenu,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, specs_of
from erosiondesk.gui.forms.editors import Choice, TextEdit
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.review.lines import checklist_lines, round_title, tally
from erosiondesk.gui.review.plan_forms import PinForm
from erosiondesk.gui.review.plan_panel import PlanPanel
from erosiondesk.gui.routes import Route, ToReview
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import follow_layout, press_on_ctrl_enter
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel, menu_text
from erosiondesk.gui.widgets.line_list import LineList
from erosiondesk.law.explain.next_steps import DECISIONS
from erosiondesk.law.review.checklist import ChecklistItem, Pin, ReviewRound
from erosiondesk.law.review.plan_checks import PLAN_CHECKS, ChecklistMark, PlanFigures
from erosiondesk.law.review.soil_loss import Worksheet
from erosiondesk.office.cases import cases, reviews
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Refused

_COMMENT = FieldSpec("Comment", hint="C to type one; Enter to go on")
_SAVE_AFTER_MS = 1200
_NO_AREA = (
    "Enter the area disturbed on the case. "
    "Until then, the checklist shows only the items that every plan needs."
)


class ReviewScreen(Screen):
    """The screen for reviewing one plan, with the checklist beside the drawing.

    Every mark is saved as it is made.
    """

    help_topic = HelpTopic.PLAN_REVIEW

    round_choice: Choice
    tally: ElidedLabel
    open_only: QCheckBox
    case_button: QPushButton
    decide_button: StepButton
    splitter: QSplitter
    items: LineList
    marking: QWidget
    met_button: QPushButton
    not_met_button: QPushButton
    not_applicable_button: QPushButton
    usual_button: QPushButton
    notice: Banner
    editors: QVBoxLayout
    worksheet_button: QPushButton
    plan: PlanPanel

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "review", ReviewScreen)
        self._case_id = 0
        self._wanted_round: int | None = None
        #: The key of the round being edited, and the item in the editors as it was last saved.
        self._editing: tuple[int, ChecklistItem] | None = None
        self.fields = FieldSet()
        self._autosave = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._autosave.timeout.connect(self.leave)
        marks: dict[ChecklistMark, tuple[QPushButton, str]] = {
            "met": (self.met_button, "M"),
            "not_met": (self.not_met_button, "N"),
            "not_applicable": (self.not_applicable_button, "A"),
        }
        for mark, (button, key) in marks.items():
            button.clicked.connect(partial(self._mark, mark))
            self._add_shortcut(key, button.click)
        self._add_shortcut("C", self._start_typing)
        self._usual_menu = QMenu(self)
        self._usual_menu.aboutToShow.connect(self._offer_usual_comments)
        self.usual_button.setMenu(self._usual_menu)
        self.items.picked.connect(self._edit)
        self.items.opened.connect(self._start_typing)
        self.round_choice.changed.connect(self._show_round)
        self.open_only.toggled.connect(self._show_round)
        self.worksheet_button.clicked.connect(self._open_worksheet)
        self.plan.pin_wanted.connect(self._open_pin)
        self.plan.tools.figure_measured.connect(self._use_measurement)
        self.case_button.clicked.connect(lambda: self.case_wanted.emit(self._case_id))
        press_on_ctrl_enter(self.decide_button)
        self.decide_button.chosen.connect(self.leave)
        self.round_choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.items.setMinimumHeight(36)
        self.splitter.setSizes([500, 600])
        self.setFocusProxy(self.items)

    @property
    def case(self) -> Case:
        return self._case

    @property
    def way_back(self) -> Route:
        return ToReview(self._case_id, self._round.key if self._round else -1)

    def follow_route(self, route: Route) -> None:
        assert isinstance(route, ToReview)
        self._case_id = route.case_id
        self._wanted_round = route.round_key
        self._editing = None
        self.items.show_lines([])
        QTimer.singleShot(0, self, self.items.setFocus)

    def refresh(self) -> None:
        self._load()
        self.retitled.emit(self._case.title, "Plan review")
        self.round_choice.offer(
            (key, round_title(each, self.desk.today)) for key, each in self._rounds.items()
        )
        wanted = self._wanted_round
        self._wanted_round = None
        if wanted is not None:
            self.round_choice.set_value(wanted)
        self._show_round()
        unmarked = (
            [item.requirement.id for item in self._round.items if not item.mark]
            if self._round
            else []
        )
        if wanted is not None and unmarked:
            self._pick(unmarked[0])

    def leave(self) -> None:
        self._save()

    @property
    def _round(self) -> ReviewRound | None:
        return self._rounds.get(self.round_choice.value())

    def _load(self) -> None:
        self._case = cases.get(self.desk, self._case_id)
        self._rounds = {each.key: each for each in reversed(reviews.rounds(self.desk, self._case))}

    def _pick(self, item_id: str) -> None:
        if item_id not in (line.value for line in self.items.lines):
            self.open_only.setChecked(False)
        self.items.pick([line.value for line in self.items.lines].index(item_id))

    def _add_shortcut(self, key: str, action: Callable[[], object]) -> None:
        context = Qt.ShortcutContext.WidgetShortcut
        shortcut = QShortcut(QKeySequence(key), self.items, context=context)
        shortcut.activated.connect(action)

    def _show_round(self) -> None:
        review_round = self._round
        is_open = bool(review_round and review_round.review.is_open(self.desk.today))
        if review_round:
            note = "" if is_open else "This round is over"
            self.tally.show_text(formatting.dotted(tally(review_round), note))
        else:
            self.tally.show_text("")
        self.marking.setVisible(is_open)
        self.decide_button.offer_events(self.desk, self._case_id, DECISIONS if is_open else ())
        self.plan.show_round(self.desk, self._case, list(self._rounds.values()), review_round)
        items = review_round.items if review_round else ()
        self.open_only.setVisible(any(item.earlier for item in items))
        if self.open_only.isChecked() and not self.open_only.isHidden():
            items = [item for item in items if item.is_open]
        empty = (
            "Every item was met in an earlier round." if review_round else "No review has started."
        )
        self.items.show_lines([*checklist_lines(items)], empty, pick=True)

    def _edit(self, item_id: str | None) -> None:
        """Load an item into the editors. If it is already there, keep what is being typed."""
        review_round = self._round if item_id else None
        item = (
            next((i for i in review_round.items if i.requirement.id == item_id), None)
            if review_round
            else None
        )
        if not (review_round and item):
            return
        for button in (self.met_button, self.not_applicable_button):
            button.setEnabled(item.verdict.mark != "not_met")
        is_same = False
        if self._editing:
            editing_key, editing_item = self._editing
            is_same = editing_key == review_round.key and editing_item.requirement.id == item_id
            if is_same and editing_item.marking == item.marking:
                return
        if item.marking.pins and not is_same:
            self.plan.go_to(item.marking.pins[0])
        self.notice.show_text(_NO_AREA if review_round.plan is None else "")
        is_saved = self._save()
        errors = self.fields.errors()
        unsaved_comment = ""
        if is_same and not is_saved and self._editing:
            typed = self.fields.value("comment")
            unsaved_comment = typed if typed != self._editing[1].marking.comment else ""
        if not is_saved and errors and self._editing:
            _, unsaved = self._editing
            warning = f"A figure of {unsaved.requirement.short_name} was not saved."
            self.notice.show_text(" ".join([warning, *errors.values()]), Tone.DANGER)
        self._editing = review_round.key, item
        self.fields.hide()
        self.fields.deleteLater()
        self.fields = FieldSet()
        self.editors.addWidget(self.fields)
        check = PLAN_CHECKS.get(item.requirement.check)
        self.worksheet_button.setVisible(bool(check and check.has_worksheet))
        names = check.fields if check else ()
        for index, name in enumerate(names):
            starts_a_row = index in (0, 2)  # At most two rows fit a small screen.
            self.fields.add(name, specs_of(PlanFigures)[name], beside=not starts_a_row)
        self.fields.add("comment", _COMMENT)
        self.fields.fill(item.marking.figures)
        self.fields.fill(item.marking)
        if unsaved_comment:
            both = filter(None, [item.marking.comment, unsaved_comment])
            self.fields.fill({"comment": " ".join(both)})
            self.notice.show_text("Someone else has just changed this item. Check the comment.")
        follow_layout(self.marking)
        self.fields.changed.connect(self._autosave.start)
        QTimer.singleShot(0, self, self._keep_item_in_view)
        for editor in self.fields.findChildren(TextEdit):
            editor.returnPressed.connect(
                self._next_item if editor.objectName() == "comment" else self.focusNextChild
            )

    def _keep_item_in_view(self) -> None:
        """Scroll to the current item, which the new editors may have pushed out of view."""
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.items.scrollTo(self.items.currentIndex())

    def _save(self, mark: ChecklistMark | None = None) -> bool:
        """Save the editors' values, with `mark` if given. Return whether all of them were saved."""
        self._autosave.stop()
        if self._editing is None:
            return False
        key, original = self._editing
        values, problems = self.fields.read()
        self.fields.show_problems(problems)
        valid = {k: v for k, v in values.items() if k not in {p.field for p in problems}}
        comment = valid.pop("comment", original.marking.comment)
        figures = replace(original.marking.figures, **valid)
        new = replace(
            original.marking, mark=mark or original.marking.mark, comment=comment, figures=figures
        )
        if new != original.marking:
            try:
                reviews.mark(self.desk, self._case_id, key, original, new, self.plan.document)
            except Refused as refusal:
                self.notice.show_text(str(refusal), Tone.DANGER)
                return False
            self._editing = key, replace(original, marking=new)
        return not problems

    def _mark(self, mark: ChecklistMark) -> None:
        earlier = self._editing and self._editing[1].earlier
        failed = earlier.failing if earlier else None
        if mark == "not_met" and failed and not self.fields.value("comment"):
            said = (failed.marking.comment, *(pin.comment for pin in failed.marking.pins))
            self.fields.fill({"comment": " ".join(filter(None, map(formatting.sentence, said)))})
        if not self._save(mark):
            return
        if mark == "not_met":
            self.fields.editor("comment").setFocus()
        else:
            self._next_item()

    def _next_item(self) -> None:
        if self._save():
            lines = self.items.lines
            row = self.items.currentIndex().row()
            self.items.pick(next((n for n in range(row + 1, len(lines)) if lines[n].value), row))
            self.items.setFocus()

    def _use_measurement(self, name: str, value: object) -> None:
        """Put a measurement in the item that has that figure."""
        assert self._round
        for item in self._round.items:
            check = PLAN_CHECKS.get(item.requirement.check)
            if check and name in check.fields:
                self._pick(item.requirement.id)
                self.fields.fill({name: value})
                self._save()
                return

    def _open_pin(self, pin: Pin) -> None:
        self._save()
        self._load()
        assert self._round
        form = PinForm(
            self.plan.viewer,
            self.desk,
            self._case_id,
            self._round,
            self.items.value,
            pin,
            self.plan.document,
        )
        # With the plan in its own window, this screen may be hidden, and so not refreshed.
        form.accepted.connect(self._load)
        form.accepted.connect(self._show_round)
        form.start()

    def _open_worksheet(self) -> None:
        from erosiondesk.gui.review.soil_loss_form import SoilLossForm

        self._save()
        assert self._editing
        assert self._round
        key, item = self._editing

        def save(sheet: Worksheet | None) -> None:
            new = replace(item.marking, figures=replace(item.marking.figures, worksheet=sheet))
            reviews.mark(self.desk, self._case_id, key, item, new, self.plan.document)

        others = (sheet for each in self._rounds.values() for sheet in each.worksheets)
        start_from = item.marking.figures.worksheet or next(others, None)
        SoilLossForm(self, self.desk, self._case, self._round, start_from, save).start()

    def _start_typing(self) -> None:
        if self.marking.isVisible():
            self.fields.findChildren(TextEdit)[0].setFocus()

    def _offer_usual_comments(self) -> None:
        self._usual_menu.clear()
        for comment in reviews.usual_comments(self.desk, self.items.value):
            self._usual_menu.addAction(
                menu_text(comment[:90]), partial(self.fields.fill, {"comment": comment})
            )
        if self._usual_menu.isEmpty():
            hint = self._usual_menu.addAction(
                "Comments made on this item are offered here next time"
            )
            hint.setEnabled(False)
