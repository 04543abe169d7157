"""A case's appeals and variances, each with its course and its effect."""

from collections.abc import Iterator
from datetime import date

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.case.step_button import StepButton
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.counting import moment
from erosiondesk.law.enforcement import Appeal
from erosiondesk.law.figures import NOT_SET
from erosiondesk.law.working import working
from erosiondesk.office.desk import Desk
from erosiondesk.office.records import Case

_STEPS = tuple(kind for kind in ev.KINDS.values() if kind.topic == ev.AppealFiled.topic)


class AppealsView(QWidget):
    appeals: LineList
    step_button: StepButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "appeals", AppealsView)

    def show_case(self, desk: Desk, case: Case) -> None:
        today = desk.today
        state = case.assessment.course.enforcement(today)
        lines = [_appeal(case, appeal) for appeal in reversed(state.appeals)]
        dates = [*_dates(case, today)]
        self.appeals.show_lines(
            lines + ([heading("Time limits"), *dates] if dates else []),
            "Nothing has been appealed.",
        )
        self.step_button.offer_events(desk, case.id, _STEPS if state.pending else _STEPS[:1])


def _appeal(case: Case, appeal: Appeal) -> Line:
    filed, hearing, end = appeal.filed, appeal.hearing, appeal.ended
    against = ev.APPEALABLE.get(filed.against, "A decision")
    dated = f" of {words.short_date(appeal.order.on)}" if appeal.order else ""
    said = [words.dotted(f"Filed {words.full_date(filed.on)}", case.party_in(filed), filed.grounds)]
    if appeal.peril:
        said.append(
            f"Imminent peril certified {words.full_date(appeal.peril.on)}, so it stays nothing."
        )
    if appeal.heard:
        said.append(f"Heard {words.full_date(appeal.heard.on)}")
    elif hearing:
        said.append(
            words.dotted(
                f"Hearing {words.full_date(moment(hearing.hearing_on, hearing.hearing_at))}",
                hearing.place,
            )
        )
    if end:
        said.append(
            words.dotted(
                f"{appeal.state} {words.full_date(end.on)}",
                appeal.conditions,
                appeal.effect,
            )
        )
    return Line(
        against + dated, appeal.state, "\n".join(said), tone=Tone.NEUTRAL if end else Tone.WARNING
    )


def _dates(case: Case, today: date) -> Iterator[Line]:
    course = case.assessment.course
    for window in reversed(course.deadlines):
        is_about_appeals = window.clock.owed_by == "aggrieved_person" or isinstance(
            window.trigger, ev.OnAppeal
        )
        if window.clock.kind == "window" and is_about_appeals:
            yield Line(
                window.clock.title, words.short_date(window.due), str(working(window, today))
            )
    if course.not_set:
        advice = (
            "The appeals board's rules give it. Enter it in Settings, under the village's figures."
        )
        yield Line("Last day to appeal", NOT_SET, advice)
