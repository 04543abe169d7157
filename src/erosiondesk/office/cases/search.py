"""The search box: the cases and parties that match, best first, each with the reason."""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import shorten
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    Row,
    Select,
    Table,
    and_,
    case,
    false,
    func,
    or_,
    select,
    union,
)

from erosiondesk import formatting
from erosiondesk.law.status import Status
from erosiondesk.office.cases import parcels
from erosiondesk.office.core import keys, numbering, records
from erosiondesk.office.core.derived.search_words import NUMBER, PLACE, WHOLE, Text
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import STOPPED_WITH_LOTS
from erosiondesk.store import tables as t

MOST_RESULTS = 50
#: Of more matches than this, only the newest are ranked, with any exact number, place or name.
MOST_RANKED = 1_000
_LONGEST_REASON = 110
_SHORTEST_IN_DOCUMENTS = 3
_EXACT_LEVELS = 3
#: The rank of a case that matches only in the text of a PDF or a message.
_IN_A_DOCUMENT = 99
_ROWS = t.case_rows.c


class Result(Struct, frozen=True):
    """A case or a party that a search found."""

    #: Lower is better. See `_Typed.levels`.
    rank: int
    title: str
    why: str
    case_id: int | None = None
    number: str = ""
    status: Status | None = None
    lot_count: int = 0
    party_id: int | None = None
    #: A party's phone, email or address, which tells it from a namesake.
    reach: str = ""


class Results(Struct, frozen=True):
    """The best results, and how many cases and parties match. Counting stops past `MOST_RANKED`."""

    best: Sequence[Result]
    case_count: int
    party_count: int


class _Typed:
    """What was typed, as the pieces of text that a match must contain."""

    def __init__(self, typed: str) -> None:
        typed = typed[: keys.LONGEST_SEARCH]
        words = keys.words(typed)
        places = {keys.number_key(typed), keys.address_key(typed)}
        # A mark only ever starts a word, and a piece that starts with one is the quickest to find.
        self.places = [f"{PLACE}{place} " for place in sorted(places) if place]
        self.text = typed
        #: If not, any place that matches has every term too.
        self._has_a_street_word = not keys.STREET_WORDS.keys().isdisjoint(words)
        #: A match has one spelling of every term.
        self.terms = [keys.spellings(term) for term in keys.search_terms(typed)]
        whole_words = [[f" {each} " for each in keys.spellings(word)] for word in words]
        #: The ways to match, best first. Each lists the needs, and each need its alternatives.
        self.levels: list[list[list[str]]] = [
            [[f"{NUMBER}{keys.number_key(typed)} "]],
            [self.places],
            [[f"{WHOLE}{keys.key(typed)} "]],
            [[f" {' '.join(words)} "]],
            # The 1 of "oak lot 1" is Lot 1, before it is a 1 anywhere else.
            [*whole_words, *([f" {a} {b} "] for a, b in pairwise(words) if b.isdigit())],
            whole_words,
        ]

    def is_in(self, words: ColumnElement[Any]) -> ColumnElement[bool]:
        if not self.terms:
            return false()
        has_terms = _has(words, self.terms)
        return has_terms | _has(words, [self.places]) if self._has_a_street_word else has_terms

    def rank_of(self, words: ColumnElement[Any]) -> ColumnElement[int]:
        """Every level after the exact ones needs each word whole, so that is tried first."""
        *ranks, (is_whole, last) = ((_has(words, x), rank) for rank, x in enumerate(self.levels))
        exact, looser = ranks[:_EXACT_LEVELS], ranks[_EXACT_LEVELS:]
        return case(*exact, (~is_whole, last + 1), *looser, else_=last)

    def why(self, stored_texts: str) -> str:
        """The text that matches best or, if no one text has every term, those that have any."""
        texts = {each: f" {each.tokens} " for each in _TEXTS.decode(stored_texts)}

        def having(needs: Sequence[Sequence[str]]) -> Text | None:
            found = (
                t for t, words in texts.items() if all(any(x in words for x in n) for n in needs)
            )
            return next(found, None)

        best = next(filter(None, map(having, [*self.levels, self.terms])), None)
        each_term = (having([[f" {x} " for x in n]]) or having([n]) for n in self.terms)
        reasons = [best] if best else dict.fromkeys(filter(None, each_term))
        return formatting.dotted(*(f"{each.label}: {self.excerpt(each.text)}" for each in reasons))

    def excerpt(self, text: str) -> str:
        words = text.split()
        if len(text) > _LONGEST_REASON:
            found = (n for n, word in enumerate(words) if self.terms[0][0] in keys.key(word))
            start = max(next(found, 0) - 4, 0)
            words = ["…", *words[start:]] if start else words
        return shorten(" ".join(words[:_LONGEST_REASON]), _LONGEST_REASON, placeholder=" …")


_TEXTS = msgspec.json.Decoder(list[Text])


def _has(words: ColumnElement[Any], needs: Sequence[Sequence[str]]) -> ColumnElement[bool]:
    # The pieces hold only letters, digits and marks, so none has a wildcard.
    return and_(*(or_(*(words.like(f"%{piece}%") for piece in need)) for need in needs))


def matching(table: Table, typed: str) -> Select[int]:
    """Select the ids of the cases or parties that match, from their search table."""
    return select(table.c[0]).where(_Typed(typed).is_in(table.c.words))


def find(desk: Desk, typed: str, most: int | None = MOST_RESULTS) -> Results:
    """Among equal matches, people come first, then developments, then the newest cases."""
    wanted = _Typed(typed)
    if not wanted.terms:
        return Results([], 0, 0)
    with desk.read() as db:
        people = db.execute(_people(wanted, most)).all()
        found = db.execute(_cases(desk, wanted, most)).all()
        totals = [rows[0].total if rows else 0 for rows in (found, people)]
        ranked = sorted([*people, *found], key=lambda row: row.rank)[:most]
        best = [_result(row, _why(db, wanted, row)) for row in ranked]
    return Results(best, *totals)


def _why(db: Connection, wanted: _Typed, row: Row[*tuple[Any, ...]]) -> str:
    if row.rank < _IN_A_DOCUMENT:
        return wanted.why(row.texts)
    found = _documents(wanted, t.documents.c.name, t.content_texts.c.text)
    name, text = db.execute(found.where(t.documents.c.case_id == row.case_id).limit(1)).one()
    return f"In {name}: {wanted.excerpt(text)}"


def _documents(wanted: _Typed, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    """The documents that have every term, each at the start of a word."""
    texts, documents = t.content_texts.c, t.documents.c
    needs = [[f" {spelling}" for spelling in term] for term in wanted.terms]
    is_long_enough = sum(len(term[0]) for term in wanted.terms) >= _SHORTEST_IN_DOCUMENTS
    return (
        select(*columns)
        .join_from(t.content_texts, t.documents, texts.sha256 == documents.sha256)
        .where(_has(texts.words, needs) if is_long_enough else false(), ~documents.is_removed)
    )


def cases_of(desk: Desk, person: Result) -> list[Result]:
    """The cases of a party that was found, newest first."""
    named = t.party_rows.c
    query = (
        select(named.case_id, named.roles, *_ROWS["number", "name", "address", "parcels", "status"])
        .join(t.case_rows, _ROWS.case_id == named.case_id)
        .where(named.party_id == person.party_id, t.case_row_on(desk.today))
    )
    with desk.read() as db:
        rows = db.execute(query.order_by(named.case_id.desc())).all()
    return [
        Result(
            person.rank,
            records.title(*title),
            formatting.dotted(f"{roles.capitalize()}: {person.title}", person.why),
            case_id,
            title[0],
            Status(status),
        )
        for case_id, roles, *title, status in rows
    ]


def _candidates(
    row_id: ColumnElement[int],
    matches: ColumnElement[bool],
    exact: Sequence[Select[int]],
    most: int | None,
) -> Select[int, int]:
    """Select the id of each match that is worth ranking, and how many there are.

    The scan stops once it has enough, so the first few letters take no longer than a whole word.
    """
    newest = select(row_id).where(matches).order_by(row_id.desc()).limit(most and MOST_RANKED + 1)
    ids: CompoundSelect[int] = union(select(newest.correlate(None).subquery()), *exact)
    return select(row_id, func.count().over().label("total")).where(row_id.in_(ids), matches)


def _people(wanted: _Typed, most: int | None) -> Select[*tuple[Any, ...]]:
    rows = t.party_search_rows.c
    rank = wanted.rank_of(rows.words).label("rank")
    named = select(t.parties.c.id).where(t.parties.c.key == keys.name_key(wanted.text))
    found = _candidates(rows.party_id, wanted.is_in(rows.words), [named], most).add_columns(rank)
    best = found.order_by(rank, rows.party_id).limit(most).subquery()
    return (
        select(best, rows.texts, *t.parties.c["name", "phone", "email", "address"])
        .join_from(best, t.party_search_rows, rows.party_id == best.c.party_id)
        .join(t.parties, t.parties.c.id == best.c.party_id)
        .order_by(best.c.rank, t.parties.c.key)
    )


def _cases(desk: Desk, wanted: _Typed, most: int | None) -> Select[*tuple[Any, ...]]:
    rows = t.case_search_rows.c
    is_own = wanted.is_in(rows.words)
    rank = case((is_own, wanted.rank_of(rows.words)), else_=_IN_A_DOCUMENT).label("rank")
    is_development = rows.case_id.in_(select(t.lots.c.development_id)).label("is_development")
    matches = is_own | rows.case_id.in_(_documents(wanted, t.documents.c.case_id))
    numbered = numbering.holder_of(wanted.text)
    at_site = parcels.cases_at(wanted.text, [wanted.text])
    exact = numbered, select(at_site.subquery())
    found = _candidates(rows.case_id, matches, exact, most).add_columns(rank, is_development)
    order = rank, is_development.desc(), rows.case_id.desc()
    best = found.order_by(*order).limit(most).subquery()
    is_stopped = best.c.case_id.in_(STOPPED_WITH_LOTS)
    lot_count = select(func.count()).where(t.lots.c.development_id == best.c.case_id)
    return (
        select(
            best,
            rows.texts,
            is_stopped.label("stop_work"),
            lot_count.scalar_subquery().label("lots"),
        )
        .add_columns(*_ROWS["number", "name", "address", "parcels", "status"])
        .join_from(best, t.case_search_rows, rows.case_id == best.c.case_id)
        .join(t.case_rows, and_(_ROWS.case_id == best.c.case_id, t.case_row_on(desk.today)))
        .order_by(best.c.rank, best.c.is_development.desc(), best.c.case_id.desc())
    )


def _result(row: Row[*tuple[Any, ...]], why: str) -> Result:
    if "party_id" in row._fields:
        reach = row.phone or row.email or row.address
        return Result(row.rank, row.name, why, party_id=row.party_id, reach=reach)
    title = records.title(row.number, row.name, row.address, row.parcels)
    title = records.with_stop_work_label(title, row.stop_work)
    return Result(row.rank, title, why, row.case_id, row.number, Status(row.status), row.lots)
