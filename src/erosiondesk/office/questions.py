"""What the ordinance leaves unset, unconfirmed or open to two readings; and what was answered."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from erosiondesk.law import rule_book, words
from erosiondesk.law.asks import asks_of
from erosiondesk.law.figures import Figures, open_figures
from erosiondesk.law.pack import OpenFigure
from erosiondesk.law.readings import READINGS, Reading
from erosiondesk.law.rule_book import Listed
from erosiondesk.office.settings import Settings


class Question(Struct, frozen=True):
    topic: str
    text: str
    background: str
    #: With who gave it and when. Empty while the question is open.
    answer: str
    about: Reading | OpenFigure | Listed


def questions(settings: Settings, on: date) -> Iterator[Question]:
    rules = settings.rules
    for reading in (READINGS[name] for name in rules.pack.readings):
        usual, other = reading.choices.values()
        background = f"Until it is decided: {usual}.\nShown beside that where it differs: {other}."
        answer = ""
        if ruling := rules.rulings.get(reading.id):
            choice = reading.choices[ruling.choice]
            answer = words.dotted(choice, ruling.advice, ruling.by, words.short_date(ruling.on))
        yield Question("Two readings", reading.question, background, answer, reading)
    for each in {each.key: each for each in rule_book.doubted(rules, on)}.values():
        given = settings.answers.get(each.key)
        answer = words.dotted(given.text, given.by, words.short_date(given.on)) if given else ""
        text = f"{each.title or each.wording}: is this right?"
        background = f"{each.wording} ({each.rule.citation})"
        yield Question("To be confirmed", text, background, answer, each)
    for figure in open_figures(rules.pack):
        is_ruled = figure.id.startswith("forfeiture") and rules.forfeiture(on)
        if getattr(rules.figures, figure.id) is None and not is_ruled:
            text = f"{asks_of(Figures)[figure.id].label}: what has the village set?"
            yield Question("Not set", text, f"{figure.summary} ({figure.citation})", "", figure)
