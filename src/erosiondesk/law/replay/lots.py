"""What a lot takes from its development: the developer's permit."""

from collections.abc import Sequence

from erosiondesk.law import events as ev
from erosiondesk.law.replay.result import ReplayResult

#: Events from the developer's case count down from here, which gives them orders of their own.
_FIRST_ORDER = -1_000_000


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
