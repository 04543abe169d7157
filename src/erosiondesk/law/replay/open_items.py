"""What waits for a later event to answer it: an idle area, a stockpile, a request, a permission."""

from collections.abc import Sequence

from erosiondesk.formatting import folded
from erosiondesk.law import events as ev
from erosiondesk.law.events.references import chosen, reference_of

#: The kinds that an event outside enforcement can concern. Enforcement keeps its own.
_AWAITING = frozenset(
    name
    for kind in ev.KINDS.values()
    if (reference := reference_of(kind))
    for name in reference.kinds
    if name != ev.Rain.kind and not issubclass(kind, ev.EnforcementEvent | ev.VillageInspection)
)
#: What each of these kinds settles without naming it.
_SETTLES: dict[type[ev.Event], tuple[type[ev.Event], ...]] = {
    ev.WorkResumed: (ev.GroundIdle,),
    ev.FinalStabilization: (ev.GroundIdle, ev.StockpilePlaced),
}


class OpenItems:
    """The events of a case that no later one has answered yet, oldest first."""

    def __init__(self) -> None:
        self._waiting: list[ev.Event] = []

    def candidates_for(self, event: ev.Event) -> list[ev.Event]:
        reference = reference_of(type(event))
        return [each for each in self._waiting if reference and each.kind in reference.kinds]

    def concerned_by(self, event: ev.Event) -> list[ev.Event]:
        candidates = self.candidates_for(event)
        if isinstance(event, ev.StockpileStabilized | ev.StockpileRemoved) and event.pile:
            name = folded(event.pile)
            piles = (each for each in candidates if isinstance(each, ev.StockpilePlaced))
            named: list[ev.Event] = [each for each in piles if folded(each.pile) == name]
            candidates = candidates if event.concerns else named
        return chosen(event, candidates)

    def apply(self, event: ev.Event, concerned: Sequence[ev.Event]) -> None:
        settled = _SETTLES.get(type(event), ())
        if concerned or settled:
            self._waiting = [
                each
                for each in self._waiting
                if each not in concerned and not isinstance(each, settled)
            ]
        if event.kind in _AWAITING:
            self._waiting.append(event)
