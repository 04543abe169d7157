"""A rule pack as one office hands it to another, and the settings that a new office starts with."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from erosiondesk.law.calendar.calendar import Calendar, OfficeHours
from erosiondesk.law.calendar.holidays import COMMON_CLOSURES
from erosiondesk.law.money.fees import FeeSchedule, schedule_on
from erosiondesk.law.packs import loading
from erosiondesk.law.packs.localizing import borrowed_from, is_ordinance_of
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import Pack
from erosiondesk.office.config import configure
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings, Village
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.toml_files import convert, read_toml

#: What can go along with the rules, by its field in `Extras`.
EXTRAS = {
    "calendar": "The open days and yearly holidays",
    "fees": "The fee schedule",
    "figures": "The figures that the ordinance leaves open",
    "wording": "The wording of letters",
}


class Extras(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The `[office]` table of a pack's file. Each part is as it stood when it was exported."""

    calendar: OfficeHours | None = None
    fees: FeeSchedule | None = None
    figures: Figures | None = None
    wording: dict[str, str] = field(default_factory=dict)

    @property
    def parts(self) -> list[str]:
        return [name for name in EXTRAS if getattr(self, name)]

    def only(self, parts: Collection[str]) -> "Extras":
        return Extras(**{name: getattr(self, name) for name in parts})


def extras_of(desk: Desk) -> Extras:
    """The fees go without their account codes, which mean nothing in another office's books."""
    settings = desk.settings
    if fees := schedule_on(settings.fee_schedules, desk.today):
        fees = replace(fees, id=1, lines=tuple(replace(x, account="") for x in fees.lines))
    hours = settings.calendar.schedule_on(desk.today)
    figures = None if settings.figures == Figures() else settings.figures
    return Extras(OfficeHours(hours.open_days, hours.holidays), fees, figures, settings.wording)


def exported(settings: Settings, extras: Extras) -> bytes:
    pack = replace(settings.pack, municipality=settings.village.name)
    return loading.as_toml(pack, extras).encode()


def load(name_or_path: str) -> tuple[Pack, Extras]:
    pack = loading.load_pack(name_or_path)
    if (path := Path(name_or_path)).suffix.lower() != ".toml":
        return pack, Extras()
    where = f"{path}, [{loading.OFFICE}]"
    extras = convert(read_toml(path).get(loading.OFFICE, {}), Extras, where)
    found = configure.problems(first_settings(Village(pack.name), pack, extras))
    refuse_if_any(Problem(f"{where}: {problem}") for problem in found)
    return pack, extras


def first_settings(
    village: Village, pack: Pack, extras: Extras, source: Pack | None = None
) -> Settings:
    """A new office's settings. `source` is its pack as it came, if set-up has changed it since."""
    source = source or pack
    borrowed = borrowed_from(source)
    whose = source.municipality or source.name
    if extras.fees and not is_ordinance_of(village.name, whose):
        borrowed[extras.fees.resolution] = whose
    return Settings(
        village,
        pack,
        Calendar((extras.calendar or OfficeHours(holidays=COMMON_CLOSURES),)),
        figures=extras.figures or Figures(),
        fee_schedules=(extras.fees,) if extras.fees else (),
        wording=extras.wording,
        borrowed=borrowed,
    )
