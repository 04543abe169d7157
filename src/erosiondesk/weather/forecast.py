"""The rain that the National Weather Service expects."""

import re
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct

from erosiondesk.geo.place import Place
from erosiondesk.problems import Refused
from erosiondesk.weather.asking import ask

SERVICE = "https://api.weather.gov"
AHEAD = timedelta(days=2)
_MM_PER_INCH = Decimal("25.4")
_INTERVAL = re.compile(r"(.+[+-]\d\d:\d\d)/P(?:(\d{1,2})D)?(?:T(\d{1,3})H)?")


class _Links(Struct, rename="camel"):
    forecast_grid_data: str


class _Point(Struct):
    properties: _Links


class _Amount(Struct, rename="camel"):
    valid_time: str
    value: Annotated[float, Meta(ge=0, le=2000)] | None


class _Amounts(Struct):
    uom: Literal["wmoUnit:mm", "unit:mm"]
    values: list[_Amount]


class _Elements(Struct, rename="camel"):
    quantitative_precipitation: _Amounts


class _Grid(Struct):
    properties: _Elements


def expected_inches(service: str, place: Place, now: datetime) -> Decimal:
    """In the next two days, rain and melted snow together. `now` has a time zone.

    A period that is only partly within them counts for that part.
    """
    service = service.rstrip("/")
    point = f"{service}/points/{round(place.latitude, 2):g},{round(place.longitude, 2):g}"
    link = ask(point, _Point).properties.forecast_grid_data
    # Only the link's path is used, so that a reply cannot send us to another host.
    grid = ask(f"{service}/gridpoints/{link.rpartition('/gridpoints/')[2]}", _Grid)
    parts = []
    for amount in grid.properties.quantitative_precipitation.values:
        start, end = _interval(amount.valid_time)
        overlap = min(end, now + AHEAD) - max(start, now)
        if overlap > timedelta(0) and amount.value is not None:
            parts.append(amount.value * (overlap / (end - start)))
    if not parts:
        raise Refused("The weather service has no forecast of rain for the next two days.")
    return round(Decimal(sum(parts)) / _MM_PER_INCH, 2)


def _interval(text: str) -> tuple[datetime, datetime]:
    try:
        if found := _INTERVAL.fullmatch(text):
            start = datetime.fromisoformat(found[1])
            return start, start + timedelta(days=int(found[2] or 0), hours=int(found[3] or 0))
    except (ValueError, OverflowError):
        pass
    raise Refused("The weather service sent a forecast that cannot be read.")
