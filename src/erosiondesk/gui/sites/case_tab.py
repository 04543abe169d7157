"""A case's site: its practices, the village's visits and the permittee's log."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.sites.strip import LEGEND, with_strip
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.law.explain.site_log import log_marks
from erosiondesk.law.replay.bmps import Bmp, bmps_of
from erosiondesk.office.cases import documents
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case

_PRACTICE_STEPS = (
    ev.PracticesPlanned,
    ev.BmpInstalled,
    ev.BmpNoticeReceived,
    ev.BmpRemoved,
    ev.ControlsRemoved,
)


class SiteTab(QWidget):
    help_topic = HelpTopic.SITES

    inspections: LineList
    practices: LineList
    visit_button: QPushButton
    log_button: QPushButton
    practice_button: StepButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "site_tab", SiteTab)
        self.visit_button.clicked.connect(partial(self._record, ev.VillageInspection))
        self.log_button.clicked.connect(partial(self._record, ev.SelfInspection))

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk, self._case, today = desk, case, desk.today
        newest = sorted(case.events, key=ev.chronological, reverse=True)
        photos = Counter(document.event_order for document in documents.of_case(desk, case.id))
        marks = log_marks(case.assessment, desk.now)
        sections = {
            "Weeks and storms": [
                with_strip(Line("The permittee's inspections"), marks),
                Line("", detail=LEGEND),
            ]
            if marks
            else [],
            "The village's visits": [
                _visit(e, photos[e.order], today)
                for e in newest
                if isinstance(e, ev.VillageInspection)
            ],
            "The permittee's log": [*_logged(newest, today)],
        }
        lines = sectioned(sections)
        self.inspections.show_lines(lines, "No inspection is on record.")
        empty = "Use Record to list the BMPs shown on the plan."
        self.practices.show_lines([_practice(each, today) for each in bmps_of(case.events)], empty)
        self.practice_button.offer_events(desk, case.id, _PRACTICE_STEPS)

    def _record(self, kind: type[ev.Event]) -> None:
        record_event(self._desk, self._case.id, kind, self)


def _visit(visit: ev.VillageInspection, photos: int, today: date) -> Line:
    comply_by = (
        f"Comply by {formatting.short_date(visit.comply_by, today)}" if visit.comply_by else ""
    )
    about = formatting.dotted(
        comply_by, formatting.counted(photos, "photo") if photos else "", visit.remarks
    )
    detail = "\n".join(filter(None, [*map(str, visit.findings), about]))
    return Line(
        formatting.dotted(ev.VISITS[visit.visit], visit.phase),
        formatting.short_date(visit.on, today),
        detail,
    )


def _logged(events: list[ev.Event], today: date) -> Iterator[Line]:
    for each in (event for event in events if isinstance(event, ev.SelfInspection)):
        title = formatting.dotted(each.inspector, each.phase) or "Inspected"
        yield Line(
            title,
            formatting.short_date(each.on, today),
            each.repairs and f"Repairs: {each.repairs}",
        )


def _practice(practice: Bmp, today: date) -> Line:
    days = {
        "Installed": practice.installed,
        "Notified": practice.notified,
        "Removed": practice.removed,
    }
    detail = formatting.dotted(
        *(f"{what} {formatting.short_date(day, today)}" for what, day in days.items() if day)
    )
    if finding := practice.open_finding:
        return Line(
            practice.name,
            ev.RESULTS[finding.result],
            formatting.dotted(finding.note, detail),
            tone=Tone.DANGER,
        )
    state = "Removed" if practice.removed else "Installed" if practice.installed else "Planned"
    return Line(
        practice.name, state, detail, tone=Tone.GOOD if state == "Installed" else Tone.NEUTRAL
    )
