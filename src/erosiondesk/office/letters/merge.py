"""Filling in a letter's merge fields. It is plain substitution, so wording cannot run code."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches

from erosiondesk.problems import Problem

BULLET = "• "
_FIELD = re.compile(r"\{\{(.*?)\}\}")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def names_in(wording: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in _FIELD.findall(wording)))


def problems(wording: str, known: Collection[str]) -> Iterator[Problem]:
    for name in names_in(wording):
        if name not in known:
            close = get_close_matches(name.lower(), list(known), n=1)
            guess = f" Did you mean “{close[0]}”?" if close else " Pick one from the list."
            yield Problem(f"This letter has no merge field “{name}”.{guess}", "wording")
    if stray := re.search(r"\S*[{}].{0,24}", _FIELD.sub("", wording)):
        advice = "Write a merge field with two braces on each side, like {{ site }}."
        yield Problem(f"There is a stray brace at “{stray[0]}”. {advice}", "wording")
    if not wording.strip():
        yield Problem("The wording cannot be blank.", "wording")


def merged(wording: str, values: Mapping[str, str]) -> str:
    """The wording with its merge fields filled in.

    A paragraph with an empty field is left out. A field's value is never merged again.
    """
    kept = (p for p in paragraphs(wording) if all(values[name] for name in names_in(p)))
    return "\n\n".join(_FIELD.sub(lambda found: values[found[1].strip()], p).strip() for p in kept)


def paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in _PARAGRAPH_BREAK.split(text.strip()) if paragraph]
