"""Taking dropped files through to their cases, one question at a time."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from erosiondesk import formatting
from erosiondesk.fillable import entries, questions, reading, taking
from erosiondesk.fillable.reading import FilledForm, Identity
from erosiondesk.gui.enforcement.opening_form import OpeningForm
from erosiondesk.gui.inbox.case_question import CaseQuestion
from erosiondesk.gui.intake.details_form import DetailsForm, IntakeForm
from erosiondesk.gui.recording import filled_forms
from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.routes import CaseTab, ToCase
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.law import events as ev
from erosiondesk.law.rules.facts import site_specs
from erosiondesk.mail.message import Message
from erosiondesk.office.cases import cases
from erosiondesk.office.inbox import filing, suggesting
from erosiondesk.office.inbox.filing import Arrival, Filed
from erosiondesk.office.inbox.suggesting import Suggestion
from erosiondesk.pages.opening import has_pages
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress

Read = list[tuple[Arrival, list[FilledForm]]]
#: The window's name for a question of the application, where that differs.
_EDITORS = {"area": "disturbed_sq_ft"}


def receive(screen: Screen, paths: Sequence[Path]) -> None:
    """What is dropped while a case is in view goes on that case, unless it says otherwise."""
    desk = screen.desk

    def read(progress: Progress) -> Read:
        return [(x, list(reading.forms_in(desk, x))) for x in filing.read(paths, progress)]

    if paths:
        in_background(screen, "Reading…", read, _Receiving(screen).start)


class _Receiving(QObject):
    """A queue of steps. Each opens a form or starts a job, and calls `_next` when that is over."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._screen, self._desk, self._case = screen, screen.desk, screen.case
        self._steps: deque[Callable[[], object]] = deque()

    def start(self, read: Read) -> None:
        """Loose files stay together, and go with the application if there is just one."""
        loose = [arrival for arrival, forms in read if not (arrival.message or forms)]
        every = [form for _, forms in read for form in forms]
        is_one_application = [each.identity.form for each in every] == [questions.APPLICATION]
        for arrival, forms in read:
            for form in forms:
                own = reading.without_other_applications(arrival, form, forms)
                along = [own, *loose] if is_one_application else [own]
                self._steps.append(partial(self._take_form, form, along))
            if arrival.message and not forms:
                self._steps.append(partial(self._place, [arrival]))
        if loose and not is_one_application:
            self._steps.append(partial(self._place, loose))
        self._next()

    def _next(self) -> None:
        QTimer.singleShot(0, self, self._steps.popleft() if self._steps else self.deleteLater)

    def _take_form(self, form: FilledForm, arrivals: list[Arrival]) -> None:
        if form.identity.form != questions.APPLICATION:
            case = taking.case_of(self._desk, form)
            if case:
                self._file(case.id, arrivals, form)
            else:
                self._ask_case(arrivals, [], form)
        elif case_id := filing.case_with(self._desk, form.source):
            self._file(case_id, arrivals)
        else:
            self._take_application(form, arrivals)

    def _place(self, arrivals: list[Arrival], form: FilledForm | None = None) -> None:
        case = self._case
        likely = (
            suggesting.cases_for(self._desk, arrivals) if arrivals[0].message or not case else []
        )
        if case and not suggesting.points_elsewhere(likely, case):
            self._file(case.id, arrivals, form)
        else:
            here = [Suggestion(case, "You dropped it here", likely[0].score)] if case else []
            others = [each for each in likely if not case or each.case.id != case.id]
            self._ask_case(arrivals, [*here, *others], form)

    def _ask_case(
        self, arrivals: list[Arrival], likely: list[Suggestion], form: FilledForm | None = None
    ) -> None:
        question = CaseQuestion(self._screen, self._desk, arrivals, likely)
        if form and form.identity.form != questions.APPLICATION:
            question.notice.show_text(taking.why_no_case(form))

        def as_application() -> None:
            self._steps.appendleft(
                partial(self._take_application, self._scan_in(arrivals), arrivals)
            )
            question.discard()

        def as_complaint(message: Message) -> None:
            self._steps.appendleft(partial(self._take_complaint, message, arrivals))
            question.discard()

        question.add_secondary_button("It is a new application…", as_application)
        if (message := arrivals[0].message) and not form:
            question.add_extra_button("It is a new complaint…", partial(as_complaint, message))
        question.accepted.connect(lambda: self._file(question.chosen, arrivals, form))
        question.rejected.connect(self._next)
        question.start()

    def _take_complaint(self, message: Message, arrivals: list[Arrival]) -> None:
        dialog = OpeningForm(self._screen, self._desk)
        sent = filing.sent_at(self._desk, message)
        dialog.report.fill(suggesting.as_complaint(message))
        dialog.report.fill({"on": sent.date() if sent else self._desk.today})
        dialog.opened.connect(lambda case_id: self._file(case_id, arrivals, offers_a_step=False))
        dialog.rejected.connect(self._next)
        dialog.start()

    def _scan_in(self, arrivals: list[Arrival]) -> FilledForm | None:
        """The file to show beside a new application: one named like it, or the first."""
        files: list[tuple[str, bytes | Path]] = [(x.path.name, x.path) for x in arrivals]
        files += [(a.name, a.data) for x in arrivals if x.message for a in x.message.attachments]
        shown = [each for each in files if has_pages(Path(each[0]).suffix.lower())]
        shown.sort(key=lambda each: "appl" not in each[0].lower())
        identity = Identity(questions.APPLICATION, self._desk.settings.village.name)
        return reading.without_fields(identity, *shown[0], self._desk.today) if shown else None

    def _take_application(self, form: FilledForm | None, arrivals: list[Arrival]) -> None:
        desk = self._desk
        answers = form.answers if form else {}
        dialog = IntakeForm(self._screen, desk, entries.details(answers, desk.rules.pack))
        if (message := arrivals[0].message) and (sent := filing.sent_at(desk, message)):
            dialog.panel.application_fields.fill({"on": sent.date()})
        if form:
            panel, facts = dialog.panel, site_specs(desk.rules.pack)
            panel.more_button.setChecked(any(x in panel.facts for x in (*answers, *form.unread)))
            unseen = [
                f"It also says: {facts[name].label}, {facts[name].format(answers[name])}."
                for name in answers
                if name in facts and name not in panel.facts and name not in panel.site_fields
            ]
            notes = [*entries.application_notes(desk, answers), *unseen]
            filled_forms.mark_up(dialog, form, notes, _EDITORS)

        def only_file() -> None:
            self._steps.appendleft(partial(self._place, arrivals, form))
            dialog.discard()

        dialog.add_secondary_button("It is for a case on file…", only_file)
        dialog.taken.connect(lambda case_id: self._file(case_id, arrivals, offers_a_step=False))
        dialog.rejected.connect(self._next)
        dialog.start()

    def _file(
        self,
        case_id: int,
        arrivals: list[Arrival],
        form: FilledForm | None = None,
        *,
        offers_a_step: bool = True,
    ) -> None:
        screen, desk = self._screen, self._desk

        def done(filed: Filed) -> None:
            screen.go(
                ToCase(case_id)
                if arrivals[0].message or form
                else ToCase(case_id, CaseTab.DOCUMENTS)
            )
            follow_ups: list[Callable[[], object]] = []
            if filed.notes:
                follow_ups.append(partial(self._tell, "\n".join(filed.notes)))
            is_application = form and form.identity.form == questions.APPLICATION
            if form and is_application:
                follow_ups.append(partial(self._offer_corrections, case_id, form))
            elif form:
                follow_ups.append(
                    partial(filled_forms.review, screen, desk, case_id, form, self._next)
                )
            if offers_a_step and (is_application or not form):
                follow_ups += [partial(self._offer_step, case_id, *each) for each in filed.emails]
            self._steps.extendleft(reversed(follow_ups))
            self._next()

        def refused(refusal: Refused) -> None:
            self._tell(str(refusal))

        in_background(
            screen, "Filing…", partial(filing.file, desk, case_id, arrivals), done, refused
        )

    def _tell(self, text: str) -> None:
        messages.tell(self._screen, text).finished.connect(self._next)

    def _offer_corrections(self, case_id: int, form: FilledForm) -> None:
        case = cases.get(self._desk, case_id)
        details, differences = entries.corrected(case, form.answers)
        if not differences:
            self._next()
            return
        dialog = DetailsForm(self._screen, self._desk, case)
        dialog.panel.fill(details)
        filled_forms.mark_up(dialog, form, differences, _EDITORS)
        dialog.finished.connect(self._next)
        dialog.start()

    def _offer_step(self, case_id: int, message: Message, email: ev.Email) -> None:
        """The step's own form is the offer, since it shows what would follow."""

        def prepare(form: EventForm) -> None:
            form.fields.fill({"on": email.on, "at": email.at})
            if kind is ev.Complaint:
                form.fields.fill(suggesting.as_complaint(message))
            form.notice.show_text(
                f"The e-mail of {formatting.full_date(email.when)} is filed, and looks like "
                "this step. Nothing more is recorded unless you press Record.",
                Tone.INFO,
            )
            form.cancel_button.setText("Not this")
            form.finished.connect(self._next)

        if kind := suggesting.step_for(self._desk, cases.get(self._desk, case_id), message):
            record_event(self._desk, case_id, kind, self._screen, prepare=prepare)
        else:
            self._next()
