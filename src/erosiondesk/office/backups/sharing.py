"""Moving an office to a server, and managing staff roles and logins."""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from erosiondesk import secret_store
from erosiondesk.atomic_files import set_aside
from erosiondesk.office.backups import backup_folder, backup_heads
from erosiondesk.office.core import settings
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import CLERK, INSPECTOR, READER, STAFF_ROLES
from erosiondesk.office_location import Server
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import copying, engine, privileges
from erosiondesk.store.privileges import Access
from erosiondesk.store.seals import chain

SHORTEST_PASSWORD = 10
_ACCESS = {CLERK: Access.FULL, INSPECTOR: Access.CASEWORK, READER: Access.READ}


def copy_to_server(file: Path, location: Server, progress: Progress = no_progress) -> None:
    """Copy an office file to a server and verify it, all or nothing, with the file locked."""
    with (
        engine.single_transaction(file, writes=True) as source,
        engine.single_transaction(location, writes=True) as target,
    ):
        engine.allow_pauses(target)
        copying.onto_server(source, target, location, progress)
        # The staff's PCs may hold later backups of an office that had this address.
        heads = backup_heads.on_this_pc(location).values()
        chain.restart(target, "The office was copied to a server.", heads)
        privileges.grant(target, _access(settings.load(target, None).staff))


def move_to_server(desk: Desk, location: Server, progress: Progress = no_progress) -> Path:
    """Copy the office to a server, then rename its file so that nobody keeps working in it.

    Returns the file's new path.
    """
    file = desk.location
    assert isinstance(file, Path)
    with desk.change("Move the office to a server") as change:
        change.require_clerk("move the office")
    copy_to_server(file, location, progress)
    desk.close()
    with suppress(Refused):
        # Carry the off-site backup settings over to the server.
        status = replace(backup_folder.read_status(file), last_change=0)
        backup_folder.write_status(location, status)
    with suppress(OSError):  # Another program has it open, but the move itself is done.
        return set_aside(file, "moved to the server") or file
    return file


def renew_grants(desk: Desk) -> None:
    """Grant staff their privileges again, since an upgrade may have added tables."""
    with engine.single_transaction(desk.location, writes=True) as db:
        privileges.grant(db, _access(desk.settings.staff))


def set_role(desk: Desk, name: str, role: str | None, password: str | None = None) -> None:
    """Set a person's role and, on a server, create the login if it is new.

    With a role of None, the person loses access to the office on the server.
    """
    with desk.change("Change who may use the office") as change:
        change.require_clerk("change who may use the office")
        if name.casefold() == desk.user.casefold():
            raise Refused(Problem("You cannot change your own role.", "name"))
        if isinstance(desk.location, Server):
            _check_login(
                name, password, is_new=bool(role) and not privileges.has_login(change.db, name)
            )
            privileges.require_owner(change.db, "change who may use it")
            if role and password:
                privileges.set_password(change.db, name, password)
            privileges.grant(change.db, _access(change.settings.staff | {name: role}))
        old_staff = change.settings.staff
        if not isinstance(desk.location, Server):  # Windows ignores the case of an account's name.
            name = next((each for each in old_staff if each.casefold() == name.casefold()), name)
        staff = {n: r for n, r in (old_staff | {name: role}).items() if r}
        change.settings = settings.save(change.db, replace(change.settings, staff=staff))
        before, after = (
            {name: STAFF_ROLES[roles[name]]} if name in roles else {}
            for roles in (old_staff, staff)
        )
        change.audit(None, before, after, "A password was set." if password else "")


def change_password(desk: Desk, password: str) -> None:
    """Change the current user's server password. A read-only login may do this too."""
    _check_login(desk.user, password, is_new=False)
    with engine.single_transaction(desk.location, writes=True) as db:
        privileges.set_password(db, desk.user, password)
    assert isinstance(desk.location, Server)
    secret_store.keep(str(desk.location), password)
    desk.reconnect(dataclasses.replace(desk.location, password=password))


def _check_login(name: str, password: str | None, *, is_new: bool) -> None:
    if is_new and (
        not re.fullmatch(r"[a-z][a-z0-9_.]{0,39}", name) or re.match("pg_|public$|none$", name)
    ):
        raise Refused(
            Problem("Use only lowercase letters and digits for the login, such as pat.", "name")
        )
    if (is_new or password is not None) and len(password or "") < SHORTEST_PASSWORD:
        raise Refused(Problem(f"Use at least {SHORTEST_PASSWORD} characters.", "password"))


def _access(staff: Mapping[str, str | None]) -> dict[str, Access | None]:
    return {name: _ACCESS[role] if role else None for name, role in staff.items()}
