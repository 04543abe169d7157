"""The tab with the log of public records requests."""

from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.reports.case_file_forms import RequestForm, ResponseForm
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.cases import records_requests
from erosiondesk.office.cases.records_requests import RecordsRequest
from erosiondesk.office.core.desk import Desk


class RequestsTab(QWidget):
    """Each request, with when it was answered and what was withheld."""

    help_topic = HelpTopic.RECORDS_REQUESTS

    requests: LineList
    log_button: QPushButton
    edit_button: QPushButton
    answer_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "requests_tab", RequestsTab)
        self.log_button.clicked.connect(
            lambda: self._edit(RecordsRequest(received_on=self._desk.today, asked_for=""))
        )
        self.edit_button.clicked.connect(lambda: self._edit(self.requests.value))
        self.requests.opened.connect(self._edit)
        self.answer_button.clicked.connect(
            lambda: ResponseForm(self, self._desk, self.requests.value).start()
        )

    def show_log(self, desk: Desk) -> None:
        self._desk = desk
        lines = list(map(_line, records_requests.log(desk)))
        self.requests.show_lines(lines, "No request has been logged.", pick=True)
        for button in (self.edit_button, self.answer_button):
            button.setEnabled(bool(lines))

    def _edit(self, request: RecordsRequest) -> None:
        RequestForm(self, self._desk, request).start()


def _line(request: RecordsRequest) -> Line:
    days = formatting.dated({"Received": request.received_on, "Answered": request.answered_on})
    withheld = f"Withheld in part: {request.reasons}" if request.withheld else ""
    state, tone = ("Answered", Tone.GOOD) if request.answered_on else ("Open", Tone.WARNING)
    detail = "\n".join(filter(None, [days, request.asked_for, withheld]))
    return Line(request.title, state, detail, tone=tone, value=request)
