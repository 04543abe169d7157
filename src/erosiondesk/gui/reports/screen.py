"""The board packet, the other reports, and the reminders that are due."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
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
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.office.board import packets
from erosiondesk.office.board.packets import SavedPacket
from erosiondesk.office.core import blobs
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters import sent
from erosiondesk.reports.board import packet
from erosiondesk.reports.board.summary import Summary, summary
from erosiondesk.reports.letters import lay_out
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.table import shown

_NO_REMINDERS = (
    "No reminder is due. "
    "Reminders go out 30 days before a permit expires, 60 days before a surety expires, "
    "and once a bill for village work is past due."
)


class ReportsScreen(Screen):
    help_topic = HelpTopic.REPORTS

    tabs: QTabWidget
    period: PeriodPicker
    summary: LineList
    kept: LineList
    others: LineList
    reminders: LineList
    workbook_button: QPushButton
    pdf_button: QPushButton
    keep_button: QPushButton
    kept_pdf_button: QPushButton
    kept_workbook_button: QPushButton
    other_button: QPushButton
    remind_print_button: QPushButton
    remind_save_button: QPushButton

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
            (self.keep_button.clicked, self._keep),
            (self.kept.opened, self.kept_pdf_button.click),
            (self.kept_pdf_button.clicked, self._show_kept),
            (self.kept_workbook_button.clicked, self._save_kept),
            (self.others.opened, self.other_button.click),
            (self.remind_print_button.clicked, self._print_reminders),
            (self.remind_save_button.clicked, self._save_reminders),
        ):
            signal.connect(action)
        self.reminders.opened.connect(self.case_wanted.emit)
        self.other_button.clicked.connect(lambda: self.others.value(self, desk))
        lines = [
            Line(name, detail=about, value=spec)
            for name, (about, spec) in other_reports.REPORTS.items()
        ]
        self.others.show_lines(lines, pick=True)

    def refresh(self) -> None:
        page = self.tabs.currentWidget()
        self.retitled.emit("Reports", "")
        if page.isAncestorOf(self.summary):
            self._show_board()
        elif page.isAncestorOf(self.reminders):
            self._due = sent.reminders_due(self.desk)
            lines = [
                Line(
                    d.kind.title,
                    "",
                    formatting.dotted(d.addressee, d.address or "No mailing address is on file"),
                    d.context.case.title,
                    value=d.context.case.id,
                )
                for d in self._due
            ]
            self.reminders.show_lines(lines, _NO_REMINDERS)
            for button in (self.remind_print_button, self.remind_save_button):
                button.setEnabled(bool(lines))

    def export(self) -> None:
        first, last = self.period.value()
        name = f"Board packet, {formatting.period(first, last)}"
        files.save_as(self, name, files.WORKBOOK, partial(packet.write, self.desk, first, last))

    def _since_the_last_meeting(self, today: date) -> Period:
        """From where the last kept packet stopped; with none, from the start of last month."""
        starts = (each.last_day + DAY for each in packets.kept(self.desk))
        return min(next(starts, previous(1)(today)[0]), today), today

    def _show_board(self) -> None:
        found = summary(self.desk, *self.period.value())
        self.retitled.emit("Reports", found.periods[0])
        self.summary.show_lines([*_lines(found)])
        kept = [
            Line(
                f"Meeting of {formatting.short_date(k.meeting)}",
                detail=formatting.period(k.first_day, k.last_day),
                value=k,
            )
            for k in packets.kept(self.desk)
        ]
        self.kept.show_lines(
            kept, "A packet that you keep is saved here exactly as the board saw it.", pick=True
        )
        for button in (self.kept_pdf_button, self.kept_workbook_button):
            button.setEnabled(bool(kept))

    def _show_pdf(self) -> None:
        first, last = self.period.value()
        title = f"Board summary, {formatting.period(first, last)}"
        in_background(
            self,
            "Preparing the pages…",
            lambda _: packet.as_pdf(self.desk, first, last),
            lambda pdf: printers.PdfDialog(self, title, pdf).open(),
        )

    def _keep(self) -> None:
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
            verb="Keep it",
            is_slow=True,
        )
        form.accepted.connect(self._pick_the_newest)
        form.start()

    def _pick_the_newest(self) -> None:
        self.refresh()
        lines = self.kept.lines
        self.kept.pick(max(range(len(lines)), key=lambda row: lines[row].value.id))

    def _show_kept(self) -> None:
        kept: SavedPacket = self.kept.value
        title = f"Board summary, as presented {formatting.short_date(kept.meeting)}"
        printers.PdfDialog(self, title, blobs.read(self.desk, kept.pdf)).open()

    def _save_kept(self) -> None:
        kept: SavedPacket = self.kept.value
        name, data = (
            f"Board packet, as presented {kept.meeting}",
            blobs.read(self.desk, kept.workbook),
        )
        files.save_as(self, name, files.WORKBOOK, lambda path, _: write_atomically(path, data))

    def _print_reminders(self) -> None:
        if printer := printers.choose_printer(self, "Reminders"):
            self._send_reminders(partial(printers.print_pdf, printer))

    def _save_reminders(self) -> None:
        def write(path: Path, progress: Progress) -> None:
            self._send_reminders(partial(write_atomically, path))

        files.save_as(self, f"Reminders {self.desk.today}", files.PDF, write)

    def _send_reminders(self, deliver: Callable[[bytes], None]) -> None:
        settings, papers = self.desk.settings, [lay_out(draft) for draft in self._due]
        each = [
            (draft, printout.pdf(settings, one))
            for draft, one in zip(self._due, papers, strict=True)
        ]
        sent.send_reminders(self.desk, each, partial(deliver, printout.pdf(settings, *papers)))


def _lines(found: Summary) -> Iterator[Line]:
    yield heading(f"For the board's attention, as of {formatting.short_date(found.as_of)}")
    yield from map(Line, found.matters or ["Nothing."])
    yield heading(found.periods[0])
    for column, now, before in found.figures:
        yield Line(
            column.header, trail=f"{shown(now, column)}  (a year before: {shown(before, column)})"
        )
