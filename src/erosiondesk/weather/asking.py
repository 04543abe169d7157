"""One request to a weather service, with limits on its time and its size."""

import time
from http.client import HTTPException
from typing import TypeVar
from urllib import request
from urllib.error import HTTPError

import msgspec

from erosiondesk import __version__
from erosiondesk.problems import Refused

T = TypeVar("T")
MAX_SECONDS = 15.0
MAX_BYTES = 5_000_000


class _NoRedirects(request.HTTPRedirectHandler):
    def redirect_request(self, *args: object, **options: object) -> None:
        """Only the service that the office chose is ever reached."""


def ask(url: str, reply_type: type[T], body: object = None) -> T:
    """POST `body` as JSON, or GET if there is none. Any failure raises `Refused`."""
    if not url.startswith(("https://", "http://")):
        raise Refused(f"“{url}” is not a web address.")
    try:
        return msgspec.json.decode(_reply(url, body), type=reply_type)
    except HTTPError as error:
        error.close()
        reason = f"answered with error {error.code}"
    except TimeoutError:
        reason = "took too long to answer"
    except msgspec.DecodeError:
        reason = "sent a reply that cannot be read"
    except (OSError, HTTPException, ValueError):
        reason = "could not be reached"
    raise Refused(f"The weather service at {_host(url)} {reason}. Nothing was changed.")


def _reply(url: str, body: object) -> bytes:
    headers = {"User-Agent": f"ErosionDesk/{__version__}", "Content-Type": "application/json"}
    question = request.Request(url, msgspec.json.encode(body) if body else None, headers)
    deadline = time.monotonic() + MAX_SECONDS
    data = bytearray()
    with request.build_opener(_NoRedirects).open(question, timeout=MAX_SECONDS) as reply:
        while chunk := reply.read1(65_536):
            data += chunk
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(data) > MAX_BYTES:
                raise Refused(f"The weather service at {_host(url)} sent too long a reply.")
    return bytes(data)


def _host(url: str) -> str:
    return url.partition("//")[2].partition("/")[0]
