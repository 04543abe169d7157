"""Asking which case a message or a file belongs on."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.cases import search
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.inbox import filing
from erosiondesk.office.inbox.filing import Arrival
from erosiondesk.office.inbox.suggesting import Suggestion
from erosiondesk.problems import Refused

_CHARACTERS_SHOWN = 5000


class CaseQuestion(FormDialog):
    """Lists the likely cases. One is selected only if it is likelier than all the others."""

    help_topic = HelpTopic.EMAIL_IN

    asks_before_closing = False

    def __init__(
        self, parent: QWidget, desk: Desk, arrivals: Sequence[Arrival], likely: Sequence[Suggestion]
    ) -> None:
        names = formatting.listed(each.path.name for each in arrivals)
        super().__init__(parent, "Which case is it for?", names, "File it", width=760)
        self._desk, self._likely = desk, likely
        self._typed: str | None = None
        #: The id of the case, once the form is accepted.
        self.chosen = 0
        if message := arrivals[0].message:
            when = filing.sent_at(desk, message)
            attached = formatting.listed(each.name for each in message.attachments)
            self.intro.setText(
                formatting.dotted(
                    formatting.full_date(when) if when else "No date",
                    attached and f"Attached: {attached}",
                )
                or names
            )
            text = QPlainTextEdit(readOnly=True, plainText=str(message)[:_CHARACTERS_SHOWN])
            text.setAccessibleName("Message")
            text.setTabChangesFocus(True)
            text.setFixedHeight(120)
            self.body.addWidget(text)
        self.fields = self.add_fields()
        self.fields.add("search", FieldSpec("Find another case", hint="Name, address or number"))
        self.cases = LineList()
        self.cases.setAccessibleName("Cases")
        self.cases.setMinimumHeight(150)
        self.cases.opened.connect(self.save_button.click)
        self.body.addWidget(self.cases, 1)

    def follow_input(self) -> None:
        if (typed := self.fields.value("search")) == self._typed:
            return
        self._typed = typed
        if typed:
            found = (each for each in search.find(self._desk, typed).best if each.case_id)
            self.cases.show_lines(
                [Line(x.title, detail=x.why, value=x.case_id) for x in found], "No case matches."
            )
            return
        lines = [
            Line(each.case.title, detail=each.why, value=each.case.id) for each in self._likely
        ]
        scores = [*(each.score for each in self._likely), 0, 0]
        self.cases.show_lines(lines, "Nothing in it points to a case.", pick=scores[0] > scores[1])

    def start(self) -> None:
        super().start()
        (self.cases if self.cases.value else self.fields.editor("search")).setFocus()

    def save(self) -> None:
        if not self.cases.value:
            raise Refused("Choose the case.")
        self.chosen = self.cases.value
        self.accept()
