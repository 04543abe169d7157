"""The `desktop-entry` command, which adds ErosionDesk to the applications menu on Linux."""

import re
import sys
from argparse import Namespace
from contextlib import suppress

from platformdirs import user_data_path

from erosiondesk.atomic_files import write_atomically
from erosiondesk.bundled import RESOURCES

_ENTRY = """\
[Desktop Entry]
Type=Application
Name=ErosionDesk
GenericName=Erosion control permits
Comment=Permits and deadlines under a village's erosion control ordinance
Exec={python} -m erosiondesk open %f
Icon=erosiondesk
Terminal=false
Categories=Office;
StartupWMClass=ErosionDesk
"""


def install(args: Namespace) -> None:
    entry = user_data_path() / "applications/erosiondesk.desktop"
    icon = user_data_path() / "icons/hicolor/scalable/apps/erosiondesk.svg"
    if args.remove:
        for path in (entry, icon):
            path.unlink(missing_ok=True)
        print("ErosionDesk is no longer in the applications menu.")
        return
    for path, data in (
        (icon, (RESOURCES / "icons/erosiondesk.svg").read_bytes()),
        (entry, _ENTRY.format(python=_quoted(sys.executable)).encode()),
    ):
        with suppress(OSError):  # The write below reports any problem.
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    print(f"ErosionDesk is in the applications menu, through {entry}.")


def _quoted(argument: str) -> str:
    """Quote an argument for Exec=, escaping once for the command line and again for the file."""
    for_command = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%")
    return '"' + for_command.replace("\\", "\\\\") + '"'
