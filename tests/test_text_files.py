"""Decoding text files in the encodings that Windows programs save."""

import pytest

from erosiondesk import text_files
from erosiondesk.problems import Refused

TEXTS = [
    "Owner,Legal\r\nO’Brien,NE¼ SW¼\r\n",
    "Owner\nMüller & Söhne\n",
    "“Lot 1” – 45° slope, § 250-9\n",
    "é",
    "",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS)
def test_text_is_read_as_it_was_typed_however_windows_saved_it(text, encoding):
    assert text_files.decode(text.encode(encoding), "log.csv") == text


def test_bytes_that_fit_no_encoding_are_refused_with_the_file_name():
    with pytest.raises(Refused, match=r"log\.csv is not text"):
        text_files.decode(b"\x81\x8d\x90\xff", "log.csv")
