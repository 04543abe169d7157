"""Running the external programs that the build and its test need."""

import shutil
import subprocess
import sys
from pathlib import Path

GCC, WINDRES, OBJDUMP = (f"x86_64-w64-mingw32-{name}" for name in ("gcc", "windres", "objdump"))

_DEBIAN_PACKAGES = {
    GCC: "gcc-mingw-w64-x86-64-win32",
    WINDRES: "binutils-mingw-w64-x86-64",
    OBJDUMP: "binutils-mingw-w64-x86-64",
    "icotool": "icoutils",
    "makensis": "nsis",
    "rsvg-convert": "librsvg2-bin",
    "wine": "wine wine64",
    "wineserver": "wine wine64",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
}


def require(*programs: str) -> None:
    """Exit if any of the programs is not installed, naming every missing one."""
    missing = [program for program in programs if not shutil.which(program)]
    if not missing:
        return
    advice = [f"Not found: {', '.join(missing)}."]
    if packages := sorted({_DEBIAN_PACKAGES[each] for each in missing if each != "micromamba"}):
        advice.append(f"On Debian or Ubuntu: sudo apt install {' '.join(packages)}")
    if "micromamba" in missing:
        advice.append("micromamba is one file, from the Mamba project. Put it on the PATH.")
    sys.exit("\n".join(advice))


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Run a command and return its output. If it fails, exit with everything that it printed."""
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\n{command[0]} failed, with code {done.returncode}.")
    return done.stdout


def conda_environment(folder: Path, *packages: str, platform: str | None = None) -> Path:
    options = ["--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
    if platform:
        options.append(f"--platform={platform}")
    run("micromamba", "create", *options, "--prefix", folder, *packages)
    return folder
