"""Which DLLs a Windows program needs."""

import re
from collections.abc import Iterable
from pathlib import Path

from installer.windows import tools


def needed_by(programs: Iterable[Path], among: Iterable[Path]) -> set[Path]:
    """Those of `among` that the programs import, directly or through one another."""
    offered = {dll.name.lower(): dll for dll in among}
    needed, unread = set[Path](), list(programs)
    while unread:
        headers = tools.run(tools.OBJDUMP, "--private-headers", unread.pop())
        for name in re.findall(r"DLL Name: (\S+)", headers):
            if dll := offered.pop(name.lower(), None):
                needed.add(dll)
                unread.append(dll)
    return needed
