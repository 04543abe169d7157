"""The chain heads in an office's backups, against which a rewritten history is caught."""

from contextlib import suppress
from datetime import datetime

from erosiondesk.office.backups import backup_folder
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Refused
from erosiondesk.store import archives
from erosiondesk.store.seals.chain import Head


def on_this_pc(location: OfficeLocation, office_id: str | None = None) -> dict[datetime, Head]:
    """The head in each automatic backup, newest first. `office_id` leaves out other offices."""
    heads = {}
    for when, path in backup_folder.backups_in(backup_folder.folder_of(location)).items():
        with suppress(Refused, OSError):  # A backup that cannot be read says nothing either way.
            manifest = archives.manifest_of(path, None)
            if manifest.head and office_id in (None, manifest.office_id):
                heads[when] = manifest.head
    return heads


def are_another_offices(location: OfficeLocation, office_id: str) -> bool:
    """Whether there are automatic backups under that name, and none is of this office."""
    return bool(office_id and on_this_pc(location) and not on_this_pc(location, office_id))
