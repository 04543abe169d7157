"""Where an office is kept: in a file, or on a PostgreSQL server."""

import getpass
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from erosiondesk.problems import Refused

_FORM = "postgresql://user@host/name"
_OPTIONS = ("sslmode", "sslrootcert")
_SYNCED = re.compile(r"onedrive( - .*)?|dropbox( \(.*\))?|(google|my|icloud) ?drive|nextcloud|box")
_REMOTE_SYSTEMS = ("cifs", "smb", "nfs", "fuse.sshfs", "fuse.rclone", "fuse.gvfsd", "9p")
_DRIVE_REMOTE = 4


@dataclass(frozen=True)  # not a Struct, which would show and compare its password
class Server:
    host: str
    name: str
    user: str
    port: int = 5432
    options: tuple[tuple[str, str], ...] = ()
    #: Only ever in memory. No address, message or log shows it.
    password: str | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == 5432 else f":{self.port}"
        query = f"?{urlencode(self.options)}" if self.options else ""
        user, name = quote(self.user, safe=""), quote(self.name, safe="")
        return f"postgresql://{user}@{host}{port}/{name}{query}"


OfficeLocation = Path | Server


def parse_location(address: str) -> OfficeLocation:
    if "://" not in address:
        return Path(address).expanduser()
    try:
        url = urlsplit(address)
        if url.password is not None or "password=" in url.query:
            raise Refused("Leave the password out of the address. It is asked for when needed.")
        port, options = url.port or 5432, tuple(parse_qsl(url.query))
    except ValueError:
        raise Refused(f"A server's address is of the form {_FORM}.") from None
    name = unquote(url.path.strip("/"))
    if url.scheme.partition("+")[0] not in ("postgresql", "postgres") or not (
        url.hostname and name
    ):
        raise Refused(f"A server's address is of the form {_FORM}.")
    if any(option not in _OPTIONS for option, _ in options):
        raise Refused(f"A server's address takes only the options {' and '.join(_OPTIONS)}.")
    return Server(url.hostname, name, unquote(url.username or getpass.getuser()), port, options)


def why_unsafe(place: OfficeLocation) -> str | None:
    """File locks cannot be trusted over a network, and a sync can copy a file in mid-save."""
    if isinstance(place, Server):
        return None
    path = place.resolve()
    if str(path).startswith("\\\\") or _is_remote(path):
        return "on a network drive"
    is_synced = any(_SYNCED.fullmatch(part.casefold()) for part in path.parent.parts)
    return "in a synced folder" if is_synced else None


def _is_remote(path: Path, mounts: Path = Path("/proc/mounts")) -> bool:
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetDriveTypeW(path.anchor) == _DRIVE_REMOTE)
    lines = mounts.read_text(errors="replace").splitlines() if mounts.exists() else []
    systems = {Path(at.replace("\\040", " ")): kind for _, at, kind, *_ in map(str.split, lines)}
    return next((systems[up] for up in path.parents if up in systems), "").startswith(
        _REMOTE_SYSTEMS
    )
