"""The rules in force, and the questions for the village attorney, on paper."""

from datetime import date
from itertools import groupby

from erosiondesk.law import rule_book, words
from erosiondesk.office.questions import questions
from erosiondesk.office.settings import Settings
from erosiondesk.reports.paper import Grid, Heading, Paper, Part, Text

_RULES, _QUESTIONS = "Rules in force", "Questions for the village attorney"


def rules_paper(settings: Settings, on: date) -> Paper:
    said = f"{settings.pack.title}, as of {words.full_date(on)}. The ordinance itself governs."
    parts: list[Part] = [Heading(_RULES, 1), Text(said, is_note=True)]
    for table, group in groupby(rule_book.listed(settings.rules, on), lambda each: each.table):
        rows = [
            (words.dotted(e.title, e.wording), words.dotted(e.value, e.since), e.citation)
            for e in group
        ]
        parts.append(Heading(rule_book.TABLES[table]))
        parts.append(Grid(("Rule", "Value", "Source"), (11, 3, 5), (False,) * 3, rows))
    return Paper(_RULES, parts, settings.pack.title, size=9)


def questions_paper(settings: Settings, on: date) -> Paper:
    parts: list[Part] = [
        Heading(_QUESTIONS, 1),
        Text(f"On {settings.pack.title}. {words.full_date(on)}.", is_note=True),
    ]
    for number, question in enumerate(questions(settings, on), 1):
        parts += [Heading(f"{number}. {question.text}"), Text(question.background)]
        if question.answer:
            parts.append(Text(f"Answered: {question.answer}"))
        else:
            headers = ("Answer", "By whom, and when")
            parts.append(Grid(headers, (3, 1), (False, False), [("", "")], row_height=36))
    return Paper(_QUESTIONS, parts, settings.pack.title)
