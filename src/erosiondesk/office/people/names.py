"""The parties on file whose names contain what was typed, or are nearly the same."""

from difflib import SequenceMatcher
from functools import lru_cache

from sqlalchemy import ColumnElement, false, func, or_, select

from erosiondesk.office.core import case_loading, keys
from erosiondesk.office.core.case_loading import PARTY_COLUMNS
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.store import tables as t
from erosiondesk.store.batches import BATCH

_NAMES = t.parties.alias("names")
#: Words that are often left off a name.
_FILLER = {"and", "co", "company", "corp", "corporation", "inc", "llc", "llp", "ltd", "of", "the"}
#: Two words are alike from this `SequenceMatcher` ratio up: Andersen and Anderson, Jon and John.
_ALIKE = 0.8
_MOST_WORDS = 8


def suggest(desk: Desk, typed: str) -> list[Party]:
    """The parties whose names contain every typed word, and then those with a similar name."""
    if not (terms := keys.search_terms(typed)):
        return []
    run_together = func.replace(_NAMES.c.key, " ", "")
    found = _parties(desk, *(run_together.contains(term) for term in terms))
    if len(found) < keys.SUGGESTIONS:
        found += similar(desk, typed)
    return list(dict.fromkeys(found))[: keys.SUGGESTIONS]


def similar(desk: Desk, name: str) -> list[Party]:
    """The parties that the name could be a misspelling, a shortening or a reordering of."""
    words = _words(keys.name_key(name[: keys.LONGEST_SEARCH]))
    run_together = func.replace(_NAMES.c.key, " ", "")
    shares_an_end = (run_together.contains(end) for word in words for end in {word[:3], word[-3:]})
    with desk.read() as db:
        rows = db.execute(select(*_NAMES.c["id", "key"]).where(or_(false(), *shares_an_end))).all()
    ids = [name_id for name_id, key in rows if _are_similar(words, _words(key))]
    return _parties(desk, _NAMES.c.id.in_(ids[:BATCH])) if ids else []


def _parties(desk: Desk, *conditions: ColumnElement[bool]) -> list[Party]:
    query = select(*PARTY_COLUMNS).join_from(_NAMES, t.parties, t.is_party(_NAMES.c.id))
    query = query.where(*conditions).order_by(_NAMES.c.key, _NAMES.c.id).limit(keys.SUGGESTIONS)
    with desk.read() as db:
        return list(dict.fromkeys(map(case_loading.party_from, db.execute(query))))


def _words(key: str) -> list[str]:
    return [word for word in key.split()[:_MOST_WORDS] if word not in _FILLER]


def _are_similar(a: list[str], b: list[str]) -> bool:
    """Whether each word of the shorter name is like a word of its own in the longer."""
    shorter, longer = sorted((a, b), key=len)
    unused = list(longer)
    for word in shorter:
        if not (like := next((other for other in unused if _are_alike(word, other)), None)):
            return "".join(a) == "".join(b)
        unused.remove(like)
    return any(len(word) > 2 for word in shorter) or a == b


@lru_cache(maxsize=8192)
def _are_alike(a: str, b: str) -> bool:
    if not (a.isalpha() and b.isalpha()):
        return a == b
    if a.startswith(b) or b.startswith(a):
        return True
    matcher = SequenceMatcher(None, a, b)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
