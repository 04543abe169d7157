"""Rain gauges and their daily readings, from NOAA's Applied Climate Information System (ACIS)."""

from datetime import date, time, timedelta

from msgspec import Struct

from erosiondesk.geo.place import MILE, Place
from erosiondesk.problems import Refused
from erosiondesk.weather.asking import ask

SERVICE = "https://data.rcc-acis.org"
#: How far from the village to look. It is about 17 miles north and south.
_DEGREES = 0.25
_SILENT_FOR = timedelta(30)
#: A station's ids each end in their network: 10 is CoCoRaHS, and 2 the Weather Service's observers.
_VOLUNTEERS = {"10", "2"}
_AIRPORTS = {"3", "5"}


class Gauge(Struct, frozen=True):
    id: str
    name: str
    miles: float
    #: When its network usually reads it. None for an automatic one, which reports by calendar day.
    read_at: time | None


class _Station(Struct):
    name: str = ""
    ll: tuple[float, float] | None = None
    sids: list[str] = []
    valid_daterange: list[list[str]] = []


class _Reply(Struct):
    error: str = ""


class _Stations(_Reply):
    meta: list[_Station] = []


class _Readings(_Reply):
    data: list[tuple[date, str | float]] = []


def near(service: str, place: Place, today: date) -> list[Gauge]:
    """The gauges that are not known to have stopped reporting, the nearest first."""
    corners = (
        round(degrees + offset, 2)
        for offset in (-_DEGREES, _DEGREES)
        for degrees in (place.longitude, place.latitude)
    )
    question = {
        "bbox": ",".join(map(str, corners)),
        "elems": "pcpn",
        "meta": "name,sids,ll,valid_daterange",
    }
    reply = ask(f"{service.rstrip('/')}/StnMeta", _Stations, question)
    _check(reply)
    found = []
    for each in reply.meta:
        last_days = [period[-1] for period in each.valid_daterange if period]
        has_stopped = last_days and max(last_days) < str(today - _SILENT_FOR)
        if each.ll and each.sids and not has_stopped:
            networks = {sid.rpartition(" ")[2] for sid in each.sids}
            is_by_hand = networks & _VOLUNTEERS and not networks & _AIRPORTS
            miles = place.feet_to(Place(each.ll[1], each.ll[0])) / MILE
            found.append(Gauge(each.sids[0], each.name, miles, time(7) if is_by_hand else None))
    return sorted(found, key=lambda gauge: gauge.miles)


def readings(service: str, station: str, first: date, last: date) -> list[tuple[date, str]]:
    """Inches, or T for a trace, M for missing, S for "in a later total", 1.20A for that total."""
    question = {"sid": station, "sdate": first, "edate": last, "elems": [{"name": "pcpn"}]}
    reply = ask(f"{service.rstrip('/')}/StnData", _Readings, question)
    _check(reply)
    if not reply.data:
        raise Refused(f"The weather service has no days for the gauge {station}.")
    return [(day, str(value).strip()) for day, value in reply.data]


def _check(reply: _Reply) -> None:
    if reply.error:
        raise Refused(f"The weather service answered: {reply.error[:200]}")
