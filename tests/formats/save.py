"""Saves an office, a backup and a pack in the current format: python -m tests.formats.save"""

import lzma
import tempfile
from pathlib import Path

from erosiondesk.law.packs.loading import as_toml, load_pack
from erosiondesk.office.backups import backups
from erosiondesk.office.core import blobs
from erosiondesk.office.demo import create_demo
from erosiondesk.store.schema import REVISIONS
from tests.offices import OfficeMaker, apply, noon
from tests.paths import FORMATS

SAVED = FORMATS / REVISIONS[-1]

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "demo"
    create_demo(path, load_pack("waterford"), "Pat", noon("6/10")).close()
    SAVED.with_suffix(".erosiondesk.xz").write_bytes(lzma.compress(path.read_bytes(), preset=9))
    with OfficeMaker(Path(folder)).open("grantsburg") as desk:
        apply(desk)
        with desk.change("Attach") as change:
            change.audit(None, {}, {"File": blobs.store_bytes(change, b"A site plan")})
        backups.make_file(desk.location, SAVED.with_suffix(".zip"))
        SAVED.with_suffix(".toml").write_text(as_toml(desk.rules.pack), encoding="utf-8")
