"""What a merge field is, and how letters write dates, citations and lists."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import time_of
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.rules.pack import Rule
from erosiondesk.municipality import worded
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.merge import BULLET
from erosiondesk.office.letters.objection import Fix, Objection

ReadField = Callable[[LetterContext], str]
Substance = Callable[[LetterContext, str], str]


class MergeField(Struct, frozen=True):
    """A fact that a letter's wording can name. Its text is empty where the fact does not apply."""

    #: Saved wordings and sent letters hold this name, so it never changes.
    name: str
    #: What it holds, for the clerk who edits the wording.
    label: str
    read: ReadField
    #: The id of a rule that it depends on and that a pack may lack.
    needs_rule: str = ""
    #: Its text without what it quotes from rules. Rewording a rule does not make a letter wrong.
    substance: Substance = lambda letter, text: text
    #: Where it is filled in, if not by correcting the letter's event.
    fix: Fix | None = None
    #: What is wrong with it, where that takes more to say than that it is empty.
    objections: Callable[[LetterContext], Iterable[Objection]] = lambda letter: ()
    #: The day by which it tells the recipient to act, which should not have passed.
    last_day: Callable[[LetterContext], date | None] = lambda letter: None

    @property
    def what(self) -> str:
        """Its label, without what that says about its form."""
        return re.sub(r", (as|if|with) .*", "", self.label)

    @property
    def gap(self) -> str:
        """What a draft shows in its place when it is empty."""
        return f"[MISSING: {self.what}]"


def merge_field(name: str, label: str, **options: Any) -> Callable[[ReadField], MergeField]:
    """Declare the decorated function as a merge field."""
    return lambda read: MergeField(name, label, read, **options)


def its_figures(letter: LetterContext, text: str) -> str:
    """The `substance` of a field whose sentences a later version may reword: its dates and sums."""
    return " ".join(re.findall(r"\$[\d,]*\d(?:\.\d\d)?|[A-Z][a-z]+ \d+, \d{4}", text))


def a_snapshot(letter: LetterContext, text: str) -> str:
    """The `substance` of a field that other records change without making the letter wrong."""
    return ""


def letter_date(when: date | None) -> str:
    """A date as a letter writes it: "June 15, 2027", with the time of day if it has one."""
    if when is None:
        return ""
    text = f"{formatting.MONTHS[when.month - 1]} {when.day}, {when.year}"
    at = time_of(when)
    return f"{text} at {formatting.clock_time(at)}" if at else text


def due_date(deadline: Deadline | None) -> str:
    return letter_date(deadline.due) if deadline else ""


def citation(rule: Rule | None, ordinance: str) -> str:
    """The section that a letter relies on. Office policy is never cited as if it were the code."""
    if rule and rule.cite and rule.source != "office_policy":
        return rule.cite + worded(" of the village code") * (rule.source == "ordinance")
    return formatting.cited(worded("the village's erosion control ordinance"), ordinance)


def bullets(lines: Iterable[str]) -> str:
    """The lines that are not blank, as a bulleted list."""
    return "\n".join(BULLET + line.strip() for line in lines if line.strip())
