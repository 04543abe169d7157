"""The forms that change money. Each shows what would follow before anything is saved."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import Banner, what_follows_text
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import previews
from erosiondesk.office.money.ledger import ON
from erosiondesk.problems import Problem, Refused

T = TypeVar("T")
Values = dict[str, Any]
_GO_AHEAD = FieldSpec("Go ahead anyway", FieldType.FLAG)


class MoneyForm(RecordForm):
    """A `RecordForm` that previews its action. Any cautions must be accepted before it saves."""

    help_topic = HelpTopic.CASE_ACCOUNT

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        heading: str,
        specs: Mapping[str, FieldSpec],
        save: Callable[[Values], object],
        *,
        values: object = None,
        intro: str = "",
        verb: str = "Record",
    ) -> None:
        super().__init__(parent, desk, heading, specs, save, values=values, intro=intro, verb=verb)
        self._desk = desk
        self._texts = [name for name, spec in specs.items() if spec.field_type is FieldType.TEXT]
        self.follows = Banner()
        self._cautions = Banner()
        self._answer = FieldSet()
        self._answer.add("go_ahead", _GO_AHEAD)
        for part in (self.follows, self._cautions, self._answer):
            self.aside.addWidget(part)
        self.aside.addStretch()
        self.caution([])

    def caution(self, cautions: Iterable[str]) -> None:
        """Set cautions that do not depend on what is typed. For others, set `cautions_for`."""
        fixed = list(cautions)
        self.cautions_for: Callable[[Values], list[str]] = lambda values: fixed

    def follow_input(self) -> None:
        values, problems = self.fields.read()
        cautions = "\n".join(self.cautions_for(values))
        is_new = cautions != self._cautions.text()
        self._cautions.show_text(cautions, Tone.DANGER)
        if is_new:
            self._answer.fill({"go_ahead": False})
        self._answer.set_shown("go_ahead", bool(cautions))
        # A reason that is yet to be typed changes no balance.
        blank = {p.field: "…" for p in problems if p.field in self._texts and p.field != "to"}
        if len(blank) < len(problems):
            self.follows.show_text("")
            return
        try:
            lines = previews.of(self._desk, lambda: self._save(values | blank))
        except Refused as refusal:
            self.follows.show_text(str(refusal), Tone.WARNING)
        else:
            self.follows.show_text(what_follows_text(lines) or "No balance changes.", Tone.INFO)

    def save(self) -> None:
        if self._answer.is_shown("go_ahead") and not self._answer.value("go_ahead"):
            raise Refused(Problem("Read the warning. To go ahead, check this box.", "go_ahead"))
        self.follows.show_text("")  # A refusal would otherwise be shown twice.
        super().save()


def act_on_one(
    parent: QWidget,
    desk: Desk,
    heading: str,
    *,
    options: Sequence[tuple[T, str]],
    if_none: str,
    specs: Mapping[str, FieldSpec],
    save: Callable[[T, Values], object],
    intro: str = "",
    is_dated: bool = True,
    chosen: Callable[[MoneyForm, T], object] = lambda form, option: None,
) -> None:
    """Open a form that asks for one of `options`, a date, and then the fields in `specs`.

    `chosen` fills in whatever depends on the option. With no options, `if_none` is shown instead.
    """
    if not options:
        messages.tell(parent.window(), if_none)
        return
    choices = {str(index): text for index, (_, text) in enumerate(options)}
    which = FieldSpec("Which", FieldType.CHOICE, required=True, choices=choices)

    def save_chosen(entered: Values) -> None:
        save(options[int(entered.pop("which"))][0], entered)

    def follow_choice() -> None:
        chosen(form, options[int(form.fields.value("which"))][0])

    specs = {"which": which, **({"on": ON} if is_dated else {}), **specs}
    form = MoneyForm(
        parent, desk, heading, specs, save_chosen, values={"on": desk.today}, intro=intro
    )
    follow_choice()
    form.fields.editor("which").changed.connect(follow_choice)
    form.fields.editor("which").changed.connect(form.note_edit)  # with the new option's cautions
    form.start()
