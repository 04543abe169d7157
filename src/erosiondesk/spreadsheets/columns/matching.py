"""Matching headers to fields by their words, and checking each match against the column's cells.

A header fits a field if it has all the words of one of the field's names. Its other words must be
neutral, or else unknown here: "Erosion Permit Fee" is a fee, but "Fee Waived" is not.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from erosiondesk import formatting
from erosiondesk.spreadsheets.columns.contents import values_in
from erosiondesk.spreadsheets.columns.fields import ImportField
from erosiondesk.spreadsheets.columns.words import PARTIES, Words, in_context, words_of

Fields = Mapping[str, ImportField]
#: The columns that fill each field.
Columns = Mapping[str, tuple[int, ...]]

#: Words that always change what a column is, whichever kind of record is being read.
_DECISIVE = PARTIES | words_of(
    "number date time amount name type status code address city state zip phone fax email mail "
    "prior former old last first next due paid balance waive refund estimate value valuation cost "
    "2 count days year month percent rate license receipt check inspector agent architect flags "
    "engineer update void modified created entered entry original building plumbing electrical per"
)
#: A name made only of these says too little to be found inside a longer header.
_VAGUE = words_of("number date time amount name type total site permit case code unit final end")
_NEEDED_TO_JUDGE = 3


class Fit(NamedTuple):
    """How one column fits one field. Better fits sort first."""

    #: 0 if most of its cells fit the field, 1 if it is empty, and 2 if most do not fit.
    doubt: int
    unknown_words: int
    rank: int
    column: int
    field: str


class Matches(NamedTuple):
    """The columns for each field, and the reasons for any choice that was not obvious."""

    columns: Columns
    reasons: Mapping[str, str]


def plain_matches(fields: Fields, headers: Sequence[Words]) -> int:
    """How many fields have a header with no unknown word. It tells a header row from others."""
    every = tuple(fields.values())
    found = {
        n for words in headers if words for n, unknown, _ in _named(every, words) if not unknown
    }
    return len(found)


def match(
    fields: Fields, headers: Sequence[Words], cells: Sequence[Sequence[str]], names: Sequence[str]
) -> Matches:
    """Give each field its best columns. `cells` has a sample of each, and `names` its header."""
    headers = in_context(headers)
    totals = {
        name
        for name, field in fields.items()
        if field.unless_beside and set(names).issuperset(field.unless_beside)
    }
    fits = sorted(fit for fit in _fits(fields, headers, cells) if fit.field not in totals)
    chosen: dict[str, Fit] = {}
    for fit in fits:
        is_free = all(other.column != fit.column for other in chosen.values())
        if is_free and fit.field not in chosen and _is_believable(fit, fields, cells):
            chosen[fit.field] = fit
    taken = {fit.column for fit in chosen.values()}
    columns: dict[str, tuple[int, ...]] = {}
    reasons: dict[str, str] = {}
    for name, field in fields.items():
        free = {n: words for n, words in enumerate(headers) if n not in taken and any(cells[n])}
        best = chosen.get(name)
        rivals = [fit for fit in fits if fit.field == name and fit.column in free]
        found, reason = _columns_for(field, best, rivals, free, names)
        if not found and (alike := _by_content(field, free, cells)) is not None:
            found = (alike,)
            reason = f"“{names[alike]}” is taken as “{field.label}” based on its contents."
        if found:
            columns[name] = found
            taken.update(found)
        if reason:
            reasons[name] = reason
    return Matches(columns, reasons)


def _columns_for(
    field: ImportField,
    best: Fit | None,
    rivals: Sequence[Fit],
    free: Mapping[int, Words],
    names: Sequence[str],
) -> tuple[tuple[int, ...], str]:
    def quoted(columns: Sequence[int]) -> str:
        return formatting.listed(f"“{names[n]}”" for n in columns)

    label = f"“{field.label}”"
    if (best is None or best.doubt) and len(parts := _find(field.parts, free)) > 1:
        return parts, f"{quoted(parts)} are joined as {label}."
    if best is None:
        passed_over = quoted([fit.column for fit in rivals])
        why = f"{passed_over} is not taken as {label}, because its cells do not fit."
        return (), why if rivals else ""
    if field.adds and field.name_words[best.rank] == words_of(field.adds):
        same = [fit.column for fit in rivals if fit.rank == best.rank and not fit.doubt]
        if same:
            added = tuple(sorted([best.column, *same]))
            return added, f"{quoted(added)} are added up as {label}."
    found = (best.column, *_find(field.followed_by, free))
    if not rivals:
        return found, f"{quoted(found[:1])} is taken as {label}." if best.unknown_words else ""
    why = "it comes first"
    if rivals[0].doubt > best.doubt:
        why = "its cells fit better"
    elif rivals[0][:3] > best[:3]:
        why = "its header is the closer match"
    others = quoted([fit.column for fit in rivals])
    return found, f"{quoted(found[:1])} is taken as {label}, and not {others}, because {why}."


def _fits(
    fields: Fields, headers: Sequence[Words], cells: Sequence[Sequence[str]]
) -> Iterator[Fit]:
    names, every = list(fields), tuple(fields.values())
    for column, words in enumerate(headers):
        for number, unknown, rank in _named(every, words) if words else ():
            share = every[number].holds.share_of(cells[column])
            doubt = 1 if share is None else 0 if share >= 0.5 else 2
            if not (doubt and unknown):
                yield Fit(doubt, unknown, rank, column, names[number])


def _is_believable(fit: Fit, fields: Fields, cells: Sequence[Sequence[str]]) -> bool:
    """A few bad cells only reject their own rows. A column with nothing else is something else."""
    sample = values_in(cells[fit.column])
    is_placeholder = len(set(sample)) == 1 and not sample[0].strip("0-. ")
    is_enough = len(sample) >= _NEEDED_TO_JUDGE or is_placeholder
    return not is_enough or fields[fit.field].holds.share_of(sample) != 0


@cache
def _known_words(fields: tuple[ImportField, ...]) -> Words:
    return _DECISIVE.union(*(name for field in fields for name in field.name_words))


def _named(fields: tuple[ImportField, ...], words: Words) -> Iterator[tuple[int, int, int]]:
    """Each field that the words name, as (its index, the unknown words, the rank of the name)."""
    known = _known_words(fields)
    if words.isdisjoint(known):
        return
    for number, field in enumerate(fields):
        ways = [
            (len(extra), rank)
            for rank, name in enumerate(field.name_words)
            if name <= words
            and known.isdisjoint(extra := words - name - field.neutral_words)
            and not (extra and name <= _VAGUE)
        ]
        if ways:
            yield number, *min(ways)


def _find(parts: Sequence[ImportField], free: Mapping[int, Words]) -> tuple[int, ...]:
    """The first free column that plainly names each part, in the order of the parts."""
    found = (
        next((n for n, words in free.items() if plain_matches({"": part}, [words])), None)
        for part in parts
    )
    return tuple(dict.fromkeys(column for column in found if column is not None))


def _by_content(
    field: ImportField, free: Mapping[int, Words], cells: Sequence[Sequence[str]]
) -> int | None:
    """The free column whose cells mostly fit the field's pattern, if there is only one."""
    if not field.cell_pattern:
        return None
    fits = re.compile(field.cell_pattern, re.IGNORECASE).fullmatch
    unrelated = PARTIES | words_of("mail phone fax receipt check license")
    samples = {n: values_in(cells[n]) for n, words in free.items() if unrelated.isdisjoint(words)}
    alike = [n for n, each in samples.items() if sum(map(bool, map(fits, each))) > 0.7 * len(each)]
    return alike[0] if len(alike) == 1 else None
