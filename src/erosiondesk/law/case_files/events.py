"""Reading the events of a case file, and the names by which they point to each other."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from msgspec import structs
from msgspec.structs import replace

from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.case_files import money
from erosiondesk.law.events.references import chosen, reference_problems
from erosiondesk.law.events.validation import validate_event
from erosiondesk.law.own_values import NO, OWN, YES, OwnValue
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.pack import SITE, Pack
from erosiondesk.law.site import Site
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.toml_files import convert, unknown

KINDS = {
    name: kind
    for name, kind in ev.KINDS.items()
    if kind in (*money.LEDGER_KINDS, ev.Rain)
    or (kind.action and not issubclass(kind, ev.LedgerEntry))
}
_NOT_YET = "not_yet"
_TYPES: dict[str, type[Any]] = {"number": Decimal, "money": Decimal, "yes_no": bool, "date": date}

Table = Mapping[str, Any]


def own_values_in(table: Table, pack: Pack, about: str, where: str) -> tuple[OwnValue, ...]:
    """The values that a table gives for the pack's own facts about a site or a kind of event."""
    known = {fact.id: fact for fact in facts.own_facts(pack, about, retired_too=True)}
    values = []
    for key in (key for key in table if key.startswith(OWN)):
        if not (fact := known.get(key)):
            raise Refused(f"{where}: {unknown('key', key, known)}")
        value = convert(table[key], _TYPES.get(fact.type, str), f"{where}, `{key}`")
        value = (YES if value else NO) if fact.type == "yes_no" else value
        refuse_in(where, filter(None, [replace(fact.spec, is_open=False).problem(key, value)]))
        values.append(fact.with_value(value))
    return tuple(values)


def without_own(table: Table) -> dict[str, Any]:
    return {key: value for key, value in table.items() if not key.startswith(OWN)}


def read_events(tables: Sequence[Table], pack: Pack, path: str) -> list[ev.Event]:
    """The events, each with its number in the file as its order."""
    orders = _orders_by_ref(tables, path)
    events = {
        number: _event(table, number, orders, pack, f"{path}, event {number}")
        for number, table in enumerate(tables, 1)
    }
    for number, event in events.items():
        refuse_in(f"{path}, event {number} ({event.kind})", reference_problems(event, events))
    served_later = _served_later(list(events.values()))
    return [
        replace(event, served=ev.UNSTATED)
        if isinstance(event, ev.Notice) and "served" not in table and number not in served_later
        else event
        for (number, event), table in zip(events.items(), tables, strict=True)
    ]


def refuse_in(where: str, problems: Iterable[Problem]) -> None:
    refuse_if_any(Problem(f"{where}: `{p.field}`: {p.message}") for p in problems)


def _orders_by_ref(tables: Sequence[Table], path: str) -> dict[str, int]:
    orders: dict[str, int] = {}
    for number, table in enumerate(tables, 1):
        if "ref" in table:
            where = f"{path}, event {number}"
            name = convert(table["ref"], str, f"{where}, `ref`")
            if name in orders:
                raise Refused(f"{where}: event {orders[name]} already has the `ref` `{name}`.")
            orders[name] = number
    return orders


def _served_later(events: Sequence[ev.Event]) -> set[int]:
    """The orders of the notices whose service the file records in an event of its own."""
    served = set()
    notices: list[ev.Event] = []
    for event in ev.in_order(events):
        if isinstance(event, ev.Notice):
            notices.append(event)
        elif isinstance(event, ev.NoticeServed) and event.how != ev.RETURNED:
            fitting = [each for each in notices if event.concerns or each.kind == event.notice]
            served |= {notice.order for notice in chosen(event, fitting)}
    return served


def _event(table: Table, order: int, orders: Mapping[str, int], pack: Pack, where: str) -> ev.Event:
    fields = {key: value for key, value in without_own(table).items() if key != "ref"}
    if "kind" not in fields:
        raise Refused(f"{where}: the key `kind` is missing.")
    kinds = KINDS | {step.id: pack.kinds[step.id] for step in pack.step}
    if (name := str(fields.pop("kind"))) not in kinds:
        raise Refused(f"{where}: {unknown('event kind', name, kinds)}")
    kind = kinds[name]
    if unknown_keys := fields.keys() - (known := _keys_of(kind)):
        raise Refused(f"{where} ({name}): {unknown('key', min(unknown_keys), known)}")
    if isinstance(on := fields.get("on"), datetime):
        if on.tzinfo:
            raise Refused(f"{where}: `on` is the village's local time, with no Z or offset.")
        fields |= {"on": on.date(), "at": on.time()}
    where = f"{where} ({name})"
    if fields.get("served") == _NOT_YET:
        del fields["served"]
    changed = {key: fields.pop(key) for key in specs_of(Site) if key in fields}
    concerns = _concerns(fields.pop("concerns", []), orders, where)
    event = convert(fields | {"order": order, "concerns": concerns}, kind, where)
    if isinstance(event, ev.SiteChanged):
        site = convert(changed, Site, where)
        own = (
            ev.ChangedFact(x.id, Site(own=(x,))) for x in own_values_in(table, pack, SITE, where)
        )
        event = replace(event, facts=(*(ev.ChangedFact.of(key, site) for key in changed), *own))
    else:
        event = replace(event, own=own_values_in(table, pack, name, where))
    listed = {
        k: replace(spec, is_open=False) for k, spec in pack.specs_of(kind).items() if spec.is_open
    }
    refuse_in(
        where, filter(None, (spec.problem(k, event.value_of(k)) for k, spec in listed.items()))
    )
    refuse_in(where, validate_event(event))
    if isinstance(event, ev.FeeCharged | ev.SuretyPosted | ev.Payment) and not event.amount:
        raise Refused(f"{where}: `amount` is needed.")
    return event


def _keys_of(kind: type[ev.Event]) -> set[str]:
    declared = specs_of(kind).keys() - {"at"} | {"concerns"}
    keys = {each.encode_name for each in structs.fields(kind) if each.name in declared}
    return keys - {"facts"} | specs_of(Site).keys() if kind is ev.SiteChanged else keys


def _concerns(names: object, orders: Mapping[str, int], where: str) -> list[int]:
    listed = convert(names, list[str], f"{where}, `concerns`")
    for name in listed:
        if name not in orders:
            raise Refused(f"{where}: `concerns`: {unknown('`ref`', name, orders)}")
    return [orders[name] for name in dict.fromkeys(listed)]
