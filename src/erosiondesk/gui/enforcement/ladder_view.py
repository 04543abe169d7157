"""The "Violations and steps" view of a case's Enforcement tab."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.recording.violation_form import ViolationForm
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import menu_text
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.explain.ladder import Rung, RungStatus, history_of, ladder, what_is_next
from erosiondesk.law.explain.possible_violations import PossibleViolation, possible_violations
from erosiondesk.office.cases.related import RelatedCase, related_cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.reports.enforcement import dates_of

_TONES = {
    RungStatus.IN_FORCE: Tone.DANGER,
    RungStatus.DONE: Tone.INFO,
    RungStatus.ALLOWED: Tone.GOOD,
    RungStatus.WAITING: Tone.WARNING,
    RungStatus.BARRED: Tone.NEUTRAL,
}
_MAX_POSSIBLE_VIOLATIONS = 5


class LadderView(QWidget):
    """A view of a case's violations beside its ladder of enforcement steps.

    Each step shows whether it is done or allowed, and if it is not allowed, why.
    """

    case_wanted = Signal(int)

    violations: LineList
    rungs: LineList
    complaint_button: QPushButton
    violation_button: QPushButton
    compliance_button: QPushButton
    service_button: QPushButton
    step_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "ladder", LadderView)
        for button, kind in (
            (self.complaint_button, ev.Complaint),
            (self.violation_button, ev.Violation),
            (self.compliance_button, ev.Compliance),
            (self.service_button, ev.NoticeServed),
        ):
            button.clicked.connect(partial(self._record, kind))
        self.violations.opened.connect(self._open)
        self.rungs.picked.connect(self._offer_step)
        self.rungs.opened.connect(self.step_button.click)
        self.step_button.clicked.connect(
            lambda: self._record(self._desk.rules.pack.kinds[self.rungs.value])
        )

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._case = case
        now = desk.now
        state = case.assessment.result.enforcement(now.date())
        self._rungs = {r.rule.id: r for r in ladder(case.assessment, now)}
        self._show_rungs(state)
        sections = {
            "Recorded": [*_violation_lines(case, now)],
            "Complaints": [
                _complaint_line(e, now) for e in state.events if isinstance(e, ev.Complaint)
            ],
            "Possible violations": _possible_lines(possible_violations(case.assessment, now)),
            "Other cases of this site or party": [
                Line(each.title, detail=each.about, value=each)
                for each in related_cases(desk, case.details, except_id=case.id)
            ],
        }
        lines = sectioned(sections)
        self.violations.show_lines(lines, "No violation is on record.")
        self.compliance_button.setEnabled(not state.is_in_compliance)
        self.service_button.setEnabled(any(isinstance(e, ev.Notice) for e in state.events))

    def _show_rungs(self, state: EnforcementState) -> None:
        """What is next and what is done. The steps that are neither are folded."""
        every = list(self._rungs.values())
        ahead = what_is_next(every, state)
        done = [rung for rung in every if rung.is_done]
        others = [_rung_line(rung, state) for rung in every if rung not in (*ahead, *done)]
        sections = {
            "Done": [_rung_line(rung, state) for rung in done],
            "Next": [_rung_line(rung, state) for rung in ahead],
        }
        folded = Line(formatting.counted(len(others), "other step"), value="others", folded=others)
        before = self.rungs.value
        self.rungs.show_lines([*sectioned(sections), *[folded] * bool(others)], pick=True)
        if ahead and before not in (rung.rule.id for rung in ahead):
            self.rungs.pick([line.value for line in self.rungs.lines].index(ahead[0].rule.id))

    def _record(self, kind: type[ev.Event]) -> None:
        record_event(self._desk, self._case.id, kind, self)

    def _offer_step(self, picked: str | None) -> None:
        rung = self._rungs.get(picked or "")
        self.step_button.setText(menu_text(f"{rung.kind.action}…") if rung else "")
        self.step_button.setAccessibleName(rung.kind.action if rung else "")
        self.step_button.setVisible(bool(rung and rung.kind.action))
        self.step_button.setEnabled(bool(rung and rung.kind.action))  # Enter on a rung clicks it.

    def _open(self, value: object) -> None:
        if isinstance(value, RelatedCase):
            self.case_wanted.emit(value.case_id)
        elif isinstance(value, PossibleViolation):
            ViolationForm(self, self._desk, self._case.id, ev.Violation).start_from(value)
        elif isinstance(value, ev.Event):
            entry = next(each for each in self._case.entries if each.event.order == value.order)
            record_event(self._desk, self._case.id, type(value), self, entry)


def _violation_lines(case: Case, now: datetime) -> Iterator[Line]:
    forfeitures = case.assessment.result.forfeitures(now.date())
    for run in reversed(forfeitures.violations):
        violation = run.violation
        is_open = run.last == NEVER
        days = formatting.counted(forfeitures.exposure([run]).days, "offense day")
        about = formatting.dotted(dates_of(run), days, violation.responsible)
        yield Line(
            case.rules.provision_name(violation.provision),
            "Set aside" if run.set_aside_by else "Open" if is_open else "Ended",
            "\n".join(filter(None, [about, violation.evidence])),
            tone=Tone.DANGER if is_open else Tone.NEUTRAL,
            value=violation,
        )


def _possible_lines(found: Sequence[PossibleViolation]) -> list[Line]:
    advice = "Double-click to record it as a violation"
    lines = [Line(each.text, detail=advice, value=each) for each in found]
    if rest := lines[_MAX_POSSIBLE_VIOLATIONS:]:
        lines[_MAX_POSSIBLE_VIOLATIONS:] = [Line(f"{len(rest)} older", value="older", folded=rest)]
    return lines


def _complaint_line(complaint: ev.Complaint, now: datetime) -> Line:
    who = formatting.dotted(complaint.complainant, complaint.contact)
    when = formatting.short_date(complaint.on, now.date())
    detail = f"From {who}" if who else ""
    return Line(complaint.about or complaint.label, when, detail, value=complaint)


def _rung_line(rung: Rung, state: EnforcementState) -> Line:
    earlier = "" if rung.is_done else "Earlier: "
    details = [earlier + "\n".join(history_of(event, state)) for event in rung.done]
    if rung.status is RungStatus.BARRED:
        details.append(rung.why_not)
    elif rung.status is RungStatus.WAITING and rung.wait:
        details.append(f"Allowed from {formatting.full_date(rung.wait.due)}.")
    if rung.wait and (other := rung.wait.other):
        details.append(f"{other.reading.under_other}, from {formatting.full_date(other.due)}.")
    if rung.status is not RungStatus.DONE:
        details.append(f"{rung.rule.for_staff} ({rung.rule.citation})")
    return Line(
        rung.kind.label if rung.is_done else rung.kind.action or rung.kind.label,
        rung.status,
        "\n".join(details),
        tone=_TONES[rung.status],
        value=rung.rule.id,
    )
