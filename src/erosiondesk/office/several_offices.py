"""What is due in each of the offices that one person works for."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta

from msgspec import Struct

from erosiondesk import municipality
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaFilter, AgendaItem
from erosiondesk.office.core.desk import Desk
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import schema

DAYS_AHEAD = 30
MAX_ITEMS = 200
_NEEDS_UPGRADE = "Open it once, so that it is brought up to this version."


class DueInOffice(Struct, frozen=True):
    """What one village owes within `DAYS_AHEAD` days, or why that could not be read."""

    location: OfficeLocation
    #: It is closed. Only its settings and clock can be used.
    desk: Desk | None = None
    items: Sequence[AgendaItem] = ()
    trouble: str = ""


def due_in(
    locations: Sequence[OfficeLocation], current: Desk, progress: Progress = no_progress
) -> list[DueInOffice]:
    """Nothing is written to any of them. `current` is used for its own location."""
    found = []
    for done, location in enumerate(locations):
        progress(done, len(locations))
        try:
            with _reading(location, current) as desk:
                found.append(_due(location, desk))
        except Refused as refusal:
            found.append(DueInOffice(location, trouble=str(refusal)))
    return found


@contextmanager
def _reading(location: OfficeLocation, current: Desk) -> Iterator[Desk]:
    if location == current.location:
        yield current
        return
    if not schema.is_current(location):
        raise Refused(_NEEDS_UPGRADE)
    with (
        municipality.using(municipality.current()),
        closing(Desk(location, current.user, current.clock)) as desk,
    ):
        if not desk.settings.is_up_to_date:
            raise Refused(_NEEDS_UPGRADE)
        yield desk


def _due(location: OfficeLocation, desk: Desk) -> DueInOffice:
    clocks = agenda.clocks(desk.rules).items()
    ours = [name for name, clock in clocks if clock.is_office_duty]
    wanted = AgendaFilter(ours, last=desk.today + timedelta(DAYS_AHEAD))
    items = agenda.items(desk, wanted, desk.today, MAX_ITEMS + 1)
    more = f"Only its first {MAX_ITEMS} items are listed." if len(items) > MAX_ITEMS else ""
    return DueInOffice(location, desk, items[:MAX_ITEMS], more)
