"""The small forms around the plan viewer."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.law.review.checklist import ChecklistItem, Pin, PlanRevision, ReviewRound
from erosiondesk.law.review.measuring import POINTS_PER_INCH
from erosiondesk.office.cases import reviews
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import scales
from erosiondesk.office.documents.documents import Document
from erosiondesk.pages.base import MAX_PAGES, Page


def _choice(options: Sequence[tuple[Any, str]]) -> Choice:
    choice = Choice()
    choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.offer(options)
    return choice


class PlanForm(FormDialog):
    """Names the revision of the plan that a round reviews."""

    help_topic = HelpTopic.PLAN_REVIEW

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        case_id: int,
        review_round: ReviewRound,
        files: Sequence[Document],
        plan: PlanRevision | None,
    ) -> None:
        heading = f"The plan reviewed in round {review_round.number}"
        super().__init__(parent, heading, "The approval and the permit name it.")
        self._desk, self._case_id, self._round = desk, case_id, review_round
        self.fields = self.add_fields()
        options = [*((each.id, each.title) for each in files), (None, "None: it is on paper")]
        self.fields.add("document_id", FieldSpec("File", FieldType.LIST), editor=_choice(options))
        for name, spec in specs_of(PlanRevision).items():
            self.fields.add(name, spec, desk, beside=name == "dated")
        self.fields.fill(plan)
        self.body.addStretch()
        self._file_titles = {each.id: reviews.as_plan(each, ()).title for each in files}
        self.fields.editor("document_id").changed.connect(self._follow_file)

    def _follow_file(self) -> None:
        """A title that was only some file's name follows the choice of file."""
        if self.fields.value("title") in self._file_titles.values():
            self.fields.fill({"title": self._file_titles.get(self.fields.value("document_id"))})

    def save(self) -> None:
        plan = PlanRevision(**self.fields.values())
        reviews.name_plan(self._desk, self._case_id, self._round, plan)
        self.accept()


class PinForm(FormDialog):
    """Adds a comment at a place on a sheet, or edits or removes one."""

    help_topic = HelpTopic.PLAN_VIEWER

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        case_id: int,
        review_round: ReviewRound,
        item_id: str | None,
        pin: Pin,
        document: Document | None,
    ) -> None:
        """A pin that is not yet saved has the number 0, and is offered to the item `item_id`."""
        super().__init__(parent, f"Mark {pin.number}" if pin.number else "Pin a comment", width=620)
        self._desk, self._case_id, self._round = desk, case_id, review_round
        self._pin, self._document = pin, document
        self._items = {item.requirement.id: item for item in review_round.items}
        self._holder = next((i for i in review_round.items if pin in i.marking.pins), None)
        self.fields = self.add_fields()
        specs = specs_of(Pin)
        self.fields.add("comment", specs["comment"])
        options = [
            (key, formatting.dotted(item.requirement.cite, item.requirement.for_staff))
            for key, item in self._items.items()
        ]
        self.fields.add(
            "item", FieldSpec("Checklist item", FieldType.LIST), editor=_choice(options)
        )
        self.fields.add("sheet", specs["sheet"])
        self.fields.add("not_met", FieldSpec("Mark the item not met", FieldType.FLAG))
        held_by = self._holder.requirement.id if self._holder else item_id
        self.fields.fill(asdict(pin) | {"item": held_by, "not_met": not self._holder})
        self.fields.set_shown("not_met", not self._holder)
        self.body.addStretch()
        if self._holder:
            self.add_secondary_button(
                "Remove it", lambda: self.attempt(self._remove, checked=False)
            )

    def save(self) -> None:
        values = self.fields.values()
        pin = replace(self._pin, sheet=values["sheet"], comment=values["comment"])
        item = self._items[values["item"]]
        with self._desk.change("Pin a comment"):
            is_not_met = values["not_met"]
            if self._holder and self._holder is not item:
                self._mark(self._holder, None)
                is_not_met = self._holder.marking.mark == "not_met"
            self._mark(item, pin, is_not_met=is_not_met)
        self.accept()

    def _remove(self) -> None:
        assert self._holder
        self._mark(self._holder, None)
        self.accept()

    def _mark(self, item: ChecklistItem, pin: Pin | None, *, is_not_met: bool = False) -> None:
        """An item that loses its only comment is no longer marked not met."""
        others = [each for each in item.marking.pins if each != self._pin]
        is_bare = not (pin or others or item.marking.comment) and item.marking.mark == "not_met"
        new = replace(
            item.marking,
            mark=None if is_bare else "not_met" if is_not_met else item.marking.mark,
            pins=(*others, pin) if pin else tuple(others),
        )
        reviews.mark(self._desk, self._case_id, self._round.key, item, new, self._document)


def ask_scale(
    parent: QWidget,
    desk: Desk,
    page: Page,
    current: Decimal | None,
    save: Callable[[Decimal], object],
    from_two_points: Callable[[], object],
) -> None:
    size = " × ".join(f"{side / POINTS_PER_INCH:.3g}" for side in (page.width, page.height))
    form = RecordForm(
        parent,
        desk,
        f"The scale of sheet {page.name}",
        {"scale": scales.SPEC},
        lambda values: save(values["scale"]),
        values={"scale": current},
        intro=f"This sheet is {size} in. If it is a reduced copy, its printed scale is wrong: "
        "set it from two points on the bar scale instead.",
    )
    form.add_secondary_button("From two points", form.discard)
    form.other_button.clicked.connect(from_two_points)
    form.start()


def ask_feet(parent: QWidget, desk: Desk, label: str, then: Callable[[Decimal], object]) -> None:
    spec = FieldSpec(
        label, FieldType.NUMBER, required=True, minimum=Decimal("0.01"), maximum=99_999
    )
    heading = "Between the two points"
    RecordForm(parent, desk, heading, {"feet": spec}, lambda x: then(x["feet"]), verb="OK").start()


def ask_overlay(
    parent: QWidget,
    desk: Desk,
    others: Sequence[Document],
    number: int,
    then: Callable[[int, int], object],
) -> None:
    """Ask for a document and its page. The first of `others` is offered."""
    choices = {str(each.id): each.title for each in others}
    specs = {
        "file": FieldSpec("The other revision", FieldType.CHOICE, required=True, choices=choices),
        "page": FieldSpec("Its page", FieldType.WHOLE, required=True, minimum=1, maximum=MAX_PAGES),
    }
    RecordForm(
        parent,
        desk,
        "Overlay another revision",
        specs,
        lambda values: then(int(values["file"]), values["page"] - 1),
        values={"page": number + 1},
        verb="Overlay",
    ).start()
