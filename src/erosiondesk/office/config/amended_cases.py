"""Finding the cases that an amendment of the rules can affect."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Select, select, union

from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock, Gate, Pack, Rule
from erosiondesk.store import tables as t

_ROWS = t.deadline_rows.c
_EVERY_CASE = select(t.cases.c.id)
#: The tables that a replay reads. No derived row depends on any other.
_REPLAYED = ("clock", "gate", "trigger", "exemption", "forfeiture", "provision", "step")
#: For an event that is never stored: the kinds of which a case must have one to get it.
_A_REVIEW = (ev.ApplicationComplete.kind, ev.InformationReceived.kind)
_A_PERMIT = (*_A_REVIEW, ev.PermitIssued.kind, ev.Imported.kind)
_COMES_FROM = {
    ev.Rain.kind: (ev.WorkStarted.kind,),
    ev.DeemedApproved.kind: _A_REVIEW,
    ev.PermitExpired.kind: _A_PERMIT,
    rule_ids.REVIEW_DECISION: _A_REVIEW,
    rule_ids.DEEMED_APPROVAL: _A_REVIEW,
    rule_ids.PERMIT_EXPIRY: _A_PERMIT,
}


def amended_cases(db: Connection, old: Pack, new: Pack) -> set[int]:
    """The ids of the cases whose derived rows may differ under the new pack."""
    if old == new:
        return set()
    if (old.kind, old.time_zone, old.readings) != (new.kind, new.time_zone, new.readings):
        return set(db.scalars(_EVERY_CASE))
    found: set[int] = set()
    for table, rule in _changed(old, new):
        reached = set(db.scalars(union(*_reached_by(table, rule))))
        # Rain and seasons start deadlines on a case where nothing is recorded.
        by_itself = isinstance(rule, Clock) and (rule.season or ev.Rain.kind in rule.starts_with)
        if rule.since > date.min and table in ("clock", "trigger", "exemption") and not by_itself:
            reached &= set(db.scalars(union(*_active_since(rule.since))))
        found |= reached
    return found


def _changed(old: Pack, new: Pack) -> Iterator[tuple[str, Rule]]:
    """The rules that only one of the packs has, whatever their words and citations."""
    for table in _REPLAYED:
        was, now = (
            {replace(rule, summary="", cite="", note="") for rule in pack.rules_in(table)}
            for pack in (old, new)
        )
        yield from ((table, rule) for rule in was ^ now)


def _reached_by(table: str, rule: Rule) -> Iterator[Select[Any]]:
    if table in ("forfeiture", "provision"):
        yield select(t.enforcement_rows.c.case_id)
    elif table == "step":  # Its name is the next step of some cases.
        yield select(_ROWS.case_id)
    elif isinstance(rule, Gate):  # One that stands before the permit changes the next step.
        yield from _with_events([*rule.actions, ev.Approved.kind, ev.VillageWork.kind])
    elif isinstance(rule, Clock) and (kinds := rule.starts_with or _COMES_FROM.get(rule.id)):
        yield from _with_events([x for kind in kinds for x in _COMES_FROM.get(kind, (kind,))])
        yield select(_ROWS.case_id).where(_ROWS.rule == rule.id)
    else:
        yield _EVERY_CASE


def _with_events(kinds: list[str]) -> Iterator[Select[Any]]:
    return (select(x.c.case_id).where(x.c.kind.in_(kinds)) for x in (t.events, t.ledger))


def _active_since(day: date) -> Iterator[Select[Any]]:
    """A version of a rule applies only to what happens from its first day on."""
    yield from (select(x.c.case_id).where(x.c.day >= day) for x in (t.events, t.ledger))
    yield select(_ROWS.case_id).where(_ROWS.closes >= day)
    yield select(t.lots.c.case_id)
