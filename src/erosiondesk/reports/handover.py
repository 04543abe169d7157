"""The handover folder and the recovery sheet, for use if the program or the PC is gone."""

import re
import unicodedata
from itertools import count
from pathlib import Path

from erosiondesk import __version__, formatting
from erosiondesk.atomic_files import atomic_folder, file_name
from erosiondesk.office.backups import backups, handover
from erosiondesk.office.core import blobs
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.mapping import atlas
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.maps import layer_as_geojson
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.printout import (
    Bullets,
    Heading,
    PagePart,
    PlacardHeading,
    Printout,
    Text,
    Verbatim,
    facts,
    pdf,
)
from erosiondesk.reports.output.table import Table

_CONTENTS = (
    "Backup.zip is the whole office. It is the only file needed to restore it.",
    "Documents has each case's attachments and letters, in a folder with its number.",
    "Map has any layers of the map, as GeoJSON.",
    "Tables has every table as a CSV file. A case_id is the id of a row of cases.csv, and times "
    "of entry are in UTC. Tables whose names end in _rows are calculated from the others.",
    "The table seals is the hash chain that shows whether the records were changed outside the "
    "program. To check it, restore Backup.zip and press “Check the records”.",
)


def write_handover(desk: Desk, path: Path, progress: Progress = no_progress) -> None:
    with atomic_folder(path) as folder:
        backups.make_file(desk.location, folder / "Backup.zip", progress)
        (folder / "Tables").mkdir()
        for name, headers, rows in handover.tables(desk):
            table = Table(name, [Column(header) for header in headers], [list(row) for row in rows])
            write_tables(table, folder / "Tables" / f"{name}.csv", progress)
        for name, layer in atlas.load(desk).layers.items():
            _unused_path(folder / "Map", f"{name}.geojson").write_bytes(layer_as_geojson(layer))
        files = handover.stored_files(desk)
        for done, (case, name, sha256) in enumerate(files):
            progress(done, len(files))
            with _unused_path(folder / "Documents" / file_name(case), name).open("wb") as file:
                file.writelines(blobs.chunks(desk, sha256))
        parts = [
            Heading("For our successor", 1),
            Text(
                f"These are the erosion control records as of {formatting.full_date(desk.today)}."
            ),
            Text("They include confidential notes and the names of complainants."),
            Bullets(_CONTENTS),
            *_restore_steps("Backup.zip, in this folder"),
        ]
        (folder / "Read this first.pdf").write_bytes(
            pdf(desk.settings, Printout("For our successor", parts))
        )


def recovery_sheet(desk: Desk, folder: str, passphrase: str) -> Printout:
    parts = [
        Heading("Backup recovery sheet", 1),
        PlacardHeading("Keep this in the safe, away from the drive"),
        Text("Without the passphrase, nobody can open the encrypted backups."),
        Text("The passphrase:"),
        Verbatim(passphrase),
        Text(f"Spelled out: {', '.join(map(_spelled, passphrase))}.", is_note=True),
        facts({"Backups are in": folder, "Printed": formatting.full_date(desk.today)}),
        *_restore_steps("the newest backup in that folder, and type the passphrase"),
        Heading("Without ErosionDesk"),
        Text("7-Zip opens these AES zip files. The office.sqlite inside is a SQLite database."),
    ]
    return Printout("Backup recovery sheet", parts)


def _spelled(character: str) -> str:
    """A character in words, such as "capital I", "small L" or "digit one"."""
    name = unicodedata.name(character, character).lower()
    letter = re.fullmatch(r"latin (capital|small) letter (\w)", name)
    return f"{letter[1]} {letter[2].upper()}" if letter else name


def _restore_steps(which: str) -> list[PagePart]:
    steps = (
        f"Install ErosionDesk, version {__version__} or later, and start it.",
        "Press “Restore from a backup”.",
        f"Choose {which}.",
        "Check what the backup holds, and press “Restore”.",
    )
    return [Heading("To restore the office on a new PC"), Bullets(steps)]


def _unused_path(folder: Path, name: str) -> Path:
    """A path in `folder` that is not taken, numbered like "plan (2).pdf" if necessary."""
    folder.mkdir(parents=True, exist_ok=True)
    stem, dot, extension = name.rpartition(".") if "." in name else (name, "", "")
    stem = file_name(stem)
    suffix = dot + (file_name(extension) if extension else "")
    names = (f"{stem} ({n}){suffix}" if n > 1 else f"{stem}{suffix}" for n in count(1))
    return next(path for path in map(folder.joinpath, names) if not path.exists())
