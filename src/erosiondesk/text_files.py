"""Decoding text files whose encoding is unknown."""

from erosiondesk.problems import Refused


def decode(raw: bytes, file_name: str) -> str:
    """Decode a file that was saved as UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    # At the default threshold, the library refuses some ordinary Windows files as too messy.
    match = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise Refused(f"{file_name} is not text that can be read. Save it as UTF-8 and try again.")
    return str(match)
