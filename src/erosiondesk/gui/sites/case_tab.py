"""The Site tab of a case."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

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
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import photos
from erosiondesk.office.mapping import layers

if TYPE_CHECKING:
    from erosiondesk.gui.mapping.case_map import CaseMap

_BMP_EVENTS = (
    ev.PracticesPlanned,
    ev.BmpInstalled,
    ev.BmpNoticeReceived,
    ev.BmpRemoved,
    ev.ControlsRemoved,
)


class SiteTab(QWidget):
    """The tab that shows a case's BMPs, the village's visits and the permittee's log."""

    help_topic = HelpTopic.SITES

    inspections: LineList
    bmps: LineList
    bmps_column: QVBoxLayout
    visit_button: QPushButton
    photos_button: QPushButton
    log_button: QPushButton
    bmp_button: StepButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "site_tab", SiteTab)
        self.visit_button.clicked.connect(partial(self._record, ev.VillageInspection))
        self.log_button.clicked.connect(partial(self._record, ev.SelfInspection))
        self.inspections.opened.connect(self._open_photos)
        self.inspections.picked.connect(lambda visit: self.photos_button.setEnabled(bool(visit)))
        self.photos_button.clicked.connect(lambda: self._open_photos(self.inspections.value))

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._case = case
        today = desk.today
        newest_first = sorted(case.events, key=ev.chronological, reverse=True)
        every = photos.of_case(desk, case)
        strip_lines = []
        if marks := log_marks(case.assessment, desk.now):
            strip_lines = [
                with_strip(Line("The permittee's inspections"), marks),
                Line("", detail=LEGEND),
            ]
        sections = {
            "Weeks and storms": strip_lines,
            worded("The village's visits"): [
                _visit_line(e, [each for each in every if each.visit == e], today)
                for e in newest_first
                if isinstance(e, ev.VillageInspection)
            ],
            "The permittee's log": [*_log_lines(newest_first, today)],
        }
        lines = sectioned(sections)
        self.inspections.show_lines(lines, "No inspection is on record.", pick=True)
        empty = "Use Record to list the BMPs shown on the plan."
        self.bmps.show_lines([_bmp_line(each, today) for each in bmps_of(case.events)], empty)
        self.bmp_button.offer_events(desk, case.id, _BMP_EVENTS)
        if layers.sources(desk) or "_map" in vars(self):
            self._map.show_case(desk, case)

    @cached_property
    def _map(self) -> "CaseMap":
        """An office that has no map never pays for loading one."""
        from erosiondesk.gui.mapping.case_map import CaseMap

        small_map = CaseMap()
        self.bmps_column.setStretchFactor(self.bmps, 1)
        self.bmps_column.addWidget(small_map, 1)
        return small_map

    def _open_photos(self, visit: ev.VillageInspection) -> None:
        from erosiondesk.gui.recording.photo_forms import VisitPhotosForm

        VisitPhotosForm(self, self._desk, self._case, visit).start()

    def _record(self, kind: type[ev.Event]) -> None:
        record_event(self._desk, self._case.id, kind, self)


def _visit_line(visit: ev.VillageInspection, its_photos: list[photos.Photo], today: date) -> Line:
    comply_by = (
        f"Comply by {formatting.short_date(visit.comply_by, today)}" if visit.comply_by else ""
    )
    about = formatting.dotted(
        "The site could not be seen" if visit.saw_nothing else "",
        "Sediment left the site" if visit.sediment_left == "yes" else "",
        comply_by,
        photos.numbers(its_photos),
        visit.remarks,
    )
    detail = "\n".join(filter(None, [*map(str, visit.findings), about]))
    return Line(
        formatting.dotted(ev.VISITS[visit.visit], visit.phase, visit.inspector),
        formatting.short_date(visit.on, today),
        detail,
        value=visit,
    )


def _log_lines(events: list[ev.Event], today: date) -> Iterator[Line]:
    for each in (event for event in events if isinstance(event, ev.SelfInspection)):
        title = formatting.dotted(each.inspector, each.phase) or "Inspected"
        yield Line(
            title,
            formatting.short_date(each.on, today),
            f"Repairs: {each.repairs}" if each.repairs else "",
        )


def _bmp_line(bmp: Bmp, today: date) -> Line:
    days = {
        "Installed": bmp.installed,
        "Notified": bmp.notified,
        "Removed": bmp.removed,
    }
    detail = formatting.dotted(
        *(f"{what} {formatting.short_date(day, today)}" for what, day in days.items() if day)
    )
    if finding := bmp.open_finding:
        return Line(
            bmp.name,
            ev.RESULTS[finding.result],
            formatting.dotted(finding.note, detail),
            tone=Tone.DANGER,
        )
    if bmp.removed:
        state = "Removed"
    elif bmp.installed:
        state = "Installed"
    else:
        state = "Planned"
    return Line(bmp.name, state, detail, tone=Tone.GOOD if state == "Installed" else Tone.NEUTRAL)
