"""Reading a case file: a timeline in TOML, with its expected results."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, field, structs
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import specs_of, validate
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Calendar, Closure, OfficeHours
from erosiondesk.law.case_files import money
from erosiondesk.law.events.validation import validate_event
from erosiondesk.law.money.fees import FeeLine, FeeSchedule
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.readings import READINGS, Ruling
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.toml_files import convert, read_toml, unknown

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]

KINDS = {
    name: kind
    for name, kind in ev.KINDS.items()
    if kind in (*money.LEDGER_KINDS, ev.Rain)
    or (kind.action and not issubclass(kind, ev.LedgerEntry))
}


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
    days_to_appeal: int | None = None
    tax_roll_cut_off: date | None = None


class _CaseFileToml(_Table):
    ordinance: str
    as_of: date
    title: str = ""
    office: _Office = field(default_factory=_Office)
    readings: dict[str, str] = field(default_factory=dict)
    site: Site = field(default_factory=Site)
    fee: tuple[dict[str, Any], ...] = ()
    event: tuple[dict[str, Any], ...] = ()
    expect: dict[str, Any] = field(default_factory=dict)


class CaseFile(Struct, frozen=True):
    """A case file that has been read and validated."""

    path: Path
    title: str
    as_of: date
    rules: Rules
    site: Site
    events: list[ev.Event]
    expect: dict[str, Any]


def read_case_file(path: Path) -> CaseFile:
    file = convert(read_toml(path), _CaseFileToml, str(path))
    try:
        pack = load_pack(file.ordinance, beside=path.parent)
    except Refused as refusal:
        raise Refused(f"{path}: `ordinance`: {refusal}") from refusal
    if file.office.forfeiture:
        pack = replace(pack, forfeiture=())
    rules = Rules(pack, _calendar(file.office), _rulings(file, path), _figures(file.office))
    _refuse(f"{path}, [office]", rules.figures.problems())
    _refuse(f"{path}, [site]", validate(file.site))
    events = [_event(table, n, f"{path}, event {n}") for n, table in enumerate(file.event, 1)]
    fee = money.application_fee(events, _schedules(file, path), file.site, rules)
    try:
        events = money.with_ledger(events, fee)
    except Refused as refusal:
        raise Refused(f"{path}: {refusal}") from refusal
    title = file.title or path.stem
    return CaseFile(path, title, file.as_of, rules, file.site, events, file.expect)


def _refuse(where: str, problems: Iterable[Problem]) -> None:
    refuse_if_any(Problem(f"{where}: `{p.field}`: {p.message}") for p in problems)


def _calendar(office: _Office) -> Calendar:
    open_days = tuple(get_args(Weekday).index(day) for day in office.open_days)
    closures = tuple(Closure(day, "a village holiday") for day in office.closed)
    return Calendar((OfficeHours(open_days),), closures)


def _figures(office: _Office) -> Figures:
    figures = Figures(
        permit_threshold_sq_ft=office.permit_threshold_sq_ft, days_to_appeal=office.days_to_appeal
    )
    if day := office.tax_roll_cut_off:
        month = formatting.MONTHS[day.month - 1].lower()
        figures = replace(figures, cut_off_month=month, cut_off_day=day.day)
    if forfeiture := office.forfeiture:
        figures = replace(
            figures,
            forfeiture_min=forfeiture.min,
            forfeiture_max=forfeiture.max,
            forfeiture_per="day",
        )
    if interest := office.interest:
        figures = replace(figures, interest_percent=interest.percent, interest_per=interest.per)
    return figures


def _rulings(file: _CaseFileToml, path: Path) -> dict[str, Ruling]:
    for name, choice in file.readings.items():
        if name not in READINGS:
            raise Refused(f"{path}, [readings]: {unknown('key', name, READINGS)}")
        if choice not in (choices := READINGS[name].choices):
            either = formatting.listed(choices, "or")
            raise Refused(f"{path}, [readings]: `{name}` is {either}, not `{choice}`.")
    return {
        name: Ruling(choice=choice, by="The case file", on=file.as_of)
        for name, choice in file.readings.items()
    }


def _event(table: dict[str, Any], order: int, where: str) -> ev.Event:
    fields = dict(table)
    if "kind" not in fields:
        raise Refused(f"{where}: the key `kind` is missing.")
    if (name := str(fields.pop("kind"))) not in KINDS:
        raise Refused(f"{where}: {unknown('event kind', name, KINDS)}")
    declared = specs_of(KINDS[name]).keys() - {"at"}
    known = {each.encode_name for each in structs.fields(KINDS[name]) if each.name in declared}
    if unknown_keys := fields.keys() - known:
        raise Refused(f"{where} ({name}): {unknown('key', min(unknown_keys), known)}")
    if isinstance(on := fields.get("on"), datetime):
        if on.tzinfo:
            raise Refused(f"{where}: `on` is the village's local time, with no Z or offset.")
        fields |= {"on": on.date(), "at": on.time()}
    event = convert(fields | {"order": order}, KINDS[name], f"{where} ({name})")
    _refuse(f"{where} ({name})", validate_event(event))
    if isinstance(event, ev.FeeCharged | ev.SuretyPosted | ev.Payment) and not event.amount:
        raise Refused(f"{where} ({name}): `amount` is needed.")
    return event


def _schedules(file: _CaseFileToml, path: Path) -> list[FeeSchedule]:
    """The file's fee schedules. Lines with the same `from` make one schedule."""
    lines: dict[date, list[FeeLine]] = {}
    for number, table in enumerate(file.fee, 1):
        where = f"{path}, fee {number}"
        if "from" not in table:
            raise Refused(f"{where}: the key `from` is missing.")
        line = convert({k: v for k, v in table.items() if k != "from"}, FeeLine, where)
        _refuse(where, line.problems())
        lines.setdefault(convert(table["from"], date, f"{where}, `from`"), []).append(line)
    return [
        FeeSchedule(since=since, resolution="the case file's schedule", lines=tuple(each))
        for since, each in lines.items()
    ]
