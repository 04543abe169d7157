"""Finding the DLLs that a Windows program needs."""

import re
from collections.abc import Iterable
from pathlib import Path

from installer.windows import tools


def needed_by(programs: Iterable[Path], among: Iterable[Path]) -> set[Path]:
    """The DLLs in `among` that the programs import, directly or indirectly."""
    offered = {dll.name.lower(): dll for dll in among}
    needed = set[Path]()
    unread = list(programs)
    while unread:
        headers = tools.run(tools.OBJDUMP, "--private-headers", unread.pop())
        for name in re.findall(r"DLL Name: (\S+)", headers):
            if dll := offered.pop(name.lower(), None):
                needed.add(dll)
                unread.append(dll)
    return needed
