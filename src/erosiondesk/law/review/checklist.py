"""A round of plan review: the checklist, the reviewer's marks, and what carries over."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct, field
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.replay.result import ReplayResult
from erosiondesk.law.review.plan_checks import PLAN_CHECKS, ChecklistMark, PlanFigures, Verdict
from erosiondesk.law.review.soil_loss import Worksheet
from erosiondesk.law.rules import facts
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import PlanKind, Requirement, in_force
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.rules.situation import Situation
from erosiondesk.law.site import Site

_NOT_HERE = Verdict("not_applicable", "It does not apply to this site.")


class Pin(Struct, frozen=True, kw_only=True):
    """A comment at a place on a sheet. The place is in points from the sheet's top left."""

    #: Letters refer to it by this number, so it never changes. It is 0 until it is saved.
    number: int
    document_id: int
    page: int
    x: float
    y: float
    sheet: Annotated[str, FieldSpec("Sheet", hint="As its title block has it", required=True)]
    comment: Annotated[str, FieldSpec("Comment", FieldType.LONG_TEXT, required=True)]

    def __str__(self) -> str:
        comment = formatting.sentence(" ".join(self.comment.split()))
        return f"Sheet {self.sheet}, mark {self.number}: {comment}"


class PlanRevision(Struct, frozen=True, kw_only=True):
    """The revision of the plan that a round reviewed. A plan on paper has no document."""

    title: Annotated[str, FieldSpec("Title", hint="From its title block", required=True)]
    revision: Annotated[str, FieldSpec("Revision", hint="Its number or letter, if any")] = ""
    dated: Annotated[date | None, FieldSpec("Dated", FieldType.DATE, "Its latest revision")] = None
    document_id: int | None = None

    def __str__(self) -> str:
        dated = f"dated {formatting.short_date(self.dated)}" if self.dated else ""
        return ", ".join(filter(None, [f"“{self.title}”", self.revision_in_words, dated]))

    @property
    def revision_in_words(self) -> str:
        is_bare = self.revision and not self.revision.lower().startswith("rev")
        return f"revision {self.revision}" if is_bare else self.revision


class Marking(Struct, frozen=True, omit_defaults=True):
    """What the reviewer entered for one item in one round."""

    mark: ChecklistMark | None = None
    comment: str = ""
    figures: PlanFigures = field(default_factory=PlanFigures)
    pins: tuple[Pin, ...] = ()


class ChecklistItem(Struct, frozen=True):
    """One requirement in one round of review, with its mark."""

    requirement: Requirement
    marking: Marking
    verdict: Verdict
    #: As it stood at the end of the round before.
    earlier: "ChecklistItem | None"
    is_carried_over: bool

    @property
    def mark(self) -> ChecklistMark | None:
        """The mark that counts: the calculated one, unless the reviewer marked it not met."""
        return (
            "not_met" if self.marking.mark == "not_met" else self.verdict.mark or self.marking.mark
        )

    @property
    def failing(self) -> "ChecklistItem | None":
        """This item if it is not met; or the earlier one that was not, until this is marked."""
        if self.mark is None and self.earlier:
            return self.earlier.failing
        return self if self.mark == "not_met" else None

    @property
    def remarks(self) -> str:
        comment, pins = self.marking.comment, self.marking.pins
        written = [formatting.sentence(comment) if pins else comment, *map(str, pins)]
        return " ".join(filter(None, [self.verdict.calculation, *written]))

    @property
    def is_open(self) -> bool:
        """Whether it needed the reviewer's attention in this round."""
        return not self.is_carried_over and self.verdict is not _NOT_HERE


class ReviewRound(Struct, frozen=True):
    """One round of plan review. Each complete application or answered request opens one."""

    number: int
    review: Deadline
    plan: PlanKind | None
    items: Sequence[ChecklistItem]
    site: Site
    revision: PlanRevision | None

    @property
    def key(self) -> int:
        return self.review.trigger.order

    @property
    def unmet(self) -> list[ChecklistItem]:
        return [failing for item in self.items if (failing := item.failing)]

    @property
    def not_rechecked(self) -> list[ChecklistItem]:
        """The unmet items that were last marked in an earlier round."""
        return [item for item in self.unmet if item not in self.items]

    @property
    def pins(self) -> list[Pin]:
        """Its own pins, and those of the unmet items that it has not yet marked."""
        found = {pin for item in (*self.items, *self.unmet) for pin in item.marking.pins}
        return sorted(found, key=lambda pin: pin.number)

    @property
    def worksheets(self) -> list[Worksheet]:
        """Those that it stands by. One that failed in an earlier round is not among them."""
        sheets = (item.marking.figures.worksheet for item in self.items)
        return list(dict.fromkeys(filter(None, sheets)))

    @property
    def reasons(self) -> str:
        """The unmet items, as a disapproval or a request lists them."""
        lines = []
        for number, item in enumerate(self.unmet, 1):
            rule = item.requirement
            verb = (
                "The plan does not" if item in self.items else "When last checked, the plan did not"
            )
            unmet = f"{verb} meet {rule.cite or 'a requirement'}, which calls for this:"
            comment = f"Our comment: {formatting.sentence(item.remarks)}" if item.remarks else ""
            lines.append(f"{number}. {unmet} {rule.wording} {comment}".strip())
        return "\n".join(lines)


def rounds(
    result: ReplayResult,
    marked: Mapping[tuple[int, str], Marking],
    revisions: Mapping[int, PlanRevision],
) -> list[ReviewRound]:
    """Every round of the case. Marks carry over only between the rounds of one application."""
    rules = result.rules
    found: list[ReviewRound] = []
    for review in (d for d in result.deadlines if d.clock.id == rule_ids.REVIEW_DECISION):
        events = next(each.events for each in result.applications if review.trigger in each.events)
        is_later_round = bool(found) and found[-1].review.trigger in events
        earlier = {item.requirement.id: item for item in found[-1].items} if is_later_round else {}
        site = result.site_on(review.opens)
        rule = rules.plan(site, review.opens)
        plan = rule.plan if rule else None
        # While the kind of plan is unknown, only what every plan needs can be checked.
        listed = [
            rules.quoted(r, review.opens)
            for r in in_force(rules.pack.requirement, review.opens)
            if plan in r.plans or len(r.plans) > 1
        ]
        items = [
            _item(r, rules, site, marked.get((review.trigger.order, r.id)), earlier.get(r.id))
            for r in listed
        ]
        revision = revisions.get(review.trigger.order)
        found.append(ReviewRound(len(found) + 1, review, plan, items, site, revision))
    return found


def _item(
    requirement: Requirement,
    rules: Rules,
    site: Site,
    own: Marking | None,
    earlier: ChecklistItem | None,
) -> ChecklistItem:
    carries = own is None and earlier is not None and earlier.mark in ("met", "not_applicable")
    marking = replace(earlier.marking, pins=()) if carries and earlier else own or Marking()
    verdict = Verdict()
    condition, at = requirement.condition, Situation(site)
    if condition.holds(at) is False:
        verdict = _NOT_HERE
    elif missing := condition.missing(at):
        verdict = Verdict(
            None, f"Whether it applies depends on: {facts.named(missing, rules.facts)}."
        )
    elif requirement.check:
        figures = marking.figures
        if figures.slope_percent is None:
            figures = replace(figures, slope_percent=site.slope_percent)
        verdict = PLAN_CHECKS[requirement.check].calculate(figures, requirement.limit or Decimal(0))
    return ChecklistItem(requirement, marking, verdict, earlier, carries)
