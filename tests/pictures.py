"""Regenerates the manual's screenshots from the demo: python -m tests.pictures"""

import os
import re
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from erosiondesk.bundled import MANUAL
from erosiondesk.gui.self_test.tour import show_every_view
from erosiondesk.gui.shell.application import application
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.reports.demo import create_demo

pages = [MANUAL.parent / "README.md", *MANUAL.glob("*.md")]
wanted = {
    name for p in pages for name in re.findall(r"pictures/([\w-]+\.png)", p.read_text("utf-8"))
}
with tempfile.TemporaryDirectory() as folder:
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "EROSIONDESK_HOME": folder}
    scratch = Path(folder)
    demo = create_demo(scratch / "Demo", load_pack("waterford"), "Casey (clerk)")
    with closing(demo):
        show_every_view(application(), demo, scratch, scratch, report=len)
    for old in (MANUAL / "pictures").iterdir():
        old.unlink()
    for name in sorted(wanted):
        print(shutil.copy(scratch / name, MANUAL / "pictures"))
