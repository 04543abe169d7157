"""What a lot takes from its development: the common plan's area, and the developer's permit."""

from collections.abc import Sequence

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.replay.result import ReplayResult
from erosiondesk.law.site import Site

#: Events from the developer's case count down from here, which gives them orders of their own.
_FIRST_ORDER = -1_000_000


def common_plan(lot: Site, development: Site) -> Site:
    """The lot's facts, with the largest area that either case gives for the whole development."""
    areas = (lot.common_plan_sq_ft, development.common_plan_sq_ft, development.disturbed_sq_ft)
    return replace(lot, common_plan_sq_ft=max(filter(None, areas), default=None))


def is_under_developer(events: Sequence[ev.Event]) -> bool:
    return any(isinstance(event, ev.PutUnderDevelopersPermit) for event in events)


def developers_permit(events: Sequence[ev.Event], developer: ReplayResult) -> list[ev.Event]:
    """The developer's status on the day that the lot came under it, and each change since."""
    since = min(event.on for event in events if isinstance(event, ev.PutUnderDevelopersPermit))
    changes: list[ev.Event] = []
    latest = None
    for day in sorted({since, *(s.event.on for s in developer.steps if s.event.on > since)}):
        if (status := developer.summary_on(day).status) is not latest:
            order = _FIRST_ORDER - len(changes)
            changes.append(ev.DevelopersPermitChanged(on=day, status=status.value, order=order))
            latest = status
    return changes
