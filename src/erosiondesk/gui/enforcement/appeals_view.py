"""The Appeals view of a case's Enforcement tab."""

from collections.abc import Iterator
from datetime import date

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import moment
from erosiondesk.law.enforcement.appeals import Appeal
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.explain.explanation import explain
from erosiondesk.law.rules.pack import NOT_SET
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case

_APPEAL_EVENTS = tuple(kind for kind in ev.KINDS.values() if kind.topic == ev.AppealFiled.topic)


class AppealsView(QWidget):
    """A list of a case's appeals and variances, each with its history and its effect."""

    appeals: LineList
    step_button: StepButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "appeals", AppealsView)

    def show_case(self, desk: Desk, case: Case) -> None:
        today = desk.today
        state = case.assessment.result.enforcement(today)
        lines = [_appeal_line(appeal) for appeal in reversed(state.appeals.values())]
        if time_limits := list(_time_limit_lines(case, today)):
            lines += [heading("Time limits"), *time_limits]
        self.appeals.show_lines(lines, "Nothing has been appealed.")
        actions = Actions(case.assessment.result, desk.now)
        steps = [kind for kind in _APPEAL_EVENTS[1:] if state.appeals and not actions.why_not(kind)]
        self.step_button.offer_events(desk, case.id, [ev.AppealFiled, *steps])


def _appeal_line(appeal: Appeal) -> Line:
    filed = appeal.filed
    hearing = appeal.hearing
    end = appeal.ended
    against = ev.APPEALABLE.get(appeal.against, "A decision")
    dated = f" of {formatting.short_date(appeal.target.on)}" if appeal.target else ""
    details = [
        formatting.dotted(f"Filed {formatting.full_date(filed.on)}", filed.appellant, filed.grounds)
    ]
    if appeal.peril:
        details.append(
            f"Imminent peril certified {formatting.full_date(appeal.peril.on)}, "
            "so the appeal does not stay enforcement."
        )
    if appeal.heard:
        details.append(f"Heard {formatting.full_date(appeal.heard.on)}")
    elif hearing:
        details.append(
            formatting.dotted(
                f"Hearing {formatting.full_date(moment(hearing.hearing_on, hearing.hearing_at))}",
                hearing.place,
            )
        )
    if end:
        details.append(
            formatting.dotted(
                f"{appeal.state} {formatting.full_date(end.on)}",
                appeal.conditions,
                appeal.effect,
                appeal.to_do and f"To do: {formatting.lower_first(appeal.to_do)}",
            )
        )
    return Line(
        against + dated,
        appeal.state,
        "\n".join(details),
        tone=Tone.NEUTRAL if end else Tone.WARNING,
    )


def _time_limit_lines(case: Case, today: date) -> Iterator[Line]:
    result = case.assessment.result
    for window in reversed(result.deadlines):
        is_about_appeals = window.clock.owed_by == "aggrieved_person" or isinstance(
            window.trigger, ev.AppealEvent
        )
        if window.clock.kind == "window" and is_about_appeals:
            yield Line(window.title, formatting.short_date(window.due), str(explain(window, today)))
    if result.not_set:
        advice = worded(
            "The appeals board's rules set this deadline. "
            "Enter it in Settings, under the village's figures."
        )
        yield Line("Last day to appeal", NOT_SET, advice)
