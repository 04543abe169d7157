"""Filling in a letter's merge fields. It is plain substitution, so wording cannot run code."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches

from erosiondesk.problems import Problem

BULLET = "• "
#: Starts a line that belongs to the list item above it.
INDENT = "   "
#: Starts a paragraph that is left out when one of its merge fields is empty.
OPTIONAL = "[optional]"
_FIELD = re.compile(r"\{\{(.*?)\}\}")
_FIELD_AND_PERIOD = re.compile(rf"{_FIELD.pattern}(\.?)")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def names_in(wording: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in _FIELD.findall(wording)))


def needed_by(wording: str) -> list[str]:
    """The merge fields of the paragraphs that cannot be left out."""
    return names_in(" ".join(p for p in paragraphs(wording) if not _is_optional(p)))


def problems(wording: str, known: Collection[str]) -> Iterator[Problem]:
    for name in names_in(wording):
        if name not in known:
            close = get_close_matches(name.lower(), list(known), n=1)
            guess = f" Did you mean “{close[0]}”?" if close else " Pick one from the list."
            yield Problem(f"This letter has no merge field “{name}”.{guess}", "wording")
    if stray := re.search(r"\S*[{}].{0,24}", _FIELD.sub("", wording)):
        advice = "Write a merge field with two braces on each side, like {{ site }}."
        yield Problem(f"There is a stray brace at “{stray[0]}”. {advice}", "wording")
    if any(OPTIONAL in paragraph[1:].lower() for paragraph in paragraphs(wording)):
        yield Problem(f"{OPTIONAL} can only start a paragraph, after a blank line.", "wording")
    if not wording.strip():
        yield Problem("The wording cannot be blank.", "wording")


def merged(wording: str, values: Mapping[str, str], gap: Callable[[str], str] = str) -> str:
    """The wording with its merge fields filled in. A field's value is never merged again.

    An empty field leaves out its paragraph if that is optional, and is otherwise shown as `gap`.
    """

    def filled(found: re.Match[str]) -> str:
        name, period = found[1].strip(), found[2]
        value = values[name] or gap(name)
        return value if value.endswith(".") else value + period

    kept = (
        paragraph[len(OPTIONAL) :] if _is_optional(paragraph) else paragraph
        for paragraph in paragraphs(wording)
        if not _is_optional(paragraph) or all(values[name] for name in names_in(paragraph))
    )
    return "\n\n".join(_FIELD_AND_PERIOD.sub(filled, paragraph).strip() for paragraph in kept)


def paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in _PARAGRAPH_BREAK.split(text.strip()) if paragraph]


def _is_optional(paragraph: str) -> bool:
    return paragraph.lower().startswith(OPTIONAL)
