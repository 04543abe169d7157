"""Reading a case file: a timeline in TOML, with its expected results."""

from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import validate
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Calendar, Closure, OfficeHours
from erosiondesk.law.case_files import money
from erosiondesk.law.case_files.events import own_values_in, read_events, refuse_in, without_own
from erosiondesk.law.money.fees import FeeLine, FeeSchedule
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.packs.validation import fee_facts, line_problems
from erosiondesk.law.review.soil_loss import Worksheet
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import SITE, Pack
from erosiondesk.law.rules.readings import READINGS, Ruling
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.problems import Refused
from erosiondesk.toml_files import convert, read_toml, unknown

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
    soil_loss: Worksheet | None = None
    expect: dict[str, Any] = field(default_factory=dict)


class CaseFile(Struct, frozen=True):
    """A case file that has been read and validated."""

    path: Path
    title: str
    as_of: date
    rules: Rules
    site: Site
    schedules: list[FeeSchedule]
    #: The events as the file gives them.
    entered: list[ev.Event]
    #: The same, with the ledger entries that follow from them.
    events: list[ev.Event]
    expect: dict[str, Any]
    soil_loss: Worksheet | None


def read_case_file(path: Path) -> CaseFile:
    tables = read_toml(path)
    site = convert(tables.get("site", {}), dict[str, Any], f"{path}, [site]")
    file = convert(tables | {"site": without_own(site)}, _CaseFileToml, str(path))
    try:
        pack = load_pack(file.ordinance, beside=path.parent)
    except Refused as refusal:
        raise Refused(f"{path}: `ordinance`: {refusal}") from refusal
    file.site = replace(file.site, own=own_values_in(site, pack, SITE, f"{path}, [site]"))
    if file.office.forfeiture:
        pack = replace(pack, forfeiture=())
    rules = Rules(pack, _calendar(file.office), _rulings(file, path), _figures(file.office))
    refuse_in(f"{path}, [office]", rules.figures.problems())
    refuse_in(f"{path}, [site]", validate(file.site))
    refuse_in(f"{path}, [soil_loss]", file.soil_loss.problems() if file.soil_loss else ())
    entered = read_events(file.event, pack, str(path))
    schedules = _schedules(file, pack, path)
    try:
        events = money.with_ledger(entered, schedules, file.site, rules)
    except Refused as refusal:
        raise Refused(f"{path}: {refusal}") from refusal
    title = file.title or path.stem
    return CaseFile(
        path,
        title,
        file.as_of,
        rules,
        file.site,
        schedules,
        entered,
        events,
        file.expect,
        file.soil_loss,
    )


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


def _schedules(file: _CaseFileToml, pack: Pack, path: Path) -> list[FeeSchedule]:
    """The file's fee schedules. Lines with the same `from` make one schedule."""
    lines: dict[date, list[FeeLine]] = {}
    for number, table in enumerate(file.fee, 1):
        where = f"{path}, fee {number}"
        if "from" not in table:
            raise Refused(f"{where}: the key `from` is missing.")
        line = convert({k: v for k, v in table.items() if k != "from"}, FeeLine, where)
        refuse_in(where, line_problems(pack, line))
        line = line.labeled(fee_facts(pack, line.step))
        lines.setdefault(convert(table["from"], date, f"{where}, `from`"), []).append(line)
    return [
        FeeSchedule(since=since, resolution="the case file's schedule", lines=tuple(each))
        for since, each in lines.items()
    ]
