"""Deadlines that are counted back from another, and that move when it does."""

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import count_back, day_of
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.events import Event


def update_counted_back(clocks: RunningClocks, event: Event) -> None:
    """Give each running deadline the ones that count back from it, once for each date it has."""
    for clock_id, before in clocks.rules.counted_back.items():
        anchors = {(d.series, d.due): d for d in clocks.running if d.clock.id in before}
        own = [d for d in clocks.all if d.clock.id == clock_id and d.clock.before]
        for deadline in own:
            is_running = any(deadline is each for each in clocks.running)
            if is_running and (deadline.series, deadline.anchor) not in anchors:
                clocks.close(deadline, event, Outcome.REPLACED if anchors else Outcome.STOPPED)
        started = {(deadline.series, deadline.anchor) for deadline in own}
        for anchor in (anchor for key, anchor in anchors.items() if key not in started):
            _start(clocks, clock_id, anchor, event)


def _start(clocks: RunningClocks, clock_id: str, anchor: Deadline, event: Event) -> None:
    """Start the version that was in force when the deadline that it counts back from began."""
    since = min(anchor.opens, event.on)
    clock, _ = clocks.rules.clock(clock_id, clocks.site.situation(event), since)
    if not (clock and clock.period and clock.before == anchor.clock.id):
        return
    last = day_of(anchor.due)
    due = count_back(last, clock.period, clocks.rules.calendar)
    if deadline := clocks.start(clock_id, event, anchor.series, since, due):
        deadline.anchor = anchor.due
        deadline.notes += (
            f"“{anchor.clock.title}” is {formatting.full_date(last)}.",
            f"Counting back {clock.period} gives {formatting.full_date(due)}.",
        )
