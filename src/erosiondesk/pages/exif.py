"""When and where a photo was taken, as its camera recorded it."""

import re
import struct
import warnings
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, BinaryIO

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import EARLIEST, LATEST

_UNREADABLE = (OSError, ValueError, TypeError, KeyError, SyntaxError, ArithmeticError, struct.error)
_HEIC_EXIF = re.compile(rb"Exif\0\0(?:MM\0\*|II\*\0)")
_HEIC_BYTES_SEARCHED = 16_000_000


class Capture(Struct, frozen=True):
    """Each is None if the file does not say."""

    #: By the camera's own clock.
    taken_at: datetime | None = None
    latitude: float | None = None
    longitude: float | None = None

    def __str__(self) -> str:
        when = f"on {formatting.full_date(self.taken_at)}" if self.taken_at else ""
        where = f"at {self.place}" if self.place else ""
        return f"Taken {', '.join(filter(None, [when, where]))}." if when or where else ""

    @property
    def place(self) -> str:
        if self.latitude is None or self.longitude is None:
            return ""
        return (
            f"{abs(self.latitude):.5f}° {'S' if self.latitude < 0 else 'N'}, "
            f"{abs(self.longitude):.5f}° {'W' if self.longitude < 0 else 'E'}"
        )


def capture_of(file: BinaryIO) -> Capture:
    """Read a picture's EXIF data, without decoding the picture."""
    from PIL import ExifTags, Image

    taken_at, place = None, None
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(*_UNREADABLE, Image.DecompressionBombError),
    ):
        exif = _exif_of(file)
        with suppress(*_UNREADABLE):
            taken_at = _time(exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal])
        gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
        place = _place({ExifTags.GPSTAGS.get(tag, ""): value for tag, value in gps.items()})
    return Capture(taken_at, *place or (None, None))


def _exif_of(file: BinaryIO) -> Any:
    from PIL import Image

    if file.read(8)[4:] == b"ftyp":  # Pillow cannot open HEIC, which holds an ordinary EXIF block.
        start = file.read(_HEIC_BYTES_SEARCHED)
        exif = Image.Exif()
        if found := _HEIC_EXIF.search(start):
            exif.load(start[found.start() :])
        return exif
    return Image.Image.getexif(Image.open(file))  # A PNG's own method would decode it.


def _time(text: str) -> datetime | None:
    when = datetime.strptime(text.strip("\0 "), "%Y:%m:%d %H:%M:%S")
    return when if EARLIEST <= when.date() <= LATEST else None


def _place(gps: Mapping[str, Any]) -> tuple[float, float] | None:
    def degrees(name: str, signs: dict[str, int]) -> float:
        whole, minutes, seconds = map(float, gps[name])
        return round(signs[gps[f"{name}Ref"]] * (whole + minutes / 60 + seconds / 3600), 6)

    latitude = degrees("GPSLatitude", {"N": 1, "S": -1})
    longitude = degrees("GPSLongitude", {"E": 1, "W": -1})
    has_fix = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if has_fix else None
