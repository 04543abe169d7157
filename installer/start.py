"""Run ErosionDesk from its source, with nothing installed but Python.

    python installer/start.py           open the demo
    python installer/start.py open      open your own office, or the welcome screen
    python installer/start.py test      run the tests; further arguments go to pytest

Any other arguments go to the erosiondesk command. The first run installs the locked dependencies
into .venv; later runs install again only if the lock has changed.
"""

import compileall
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"ErosionDesk needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("requirements.txt", "requirements-dev.txt")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("requirements.txt")
    return subprocess.call([str(PYTHON), "-m", "erosiondesk", *(arguments or ["demo"])])


def install(*lock_files: str) -> None:
    if not any(PYTHON.parent.glob("pip*")):
        step(
            [sys.executable, "-m", "venv", str(VENV)],
            "Python could not make a virtual environment. On Debian or Ubuntu, run: "
            "sudo apt install python3-venv",
        )
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    offline = "The installation failed. Check the internet connection, and run this again."
    for name in lock_files:
        lock = ROOT / "installer" / name
        stamp = VENV / f"{name}.installed"
        inputs = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
        wanted = hashlib.sha256(inputs).hexdigest()
        if stamp.exists() and stamp.read_text() == wanted:
            continue
        print(f"Installing {name} into .venv. This takes a minute or two, once.", file=sys.stderr)
        step([*pip, "--no-deps", "--requirement", str(lock)], offline)
        if name == "requirements.txt":
            step([*pip, "--no-deps", "--editable", str(ROOT)], offline)
            # pip leaves an editable install uncompiled.
            compileall.compile_dir(ROOT / "src", quiet=2)
        stamp.write_text(wanted)


def step(command: "list[str]", advice: str) -> None:
    """Run a command, and exit with `advice` if it fails."""
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(advice)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
