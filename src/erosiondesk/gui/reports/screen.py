"""The Reports screen."""

from datetime import date
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QTabWidget

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.period_picker import Named, Period, PeriodPicker, current, previous
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing import printers
from erosiondesk.gui.reports import other_reports
from erosiondesk.gui.reports.requests_tab import RequestsTab
from erosiondesk.gui.routes import Route
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.mail.drafting import addresses_in
from erosiondesk.office.board import packets
from erosiondesk.office.board.packets import SavedPacket
from erosiondesk.office.core import blobs
from erosiondesk.office.core.desk import Desk
from erosiondesk.progress import Progress


class ReportsScreen(Screen):
    """The screen with the board packet, the other reports, and the records requests."""

    help_topic = HelpTopic.REPORTS

    tabs: QTabWidget
    period: PeriodPicker
    summary: LineList
    saved_packets: LineList
    others: LineList
    requests_tab: RequestsTab
    note_button: QPushButton
    workbook_button: QPushButton
    pdf_button: QPushButton
    keep_button: QPushButton
    saved_pdf_button: QPushButton
    saved_workbook_button: QPushButton
    other_button: QPushButton

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "reports", ReportsScreen)
        periods: dict[str, Named] = {
            "Last month": previous(1),
            "Since the last meeting": self._since_the_last_meeting,
            "This month": current(1),
            "Last quarter": previous(3),
            "This quarter": current(3),
            "Last year": previous(12),
            "This year": current(12),
        }
        self.period.offer(desk, periods)
        for signal, action in (
            (self.period.changed, self.refresh),
            (self.tabs.currentChanged, self.refresh),
            (self.workbook_button.clicked, self.export),
            (self.pdf_button.clicked, self._show_pdf),
            (self.keep_button.clicked, self._save_packet),
            (self.saved_packets.opened, self.saved_pdf_button.click),
            (self.saved_pdf_button.clicked, self._show_saved_pdf),
            (self.saved_workbook_button.clicked, self._export_saved_workbook),
            (self.others.opened, self.other_button.click),
            (self.note_button.clicked, self._edit_note),
        ):
            signal.connect(action)
        self.other_button.clicked.connect(lambda: self.others.value(self, desk))
        lines = [
            Line(name, detail=about, value=open_form)
            for name, (about, open_form) in other_reports.REPORTS.items()
        ]
        self.others.show_lines(lines, pick=True)

    def follow_route(self, route: Route) -> None:
        self.tabs.setCurrentWidget(self.requests_tab)

    def refresh(self) -> None:
        page = self.tabs.currentWidget()
        self.retitled.emit("Reports", "")
        if page.isAncestorOf(self.summary):
            self._show_board()
        elif page is self.requests_tab:
            self.requests_tab.show_log(self.desk)

    def export(self) -> None:
        from erosiondesk.reports.board import packet

        first, last = self.period.value()
        name = f"Board packet, {formatting.period(first, last)}"
        files.save_as(self, name, files.WORKBOOK, partial(packet.write, self.desk, first, last))

    def _since_the_last_meeting(self, today: date) -> Period:
        """The period since the last saved packet ended, or else since the start of last month."""
        starts = (each.last_day + DAY for each in packets.saved(self.desk))
        start_of_last_month, _ = previous(1)(today)
        first = max(starts, default=start_of_last_month)
        return min(first, today), today

    def _show_board(self) -> None:
        desk, period = self.desk, self.period.value()
        self.retitled.emit("Reports", formatting.period(*period))
        self._asked_for = asked_for = object()

        def work_out(_: Progress) -> list[Line]:
            from erosiondesk.gui.reports.board_lines import board_lines  # deferred: it loads pandas

            return board_lines(desk, *period)

        def show(lines: list[Line], otherwise: str = "") -> None:
            if asked_for is self._asked_for:
                self.summary.show_lines(lines, otherwise)

        show([], "Working it out…")
        in_background(
            self, "Working it out…", work_out, show, lambda why: show([], str(why)), quietly=True
        )
        packet_lines = [
            Line(
                f"Meeting of {formatting.short_date(k.meeting)}",
                detail=formatting.period(k.first_day, k.last_day),
                value=k,
            )
            for k in packets.saved(self.desk)
        ]
        self.saved_packets.show_lines(
            packet_lines,
            "A packet that you keep is saved here exactly as the board saw it.",
            pick=True,
        )
        for button in (self.saved_pdf_button, self.saved_workbook_button):
            button.setEnabled(bool(packet_lines))

    def _edit_note(self) -> None:
        first, last = self.period.value()
        settings = self.desk.settings
        RecordForm(
            self,
            self.desk,
            f"Note to the board, {formatting.period(first, last)}",
            {"note": FieldSpec("Note", FieldType.LONG_TEXT)},
            lambda values: packets.save_note(self.desk, settings, first, last, values["note"]),
            values={"note": packets.note_for(settings, first, last)},
        ).start()

    def _show_report(self, title: str, pdf: bytes) -> None:
        board = addresses_in(self.desk.settings.email.board)
        printers.PdfDialog(self, title, pdf).with_email(self.desk, board).open()

    def _show_pdf(self) -> None:
        from erosiondesk.reports.board import packet

        first, last = self.period.value()
        title = f"Board report, {formatting.period(first, last)}"
        in_background(
            self,
            "Preparing the pages…",
            lambda _: packet.as_pdf(self.desk, first, last),
            partial(self._show_report, title),
        )

    def _save_packet(self) -> None:
        from erosiondesk.reports.board import packet

        first, last = self.period.value()

        def save(values: dict[str, Any]) -> None:
            packet.keep(self.desk, first, last, values["meeting"])

        specs = {"meeting": FieldSpec("Date of the meeting", FieldType.DATE, required=True)}
        intro = (
            f"The packet for {formatting.period(first, last)} will be saved exactly as it is now."
        )
        values = {"meeting": self.desk.today}
        form = RecordForm(
            self,
            self.desk,
            "Keep as presented",
            specs,
            save,
            values=values,
            intro=intro,
            verb="Save",
            is_slow=True,
        )
        form.accepted.connect(self._pick_the_newest)
        form.start()

    def _pick_the_newest(self) -> None:
        self.refresh()
        lines = self.saved_packets.lines
        self.saved_packets.pick(max(range(len(lines)), key=lambda row: lines[row].value.id))

    def _show_saved_pdf(self) -> None:
        saved: SavedPacket = self.saved_packets.value
        title = f"Board report, as presented {formatting.short_date(saved.meeting)}"
        self._show_report(title, blobs.read(self.desk, saved.pdf))

    def _export_saved_workbook(self) -> None:
        saved: SavedPacket = self.saved_packets.value
        name = f"Board packet, as presented {saved.meeting}"
        data = blobs.read(self.desk, saved.workbook)
        files.save_as(self, name, files.WORKBOOK, lambda path, _: write_atomically(path, data))
