"""Adopting fee schedules. One that has been used is superseded, never altered."""

from msgspec.structs import replace

from erosiondesk.law.money.fees import FeeSchedule
from erosiondesk.office.config import configure
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings
from erosiondesk.problems import Refused


def save(desk: Desk, settings: Settings, schedule: FeeSchedule) -> None:
    """Add a schedule that has no id, or replace the schedule that has the same id."""
    if not schedule.lines:
        raise Refused("Add at least one line to the schedule.")
    new_id = max((each.id for each in settings.fee_schedules), default=0) + 1
    others = [each for each in settings.fee_schedules if each.id != schedule.id]
    kept = (*others, replace(schedule, id=schedule.id or new_id))
    configure.save(desk, replace(settings, fee_schedules=kept))


def remove(desk: Desk, settings: Settings, schedule: FeeSchedule) -> None:
    kept = tuple(each for each in settings.fee_schedules if each != schedule)
    configure.save(desk, replace(settings, fee_schedules=kept))


def is_used(desk: Desk, schedule: FeeSchedule) -> bool:
    with desk.read() as db:
        return configure.is_used(db, schedule)


def facts_used(settings: Settings) -> list[str]:
    """The facts that any fee depends on."""
    return [fact for each in settings.fee_schedules for line in each.lines for fact in line.facts]


def site_types(settings: Settings) -> list[str]:
    named = (line.site_type for schedule in settings.fee_schedules for line in schedule.lines)
    return sorted({name.casefold(): name for name in named if name}.values())
