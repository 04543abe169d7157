"""Random events of every kind that staff can record, built from their field specs."""

from datetime import date, time, timedelta
from decimal import Decimal

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.events.validation import validate_event
from erosiondesk.law.site import Site

FIRST_DAY, LAST_DAY = date(2026, 9, 1), date(2027, 6, 10)
PARTIES = ("Olive Owner", "Zoë <b>&", "=Grading, Inc.")
RECORDED = [k for k in ev.KINDS.values() if k.action and not issubclass(k, ev.LedgerEntry)]
#: Most other kinds have no effect until a case has some of these.
_GROUNDWORK = [
    *(ev.ApplicationComplete, ev.Approved, ev.PermitIssued, ev.WorkStarted),
    *(ev.Violation, ev.Violation, ev.NoticeOfViolation, ev.StopWorkPosted, ev.NoticeOfIntent),
    *(ev.Citation, ev.VillageWork, ev.BillSent, ev.AppealFiled, ev.AppealDecided),
]
_TEXTS = ("Fence", "<b>& {{ x }}", "=1+1")


def random_day(random):
    """Any past day. Half fall on a few dates, so that events often share a day."""
    step = random.choice((1, 21))
    return FIRST_DAY + timedelta(random.randrange(0, (LAST_DAY - FIRST_DAY).days + 1, step))


def random_amount(random):
    return Decimal(random.choice((100, 100_000, random.randint(1, 500_000)))).scaleb(-2)


def random_site(random):
    area = random.choice((None, 3_000, 20_000, 50_000, 300_000))
    return Site(
        disturbed_sq_ft=area and Decimal(area),
        began_early=random.random() < 0.1,
        dwelling_code=random.random() < 0.1,
    )


def random_kind(random):
    return random.choice(_GROUNDWORK if random.random() < 0.4 else RECORDED)


def random_event(random, kind, on, provisions=("250-9A", "Mud")):
    """A valid event that does not say what it concerns. Half of its optional fields are blank."""
    while True:
        fields = {
            name: _value(random, name, spec, on, provisions)
            for name, spec in ev.own_specs(kind).items()
            if name != "concerns" and (spec.required or random.random() < 0.5)
        }
        is_timed = kind.timed and random.random() < 0.5
        event = kind(on=on, at=time(random.randrange(24)) if is_timed else None, **fields)
        if not list(validate_event(event)):
            return event


def _value(random, name, spec, on, provisions):
    by_name = {
        "provision": lambda: random.choice(provisions),
        "violations": lambda: (random.choice(provisions),),
        "visits": lambda: (random_day(random),),
        "findings": lambda: (ev.Finding(random.choice(_TEXTS), random.choice([*ev.RESULTS])),),
        "facts": lambda: (ev.ChangedFact.of("disturbed_sq_ft", random_site(random)),),
    }
    if name == "outcome" and random.random() < 0.5:
        return "reversed"
    if name in by_name and spec.field_type is not FieldType.LONG_TEXT:
        return by_name[name]()
    match spec.field_type:
        case FieldType.DATE if spec.upcoming:
            return on + timedelta(random.randrange(60))
        case FieldType.DATE:
            return min(on + timedelta(random.randrange(-30, 30)), LAST_DAY)
        case FieldType.TIME:
            return time(random.randrange(24))
        case FieldType.WHOLE:
            return random.randint(1, 200)
        case FieldType.NUMBER | FieldType.AREA:
            return Decimal(random.randint(1, 100))
        case FieldType.MONEY:
            return random_amount(random)
        case FieldType.FLAG:
            return random.random() < 0.5
        case FieldType.CHOICE:
            return random.choice([*spec.choices])
        case FieldType.PARTY:
            return random.choice(PARTIES)
        case FieldType.PARTIES:
            return tuple(random.sample(PARTIES, random.randint(1, 2)))
        case FieldType.TEXT | FieldType.LONG_TEXT:
            return random.choice(_TEXTS)
    raise NotImplementedError(f"Give the field `{name}` a random value.")
