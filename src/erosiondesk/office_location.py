"""The location of an office's database: a file, or a PostgreSQL server."""

import getpass
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from erosiondesk.problems import Refused

_ADDRESS_FORMAT = "postgresql://user@host/name"
_OPTIONS = ("sslmode", "sslrootcert")
#: The folders of sync clients. SharePoint names a library "Site - Documents".
_SYNCED = re.compile(
    r"onedrive( ?- ?.*)?|.* - (shared )?documents|(.* )?dropbox( \(.*\))?"
    r"|(google|my|icloud|shared) ?drives?|cloudstorage|(next|own)cloud|box( sync)?"
)
_REMOTE_SYSTEMS = ("cifs", "smb", "nfs", "fuse.sshfs", "fuse.rclone", "fuse.gvfsd", "9p")
_DRIVE_REMOTE = 4


@dataclass(frozen=True)  # not a Struct, which would show and compare its password
class Server:
    """The address of an office's database on a PostgreSQL server."""

    host: str
    name: str
    user: str
    port: int = 5432
    options: tuple[tuple[str, str], ...] = ()
    #: Held only in memory. It never appears in an address, message or log.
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
        port = url.port or 5432
        options = tuple(parse_qsl(url.query))
    except ValueError:
        raise Refused(f"A server's address must look like {_ADDRESS_FORMAT}.") from None
    name = unquote(url.path.strip("/"))
    is_postgresql = url.scheme.partition("+")[0] in ("postgresql", "postgres")
    if not (is_postgresql and url.hostname and name):
        raise Refused(f"A server's address must look like {_ADDRESS_FORMAT}.")
    if any(option not in _OPTIONS for option, _ in options):
        raise Refused(f"A server's address takes only the options {' and '.join(_OPTIONS)}.")
    return Server(url.hostname, name, unquote(url.username or getpass.getuser()), port, options)


def why_unsafe(location: OfficeLocation) -> str | None:
    """Why this is an unsafe location for an office, such as "on a network drive", or None.

    File locks are unreliable over a network, and a sync client can copy a file in mid-save.
    """
    if isinstance(location, Server):
        return None
    path = location.resolve()
    if str(path).startswith("\\\\") or _is_remote(path):
        return "on a network drive"
    is_synced = any(_SYNCED.fullmatch(part.casefold()) for part in path.parent.parts)
    return "in a synced folder" if is_synced else None


def _is_remote(path: Path, mounts: Path = Path("/proc/mounts")) -> bool:
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetDriveTypeW(path.anchor) == _DRIVE_REMOTE)
    lines = mounts.read_text(errors="replace").splitlines() if mounts.exists() else []
    file_systems = {
        Path(mount_point.replace("\\040", " ")): kind
        for _, mount_point, kind, *_ in map(str.split, lines)
    }
    file_system = next((file_systems[each] for each in path.parents if each in file_systems), "")
    return file_system.startswith(_REMOTE_SYSTEMS)
