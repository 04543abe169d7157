"""A place on the earth, as people copy it from an online map."""

import math
import re

from msgspec import Struct

from erosiondesk.problems import Problem, Refused

_MILES_PER_DEGREE = 69.1
_TYPED = re.compile(
    r"\(?([-−]?\d{1,2}(?:\.\d+)?)°? ?N?[, ]+([-−]?\d{1,3}(?:\.\d+)?)°? ?(W?)\)?", re.IGNORECASE
)


class Place(Struct, frozen=True):
    latitude: float
    longitude: float

    def miles_to(self, other: "Place") -> float:
        """Accurate enough within a county."""
        east = (other.longitude - self.longitude) * math.cos(math.radians(self.latitude))
        return math.hypot(east, other.latitude - self.latitude) * _MILES_PER_DEGREE


def parse_place(text: str) -> Place:
    """Both services cover only the United States, so a longitude must be west."""
    if found := _TYPED.fullmatch(text.strip()):
        latitude, longitude = (float(found[n].replace("−", "-")) for n in (1, 2))
        longitude = -abs(longitude) if found[3] else longitude
        if 0 < latitude < 90 and -180 <= longitude < 0:
            return Place(latitude, longitude)
    advice = "Type the village's latitude and longitude, as in 42.76, -88.21, with the minus sign."
    raise Refused(Problem(advice, "place"))
