"""A place on the earth. Everything on the map is kept in longitude and latitude."""

import math
import re

from msgspec import Struct

from erosiondesk.municipality import worded
from erosiondesk.problems import Problem, Refused

MILE = 5280
_TYPED = re.compile(
    r"\(?([-−]?\d{1,2}(?:\.\d+)?)°? ?N?[, ]+([-−]?\d{1,3}(?:\.\d+)?)°? ?(W?)\)?", re.IGNORECASE
)


class Place(Struct, frozen=True):
    latitude: float
    longitude: float

    @property
    def feet_per_degree(self) -> tuple[float, float]:
        """East and north. Distances from here are then right to about a foot in a mile."""
        angle = math.radians(self.latitude)
        east = 365_527.7 * math.cos(angle) - 306.8 * math.cos(3 * angle)
        return east, 364_609.3 - 1836.7 * math.cos(2 * angle)

    def feet_to(self, other: "Place") -> float:
        east, north = self.feet_per_degree
        return math.hypot(
            (other.longitude - self.longitude) * east, (other.latitude - self.latitude) * north
        )

    def moved(self, feet_east: float, feet_north: float) -> "Place":
        east, north = self.feet_per_degree
        return Place(self.latitude + feet_north / north, self.longitude + feet_east / east)


def parse_place(text: str) -> Place:
    """As people copy it from an online map. In the United States, a longitude is west."""
    if found := _TYPED.fullmatch(text.strip()):
        latitude, longitude = (float(found[n].replace("−", "-")) for n in (1, 2))
        longitude = -abs(longitude) if found[3] else longitude
        if 0 < latitude < 90 and -180 <= longitude < 0:
            return Place(latitude, longitude)
    advice = worded(
        "Type the village's latitude and longitude, as in 42.76, -88.21, with the minus sign."
    )
    raise Refused(Problem(advice, "place"))
