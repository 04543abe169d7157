"""One page of the questions that set-up asks about the ordinance."""

from functools import partial

from msgspec.structs import replace

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.law.packs import interview
from erosiondesk.law.packs.interview import Page, Question
from erosiondesk.law.rules.pack import Pack
from erosiondesk.municipality import worded_for
from erosiondesk.problems import Problem, Refused

_YES, _NO = "yes", "no"
_ANSWERS = {_YES: "Yes", _NO: "No"}
_CITE = FieldSpec("Citation", hint="§ 12-3")
_FIRST_IN_ITS_ROW = ("repeat_min", "each_day")


class InterviewPage(FieldSet):
    """Each question has its answer, its figures and its citation. A question may be left open."""

    def __init__(self, pack: Pack, page: Page) -> None:
        super().__init__()
        self.title = page.title
        self._specs: dict[Question, dict[str, FieldSpec]] = {}
        for question in page.question:
            if rule := question.rule_in(pack):
                self._specs[question] = interview.figure_specs(pack, rule) | {"cite": _CITE}
                self._add_question(question, worded_for(pack.kind, question.text))

    def applied_to(self, pack: Pack) -> Pack:
        values = self.values()
        for question, specs in self._specs.items():
            answer = _YES if question.is_needed else values[question.id]
            given = {name: values[f"{question.id}.{name}"] for name in specs}
            for name, spec in specs.items():
                if answer == _YES and (problem := spec.problem(name, given[name])):
                    raise Refused(Problem(problem.message, f"{question.id}.{name}"))
            if answer:
                pack = interview.answered(pack, question, given if answer == _YES else None)
        return pack

    def _add_question(self, question: Question, text: str) -> None:
        self.add_heading(text)
        if not question.is_needed:
            self.add(question.id, FieldSpec("Answer", FieldType.CHOICE, "Later", choices=_ANSWERS))
            self.editor(question.id).setAccessibleName(text)
            self.editor(question.id).changed.connect(partial(self._follow_answer, question))
        for name, spec in self._specs[question].items():
            key = f"{question.id}.{name}"
            hint = "Choose one" if spec.choices else spec.hint
            asked = replace(spec, required=False, hint=hint)  # until the answer is yes
            self.add(key, asked, beside=name not in _FIRST_IN_ITS_ROW)
            self.editor(key).setAccessibleName(f"{text} {spec.label}")
            if not question.is_needed:
                self.editor(key).changed.connect(partial(self._say_yes, question))

    def _say_yes(self, question: Question) -> None:
        self.editor(question.id).set_value(_YES)

    def _follow_answer(self, question: Question) -> None:
        for name in self._specs[question]:
            self.editor(f"{question.id}.{name}").setEnabled(self.value(question.id) != _NO)
