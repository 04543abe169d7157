"""Planning a round of visits, and writing it up from its photos."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.agenda.weather_watch import watch_of
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.recording.visit_form import VisitForm
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.labels import label
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.mapping import photo_sorting, site_round
from erosiondesk.office.mapping.photo_sorting import DraftVisit, Sorted
from erosiondesk.office.mapping.site_round import Stop
from erosiondesk.problems import Refused
from erosiondesk.reports.inspections.site_round import round_pdf

#: How many sites are checked to begin with.
_A_MORNINGS_WORTH = 10


def plan(parent: QWidget, desk: Desk) -> None:
    def show(stops: list[Stop]) -> None:
        if stops:
            RoundForm(parent, desk, stops).start()
        else:
            messages.tell(parent, "No site is at work or has anything open.")

    in_background(parent, "Ranking the sites…", lambda _: site_round.plan(desk), show)


def write_up(parent: QWidget, desk: Desk, folder: Path | None) -> None:
    if folder:
        sort = partial(photo_sorting.sort_folder, desk, folder)
        in_background(
            parent, "Sorting the photos…", sort, lambda x: PhotosForm(parent, desk, x).start()
        )


class RoundForm(FormDialog):
    help_topic = HelpTopic.ROUND

    asks_before_closing = False

    def __init__(self, parent: QWidget, desk: Desk, stops: list[Stop]) -> None:
        intro = "The most pressing site is first. Check the ones that you will visit."
        super().__init__(parent, "Plan a round", intro, "Show the papers", width=760)
        self._desk, self._owner, self._stops = desk, parent, stops
        if unsettled := watch_of(parent).to_settle():
            self.notice.show_text(
                "\n".join(["Some rain is not settled, so the order may be off.", *unsettled])
            )
        self._checks = [
            self._add_check(stop, n < _A_MORNINGS_WORTH) for n, stop in enumerate(stops)
        ]
        self.body.setSpacing(0)
        self.body.addStretch()

    def _add_check(self, stop: Stop, is_checked: bool) -> FieldSet:
        fields = self.add_fields()
        fields.add("visit", FieldSpec(stop.case.plain_title, FieldType.FLAG))
        fields.fill({"visit": is_checked})
        why = label(stop.why, "muted")
        why.setContentsMargins(26, 0, 0, 8)
        self.body.addWidget(why)
        return fields

    def save(self) -> None:
        def show(pdf: bytes) -> None:
            self.accept()
            PdfDialog(self._owner, "Round of visits", pdf).open()

        pairs = zip(self._stops, self._checks, strict=True)
        if not (chosen := [stop for stop, check in pairs if check.value("visit")]):
            raise Refused("Check at least one site.")
        self.work("Preparing the papers…", partial(round_pdf, self._desk, chosen), show)


class PhotosForm(FormDialog):
    """Shows how the photos were sorted. Each visit then opens in turn, to be saved or not."""

    help_topic = HelpTopic.ROUND

    def __init__(self, parent: QWidget, desk: Desk, found: Sorted) -> None:
        intro = "Nothing is saved until you record each visit."
        super().__init__(parent, "The round's photos", intro, "Write up the visits", width=760)
        self._desk, self._owner, self._visits = desk, parent, found.visits
        visits = [
            Line(
                x.title,
                detail=formatting.full_date(x.began),
                trail=formatting.counted(len(x.photos), "photo"),
            )
            for x in found.visits
        ]
        others = [
            Line(why, detail=", ".join(path.name for path in paths))
            for why, paths in found.left_over.items()
        ]
        lines = LineList()
        lines.setAccessibleName("Sorted photos")
        lines.setMinimumHeight(220)
        lines.show_lines(sectioned({"Visits": visits, "Left out": others}), "The folder is empty.")
        self.body.addWidget(lines, 1)
        self.save_button.setEnabled(bool(visits))

    def save(self) -> None:
        self.accept()
        _open_next(self._owner, self._desk, iter(self._visits))


def _open_next(
    parent: QWidget, desk: Desk, visits: Iterator[DraftVisit], inspector: str = ""
) -> None:
    if not (visit := next(visits, None)):
        return

    def prepare(form: EventForm) -> None:
        assert isinstance(form, VisitForm)
        day = visit.began.date()
        form.fields.fill({"on": day, "at": visit.began.time().replace(second=0)})
        form.fields.fill({"inspector": inspector} if inspector else {})
        form.add_photos(visit.photos)
        is_known = any(
            isinstance(e, ev.VillageInspection) and e.on == day for e in form.case.events
        )
        text = "The site and the time come from the photos. Take off any that is of another site."
        text += " The case already has a visit on that day." * is_known
        form.notice.show_text(text, Tone.WARNING if is_known else Tone.INFO)
        form.cancel_button.setText("Skip this site")

        def go_on() -> None:
            name = form.fields.read()[0].get("inspector") or inspector
            QTimer.singleShot(0, parent, partial(_open_next, parent, desk, visits, name))

        form.finished.connect(go_on)

    record_event(desk, visit.case_id, ev.VillageInspection, parent, prepare=prepare)
