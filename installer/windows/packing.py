"""Packing a folder into the setup program."""

import sys
from collections import Counter
from pathlib import Path, PureWindowsPath

from installer.windows import tools
from installer.windows.project import HERE, VERSION, four_numbers

#: The list of installed files. An upgrade or the uninstaller deletes only what it names.
CONTENTS = "erosiondesk-files.txt"


def contents_of(tree: Path) -> list[str]:
    """Every path in the tree. A folder comes after its contents and ends with a backslash."""
    names = [
        str(PureWindowsPath(path.relative_to(tree))) + ("\\" if path.is_dir() else "")
        for path in sorted(tree.rglob("*"), reverse=True)
    ]
    if clashes := [name for name, count in Counter(map(str.lower, names)).items() if count > 1]:
        sys.exit(f"Names that differ only by case collide on Windows: {', '.join(clashes)}")
    return names


def pack(tree: Path, icon: Path, setup: Path, scratch: Path) -> None:
    lines = "".join(f"{name}\r\n" for name in contents_of(tree))
    (scratch / CONTENTS).write_bytes(lines.encode("utf-16-le"))
    defines = {
        "TREE": tree,
        "CONTENTS": CONTENTS,
        "CONTENTS_SOURCE": scratch / CONTENTS,
        "ICON": icon,
        "SETUP": setup,
        "VERSION": VERSION,
        "FOUR_NUMBERS": ".".join(four_numbers(VERSION)),
        "KIB": sum(file.stat().st_size for file in tree.rglob("*") if file.is_file()) // 1024,
    }
    setup.parent.mkdir(exist_ok=True)
    options = (f"-D{name}={value}" for name, value in defines.items())
    tools.run("makensis", "-V2", "-WX", *options, HERE / "setup.nsi")
