"""A case's rounds of review, each with what it found lacking."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.review.lines import item_line, round_title, tally
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law import events as ev
from erosiondesk.office.cases import reviews
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case


class ReviewTab(QWidget):
    help_topic = HelpTopic.PLAN_REVIEW

    #: The key of the round whose checklist is wanted.
    wanted = Signal(object)

    rounds: LineList
    open_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "review_tab", ReviewTab)
        self.rounds.opened.connect(self.wanted)
        self.open_button.clicked.connect(lambda: self.wanted.emit(self.rounds.value))

    def show_case(self, desk: Desk, case: Case) -> None:
        lines = []
        for each in reversed(reviews.rounds(desk, case)):
            ended_by = None if each.review.is_open(desk.today) else each.review.closed_by
            state = (
                ended_by.label
                if ended_by
                else f"With the {ev.REVIEWERS[reviews.reviewer_of(case)].lower()}"
            )
            lines.append(
                Line(
                    round_title(each, desk.today),
                    detail=formatting.dotted(state, tally(each)),
                    strong=True,
                    value=each.key,
                )
            )
            lines += [replace(item_line(item), value=each.key) for item in each.unmet]
        self.rounds.show_lines(lines, "Review starts when the application is complete.", pick=True)
        self.open_button.setEnabled(bool(lines))
