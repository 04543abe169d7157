"""The questions that the ordinance leaves open, and the office's answers."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.law.packs import rule_book
from erosiondesk.law.packs.rule_book import ListedRule
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import OpenFigure, section_in
from erosiondesk.law.rules.readings import READINGS, Reading
from erosiondesk.municipality import worded
from erosiondesk.office.core.settings import Settings


class Question(Struct, frozen=True):
    """A figure that is not set, a rule to be confirmed, or a choice between two interpretations."""

    topic: str
    text: str
    background: str
    #: The answer, with who gave it and when. Empty while the question is open.
    answer: str
    about: Reading | OpenFigure | ListedRule


def questions(settings: Settings, on: date) -> Iterator[Question]:
    rules = settings.rules
    for reading in (READINGS[name] for name in rules.pack.readings):
        usual, other = reading.choices.values()
        background = f"Until it is decided: {usual}.\nAlso shown where the result differs: {other}."
        answer = ""
        if ruling := rules.rulings.get(reading.id):
            choice = reading.choices[ruling.choice]
            answer = formatting.dotted(
                choice, ruling.advice, ruling.by, formatting.short_date(ruling.on)
            )
        yield Question("Two interpretations", reading.question, background, answer, reading)
    for each in {each.key: each for each in rule_book.to_be_confirmed(rules, on)}.values():
        answer = ""
        if given := settings.answers.get(each.key):
            answer = formatting.dotted(given.text, given.by, formatting.short_date(given.on))
        text = f"{each.title or each.wording}: is this right?"
        background = f"{each.wording} ({each.rule.citation})"
        yield Question("To be confirmed", text, background, answer, each)
    for each in (each for each in rule_book.list_rules(rules, on) if each.rule.blank):
        background = "Until this is filled in or turned off, the program goes without it."
        yield Question("Not set", each.wording, background, "", each)
    for figure in rules.unset_figures(on):
        text = f"{specs_of(Figures)[figure.id].label}: " + worded("what has the village set?")
        yield Question("Not set", text, f"{figure.summary} ({figure.citation})", "", figure)


def unfinished_rules(settings: Settings, on: date) -> Iterator[str]:
    """A sentence on each way in which the rules are not yet whole, or not yet the office's own."""
    pack = settings.pack
    yield from map(str, rule_ids.missing_from(pack))
    if blank := sum(rule.blank for rule in pack.rules):
        yield f"Not set: {formatting.counted(blank, 'rule')}. See Settings, Questions."
    cites = [section_in(each.rule.cite) for each in rule_book.cited_rules(pack, on)]
    if blank := cites.count(""):
        yield f"No citation yet: {formatting.counted(blank, 'rule')}."
    for whose, count in Counter(filter(None, map(settings.foreign_cites.get, cites))).items():
        yield f"Still citing the ordinance of {whose}: {formatting.counted(count, 'rule')}."
