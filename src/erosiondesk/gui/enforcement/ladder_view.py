"""A case's violations beside its ladder: what is done, what is allowed, and why not."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from erosiondesk.gui.case.record_event import record_event
from erosiondesk.gui.enforcement.violation_form import ViolationForm
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.assessment import other_reading
from erosiondesk.law.deadlines import NEVER
from erosiondesk.law.enforcement import Enforcement
from erosiondesk.law.ladder import Lead, Reach, Rung, history_of, ladder, leads
from erosiondesk.office.desk import Desk
from erosiondesk.office.enforcement.history import Earlier, earlier_cases
from erosiondesk.office.records import Case
from erosiondesk.reports.enforcement import dates_of

_TONES = {
    Reach.IN_FORCE: Tone.DANGER,
    Reach.DONE: Tone.INFO,
    Reach.ALLOWED: Tone.GOOD,
    Reach.WAITING: Tone.WARNING,
    Reach.BARRED: Tone.NEUTRAL,
}
_MOST_LEADS = 5


class LadderView(QWidget):
    case_wanted = Signal(int)

    violations: LineList
    rungs: LineList
    rule: QLabel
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
        self.rungs.picked.connect(self._explain)
        self.rungs.opened.connect(self.step_button.click)
        self.step_button.clicked.connect(lambda: self._record(ev.KINDS[self.rungs.value]))

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk, self._case, now = desk, case, desk.now
        state = case.assessment.course.enforcement(now.date())
        self._rungs = {
            r.rule.id: r for r in ladder(case.particulars.site, case.events, case.assessment, now)
        }
        self.rungs.show_lines([_rung(r, state) for r in self._rungs.values()], pick=True)
        sections = {
            "Recorded": [*_violations(case, now)],
            "Complaints": [_complaint(e, now) for e in state.events if isinstance(e, ev.Complaint)],
            "On record, but not as a violation": [
                Line(lead.text, detail="Double-click to record it as one", value=lead)
                for lead in leads(case.assessment, now)[:_MOST_LEADS]
            ],
            "Other cases of this site or party": [
                Line(each.title, detail=each.about, value=each)
                for each in earlier_cases(desk, case.particulars, but=case.id)
            ],
        }
        lines = sectioned(sections)
        self.violations.show_lines(lines, "No violation is on record.")
        self.compliance_button.setEnabled(bool(state.matter) and not state.is_cured)
        self.service_button.setEnabled(any(isinstance(e, ev.Notice) for e in state.events))

    def _record(self, kind: type[ev.Event]) -> None:
        record_event(self._desk, self._case.id, kind, self)

    def _explain(self, picked: str | None) -> None:
        rung = self._rungs.get(picked or "")
        self.rule.setText(f"{rung.rule.wording} ({rung.rule.citation})" if rung else "")
        self.step_button.setText("Record…")
        self.step_button.setAccessibleName(rung.kind.action if rung else "")
        self.step_button.setEnabled(bool(rung and rung.kind.action))

    def _open(self, value: object) -> None:
        if isinstance(value, Earlier):
            self.case_wanted.emit(value.case_id)
        elif isinstance(value, Lead):
            ViolationForm(self, self._desk, self._case.id, ev.Violation).start_from(value)
        elif isinstance(value, ev.Event):
            entry = next(each for each in self._case.entries if each.event.order == value.order)
            record_event(self._desk, self._case.id, type(value), self, entry)


def _violations(case: Case, now: datetime) -> Iterator[Line]:
    forfeitures = case.assessment.course.forfeitures(now.date())
    for run in reversed(forfeitures.runs):
        violation, is_open = run.violation, run.last == NEVER
        days = words.counted(forfeitures.exposure(run).days, "offense day")
        about = words.dotted(dates_of(run), days, case.party_in(violation))
        yield Line(
            case.rules.provision_name(violation.provision),
            "Open" if is_open else "Ended",
            "\n".join(filter(None, [about, violation.evidence])),
            tone=Tone.DANGER if is_open else Tone.NEUTRAL,
            value=violation,
        )


def _complaint(complaint: ev.Complaint, now: datetime) -> Line:
    who = words.dotted(complaint.complainant, complaint.contact)
    when = words.short_date(complaint.on, now.date())
    return Line(complaint.about or complaint.label, when, who and f"From {who}", value=complaint)


def _rung(rung: Rung, state: Enforcement) -> Line:
    earlier = "" if rung.reach in (Reach.DONE, Reach.IN_FORCE) else "Earlier: "
    details = [earlier + "\n".join(history_of(event, state)) for event in rung.done]
    if rung.reach is Reach.BARRED:
        details.append(rung.why_not)
    elif rung.reach is Reach.WAITING and rung.wait:
        details.append(f"Allowed from {words.full_date(rung.wait.due)}.")
    if rung.wait and (other := rung.wait.other):
        details.append(f"{other_reading(other.reading)}, from {words.full_date(other.due)}.")
    is_done = rung.reach in (Reach.DONE, Reach.IN_FORCE)
    return Line(
        rung.kind.label if is_done else rung.kind.action or rung.kind.label,
        rung.reach,
        "\n".join(details),
        tone=_TONES[rung.reach],
        value=rung.rule.id,
    )
