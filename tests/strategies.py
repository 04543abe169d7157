"""Random events of every kind that staff can record, built from their field specs."""

from datetime import date
from decimal import Decimal

from hypothesis import strategies as st

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev

days = st.dates(date(2026, 9, 1), date(2027, 6, 10))
_RECORDED = [k for k in ev.KINDS.values() if k.action and not issubclass(k, ev.LedgerEntry)]
_LIKELY = [ev.ApplicationComplete, ev.InformationRequested, ev.Approved, ev.PermitIssued] * 3


def _values(spec):
    match spec.field_type:
        case FieldType.DATE:
            return days
        case FieldType.TIME:
            return st.none()
        case FieldType.WHOLE:
            return st.integers(1, 200)
        case FieldType.NUMBER | FieldType.MONEY | FieldType.AREA:
            return st.integers(1, 100).map(Decimal)
        case FieldType.LIST if spec.label != "Findings":
            return st.just(())
        case FieldType.LIST:
            return st.sampled_from([(), *((ev.Finding("Fence", result),) for result in ev.RESULTS)])
        case FieldType.FLAG:
            return st.booleans()
        case FieldType.CHOICE:
            return st.sampled_from(list(spec.choices))
    return st.sampled_from(["Zoë", "<b>&", "=1+1"])


@st.composite
def events(draw):
    kind = draw(st.sampled_from(_LIKELY + _RECORDED))
    fields = {name: draw(_values(spec)) for name, spec in ev.own_specs(kind).items()}
    at = draw(st.none() | st.times().map(lambda t: t.replace(second=0, microsecond=0, fold=0)))
    return kind(on=draw(days), at=at if kind.timed else None, **fields)
