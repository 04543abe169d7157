"""Random events of every kind that staff can record, made from the kinds' own declarations."""

from datetime import date
from decimal import Decimal

from hypothesis import strategies as st

from erosiondesk.law import events as ev
from erosiondesk.law.asks import Shape

days = st.dates(date(2026, 9, 1), date(2027, 6, 10))
_RECORDED = [k for k in ev.KINDS.values() if k.action and not issubclass(k, ev.Money)]
_LIKELY = [ev.ApplicationComplete, ev.InformationRequested, ev.Approved, ev.PermitIssued] * 3


def _values(ask):
    match ask.shape:
        case Shape.DATE:
            return days
        case Shape.TIME:
            return st.none()
        case Shape.WHOLE:
            return st.integers(1, 200)
        case Shape.NUMBER | Shape.MONEY | Shape.AREA:
            return st.integers(1, 100).map(Decimal)
        case Shape.LIST if ask.label != "Findings":
            return st.just(())
        case Shape.LIST:
            return st.sampled_from([(), *((ev.Finding("Fence", result),) for result in ev.RESULTS)])
        case Shape.FLAG:
            return st.booleans()
        case Shape.CHOICE:
            return st.sampled_from(list(ask.choices))
    return st.sampled_from(["Zoë", "<b>&", "=1+1"])


@st.composite
def events(draw):
    kind = draw(st.sampled_from(_LIKELY + _RECORDED))
    fields = {name: draw(_values(ask)) for name, ask in ev.own_asks(kind).items()}
    at = draw(st.none() | st.times().map(lambda t: t.replace(second=0, microsecond=0, fold=0)))
    return kind(on=draw(days), at=at if kind.timed else None, **fields)
