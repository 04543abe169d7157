"""Reading when and where a photo was taken."""

from datetime import datetime
from io import BytesIO
from random import Random

import pytest

from erosiondesk.pages.exif import Capture, capture_of
from tests.drawings import exif, picture

GPS = ("N", (42, 45, 36), "W", (88, 12, 54))
TAGS = exif("2027:06:07 14:05:09", GPS)


@pytest.mark.parametrize(
    "data",
    [
        *(picture(kind, exif=TAGS.tobytes()) for kind in ("JPEG", "PNG", "WEBP")),
        b"\0\0\0\x18ftypheic" + b"\0" * 500 + TAGS.tobytes() + b"\1" * 500,
    ],
    ids=["jpeg", "png", "webp", "heic"],
)
def test_the_time_and_place_are_read(data):
    capture = capture_of(BytesIO(data))
    assert capture == Capture(datetime(2027, 6, 7, 14, 5, 9), 42.76, -88.215)
    assert capture.place == "42.76000° N, 88.21500° W"


@pytest.mark.parametrize("taken", [None, "0000:00:00 00:00:00", "    :  :     :  :  "])
@pytest.mark.parametrize("gps", [None, ("N", (0, 0, 0), "E", (0, 0, 0)), ("N", (142, 0, 0))])
def test_what_the_camera_did_not_know_is_not_made_up(taken, gps):
    assert capture_of(BytesIO(picture(exif=exif(taken, gps)))) == Capture()


def test_a_bad_time_does_not_hide_the_place():
    assert capture_of(BytesIO(picture(exif=exif("soon", GPS)))) == Capture(None, 42.76, -88.215)


def test_damaged_exif_data_never_raises():
    random = Random(1)
    whole = picture(size=(8, 8), exif=TAGS)
    for _ in range(1000):
        data = bytearray(whole)
        for _ in range(4):
            data[random.randrange(20, 240)] = random.randrange(256)
        assert isinstance(str(capture_of(BytesIO(data))), str)
