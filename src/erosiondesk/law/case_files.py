"""Reading a case file: a short story with its right answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import asks_of, faults
from erosiondesk.law.calendar import Calendar, Closure, Schedule
from erosiondesk.law.fees import FeeLine, application_fee
from erosiondesk.law.figures import Figures
from erosiondesk.law.pack_files import load_pack
from erosiondesk.law.readings import READINGS, Ruling
from erosiondesk.law.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.toml_files import convert, read_toml, unknown
from erosiondesk.problems import Problem, Refused, refuse_if_any

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


class _Table(Struct, forbid_unknown_fields=True):
    pass


class _Forfeiture(_Table):
    min: Decimal
    max: Decimal


class _Interest(_Table):
    percent: Decimal
    per: str


class _Office(_Table):
    open_days: Annotated[tuple[Weekday, ...], Meta(min_length=1)] = get_args(Weekday)[:5]
    closed: tuple[date, ...] = ()
    permit_threshold_sq_ft: Decimal | None = None
    forfeiture: _Forfeiture | None = None
    interest: _Interest | None = None


class _File(_Table):
    ordinance: str
    as_of: date
    title: str = ""
    office: _Office = field(default_factory=_Office)
    readings: dict[str, str] = field(default_factory=dict)
    site: Site = field(default_factory=Site)
    fee: tuple[FeeLine, ...] = ()
    event: tuple[dict[str, Any], ...] = ()
    expect: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Story:
    path: Path
    title: str
    as_of: date
    rules: Rules
    site: Site
    events: list[ev.Event]
    expect: dict[str, Any]


def read_story(path: Path) -> Story:
    file = convert(read_toml(path), _File, str(path))
    try:
        pack = load_pack(file.ordinance, beside=path.parent)
    except Refused as refusal:
        raise Refused(f"{path}: `ordinance`: {refusal}") from refusal
    rules = Rules(pack, _calendar(file.office), _rulings(file, path), _figures(file.office))
    _refuse(f"{path}, [office]", rules.figures.problems())
    _refuse(f"{path}, [site]", faults(file.site))
    # Orders are even, which leaves room for the fee to be charged in between.
    events = [_event(table, 2 * n, f"{path}, event {n}") for n, table in enumerate(file.event, 1)]
    events += _fee_charged(events, file)
    return Story(path, file.title or path.stem, file.as_of, rules, file.site, events, file.expect)


def _refuse(where: str, problems: Iterable[Problem]) -> None:
    refuse_if_any(Problem(f"{where}: `{p.field}`: {p.message}") for p in problems)


def _calendar(office: _Office) -> Calendar:
    open_days = tuple(get_args(Weekday).index(day) for day in office.open_days)
    closures = tuple(Closure(day, "a village holiday") for day in office.closed)
    return Calendar((Schedule(open_days),), closures)


def _figures(office: _Office) -> Figures:
    figures = Figures(office.permit_threshold_sq_ft)
    if forfeiture := office.forfeiture:
        figures = replace(figures, forfeiture_min=forfeiture.min, forfeiture_max=forfeiture.max)
    if interest := office.interest:
        figures = replace(figures, interest_percent=interest.percent, interest_per=interest.per)
    return figures


def _rulings(file: _File, path: Path) -> dict[str, Ruling]:
    for name, choice in file.readings.items():
        if name not in READINGS:
            raise Refused(f"{path}, [readings]: {unknown('key', name, READINGS)}")
        if choice not in (choices := READINGS[name].choices):
            either = words.listed(choices, "or")
            raise Refused(f"{path}, [readings]: `{name}` is {either}, not `{choice}`.")
    return {
        name: Ruling(choice=choice, by="The case file", on=file.as_of)
        for name, choice in file.readings.items()
    }


def _event(table: dict[str, Any], order: int, where: str) -> ev.Event:
    fields = dict(table)
    recordable = {name: kind for name, kind in ev.KINDS.items() if kind.action}
    if "kind" not in fields:
        raise Refused(f"{where}: the key `kind` is missing.")
    if (name := str(fields.pop("kind"))) not in recordable:
        raise Refused(f"{where}: {unknown('event kind', name, recordable)}")
    known = asks_of(recordable[name]).keys() - {"at"}
    if strangers := fields.keys() - known:
        raise Refused(f"{where} ({name}): {unknown('key', min(strangers), known)}")
    if isinstance(on := fields.get("on"), datetime):
        if on.tzinfo:
            raise Refused(f"{where}: `on` is the village's local time, with no Z or offset.")
        fields |= {"on": on.date(), "at": on.time()}
    event = convert(fields | {"order": order}, recordable[name], f"{where} ({name})")
    _refuse(f"{where} ({name})", faults(event))
    return event


def _fee_charged(events: list[ev.Event], file: _File) -> list[ev.Event]:
    """The fee is assessed once, on the application date."""
    applications = [
        event
        for event in events
        if isinstance(event, ev.ApplicationReceived | ev.ApplicationComplete)
    ]
    if not applications:
        return []
    first = min(applications, key=lambda event: event.on)
    fee = application_fee(file.fee, file.site, first.on)
    if fee is None:
        return []
    # A fee paid ahead of the application is still this fee.
    paid = [event for event in events if isinstance(event, ev.FeePaid | ev.FeeWaived)]
    earliest = min([first, *paid], key=lambda event: (event.on, event.order))
    return [ev.FeeCharged(on=earliest.on, order=earliest.order - 1, amount=fee)]
