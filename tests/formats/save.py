"""Saves a demo office in the current format: python -m tests.formats.save"""

import lzma
import tempfile
from pathlib import Path

from erosiondesk.law.pack_files import load_pack
from erosiondesk.office.demo import create_demo
from erosiondesk.store.schema import REVISIONS
from tests.offices import noon

with tempfile.TemporaryDirectory() as folder:
    create_demo(path := Path(folder) / "demo", load_pack("waterford"), "Pat", noon("6/10")).close()
    saved = Path(__file__).with_name(f"{REVISIONS[-1]}.erosiondesk.xz")
    saved.write_bytes(lzma.compress(path.read_bytes(), preset=9))
