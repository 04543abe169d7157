"""The "Review desk" screen."""

from collections.abc import Iterator
from datetime import date, timedelta

from msgspec.structs import replace
from PySide6.QtWidgets import QPushButton

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.agenda.export import export_items
from erosiondesk.gui.agenda.item_panel import ItemPanel
from erosiondesk.gui.agenda.lines import item_line
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.routes import ToReview
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, day_of, days_between
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaFilter, AgendaItem
from erosiondesk.office.cases import reviews
from erosiondesk.office.cases.reviews import QueuedReview
from erosiondesk.office.core.desk import Desk

_NEXT_VISIT = FieldSpec("My next visit is on", FieldType.DATE, "A week from today", upcoming=True)
_OF_A_REVIEW = (rule_ids.REVIEW_DECISION, rule_ids.DEEMED_APPROVAL)


class ReviewDeskScreen(Screen):
    """The screen that shows the reviews and site visits due before the inspector's next visit."""

    help_topic = HelpTopic.PLAN_REVIEW

    visit: FieldSet
    reviewer: Choice
    assign_button: QPushButton
    review_button: QPushButton
    lines: LineList
    panel: ItemPanel

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "review_desk", ReviewDeskScreen)
        self.visit.add("on", _NEXT_VISIT, desk)
        remembered = str(preferences().value("next_visit", ""))
        if remembered > desk.today.isoformat():
            self.visit.fill({"on": date.fromisoformat(remembered)})
        self.reviewer.offer([(None, "Anyone's reviews"), *ev.REVIEWERS.items()])
        self.visit.changed.connect(self.refresh)
        self.reviewer.changed.connect(self.refresh)
        self.lines.picked.connect(self._show_details)
        self.lines.opened.connect(self._open)
        self.review_button.clicked.connect(lambda: self._open(self.lines.value))
        self.assign_button.clicked.connect(
            lambda: record_event(desk, self.lines.value.case_id, ev.ReviewAssigned, self)
        )
        self.panel.case_wanted.connect(self.case_wanted)
        self.setFocusProxy(self.lines)

    def refresh(self) -> None:
        now = self.desk.now
        typed = self.visit.read()[0].get("on")
        visit = typed or now.date() + timedelta(7)
        preferences().setValue("next_visit", typed.isoformat() if typed else "")
        queue = [
            each
            for each in reviews.queue(self.desk)
            if self.reviewer.value() in (None, each.reviewer)
        ]
        self.retitled.emit("Review desk", f"{formatting.counted(len(queue), 'plan')} to decide")
        inspection_clocks = [
            clock_id
            for clock_id, clock in agenda.clocks(self.desk.rules).items()
            if clock.owed_by == "village" and ev.VillageInspection.kind in clock.met_by
        ]
        visits = agenda.items(
            self.desk,
            AgendaFilter(inspection_clocks, last=visit - timedelta(1)),
            now.date(),
            reviews.MAX_QUEUED,
        )
        sections = {
            f"Due before my next visit, {formatting.full_date(visit)}": [
                self._review_line(q) for q in queue if q.last_safe_day < visit
            ],
            "Sites to visit before then": [item_line(item, self.desk, now) for item in visits],
            "Can wait": [self._review_line(q) for q in queue if q.last_safe_day >= visit],
        }
        lines = sectioned(sections)
        self.lines.show_lines(lines, "No plan is waiting for a decision.", pick=True)

    def export(self) -> None:
        items = [line.value for line in self.lines.lines if line.value]
        export_items(self, f"Review desk {self.desk.today}", lambda: items)

    def _review_line(self, queued: QueuedReview) -> Line:
        today = self.desk.today
        line = item_line(queued.soonest, self.desk, self.desk.now)
        period = queued.soonest.clock.period
        calendar = self.desk.rules.calendar
        if period is not None and period.unit == "working_days":
            unit = "working day"
            is_closed = calendar.why_not_working_day
        else:
            unit = "business day"
            is_closed = calendar.why_not_business_day
        days = days_between(today + DAY, queued.last_safe_day)
        days_left = sum(not is_closed(day) for day in days)
        if days_left > 0:
            line = replace(
                line,
                lead=f"{formatting.counted(days_left, unit)} left",
                tone=Tone.WARNING if days_left <= 5 else Tone.NEUTRAL,
            )
        return replace(
            line,
            title=queued.case.title,
            detail=formatting.dotted(*_dates_of(queued, today)),
            place="",
            trail=ev.REVIEWERS[queued.reviewer],
        )

    def _show_details(self, item: AgendaItem | None) -> None:
        self.panel.show_item(self.desk, item)
        for button in (self.review_button, self.assign_button):
            button.setEnabled(bool(item and item.clock.id in _OF_A_REVIEW))

    def _open(self, item: AgendaItem) -> None:
        if item.clock.id in _OF_A_REVIEW:
            self.go(ToReview(item.case_id or 0))
        else:
            self.case_wanted.emit(item.case_id)


def _dates_of(queued: QueuedReview, today: date) -> Iterator[str]:
    if queued.decision:
        yield f"Decide by {formatting.short_date(queued.decision.due, today)}"
    else:
        yield "Waiting on the applicant"
    if deemed := queued.deemed_approval:
        verb = "may have been" if deemed.warn_on < today else "may be"
        is_other = deemed.other_reading_only or deemed.warn_on != day_of(deemed.due)
        reading = ", under the other interpretation" if is_other else ""
        last_day = formatting.short_date(deemed.warn_on, today)
        yield f"{verb} deemed approved after {last_day}{reading}"
