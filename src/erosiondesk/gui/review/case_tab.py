"""The Review tab of a case."""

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
    """The tab that lists a case's rounds of plan review, each with its unmet items."""

    help_topic = HelpTopic.PLAN_REVIEW

    #: The key of the round whose checklist the user wants to open.
    wanted = Signal(object)

    rounds: LineList
    open_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "review_tab", ReviewTab)
        self._latest = (0, 0)
        self.rounds.opened.connect(self.wanted)
        self.open_button.clicked.connect(lambda: self.wanted.emit(self.rounds.value))

    def show_case(self, desk: Desk, case: Case) -> None:
        lines = []
        rounds = reviews.rounds(desk, case)
        if (latest := (case.id, len(rounds))) != self._latest:
            self._latest = latest
            self.rounds.show_lines([])  # A new round is selected, not the one that was before.
        for review_round in reversed(rounds):
            ended_by = (
                None if review_round.review.is_open(desk.today) else review_round.review.closed_by
            )
            if ended_by:
                state = ended_by.label
            else:
                state = f"With the {ev.REVIEWERS[reviews.reviewer_of(case)].lower()}"
            lines.append(
                Line(
                    round_title(review_round, desk.today),
                    detail=formatting.dotted(
                        state, tally(review_round), str(review_round.revision or "")
                    ),
                    strong=True,
                    value=review_round.key,
                )
            )
            lines += [
                replace(item_line(item), value=review_round.key) for item in review_round.unmet
            ]
        self.rounds.show_lines(lines, "Review starts when the application is complete.", pick=True)
        self.open_button.setEnabled(bool(lines))
