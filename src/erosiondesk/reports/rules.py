"""Printouts of the rules in force and of the questions for the village attorney."""

from datetime import date
from itertools import groupby

from erosiondesk import formatting
from erosiondesk.law.packs import rule_book
from erosiondesk.municipality import worded
from erosiondesk.office.config.questions import questions
from erosiondesk.office.core.settings import Settings
from erosiondesk.reports.output.printout import Grid, Heading, PagePart, Printout, Text

_RULES = "Rules in force"
_QUESTIONS = "Questions for the village attorney"


def rules_printout(settings: Settings, on: date) -> Printout:
    note = f"{settings.pack.title}, as of {formatting.full_date(on)}. The ordinance itself governs."
    parts: list[PagePart] = [Heading(_RULES, 1), Text(note, is_note=True)]
    for table, group in groupby(rule_book.list_rules(settings.rules, on), lambda each: each.table):
        rows = [
            (formatting.dotted(e.title, e.wording), formatting.dotted(e.value, e.since), e.citation)
            for e in group
        ]
        parts.append(Heading(rule_book.TABLES[table]))
        parts.append(Grid(("Rule", "Value", "Source"), (11, 3, 5), (False,) * 3, rows))
    return Printout(_RULES, parts, settings.pack.title, size=9)


def questions_printout(settings: Settings, on: date) -> Printout:
    parts: list[PagePart] = [
        Heading(worded(_QUESTIONS), 1),
        Text(f"On {settings.pack.title}. {formatting.full_date(on)}.", is_note=True),
    ]
    for number, question in enumerate(questions(settings, on), 1):
        parts += [Heading(f"{number}. {question.text}"), Text(question.background)]
        if question.answer:
            parts.append(Text(f"Answered: {question.answer}"))
        else:
            headers = ("Answer", "By whom, and when")
            parts.append(Grid(headers, (3, 1), (False, False), [("", "")], row_height=36))
    return Printout(worded(_QUESTIONS), parts, settings.pack.title)
