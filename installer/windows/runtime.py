"""Assembling a Python runtime for Windows, with ErosionDesk and its locked dependencies."""

import shutil
import zipfile
from pathlib import Path

from installer.windows import dlls, pruning, tools
from installer.windows.project import HERE, ROOT

PYTHON = "3.11"
DLL = f"python{PYTHON.replace('.', '')}.dll"
SITE_PACKAGES = Path("Lib", "site-packages")

#: Windows 10 and later have the Universal C Runtime, and load no other copy of it.
_PART_OF_WINDOWS = ("api-ms-win-", "ucrtbase")


def copy_python(conda: Path, runtime: Path) -> None:
    """Copy Python from a conda environment into the layout of CPython's embeddable package."""
    for folder in ("DLLs", "Lib"):
        shutil.copytree(conda / folder, runtime / folder)
    pruning.prune_python(runtime)
    for name in ("python.exe", "pythonw.exe", "python3.dll", "vcruntime140_1.dll"):
        shutil.copy(conda / name, runtime)
    offered = [*conda.glob("Library/bin/*.dll"), *conda.glob("*.dll")]
    for dll in dlls.needed_by(
        [*runtime.glob("*.exe"), *runtime.glob("DLLs/*.pyd")],
        among=(dll for dll in offered if not dll.name.startswith(_PART_OF_WINDOWS)),
    ):
        shutil.copy(dll, runtime)
    # This file also makes Python ignore the registry, PYTHONPATH and any other Python on the PC.
    (runtime / DLL).with_suffix("._pth").write_text("DLLs\nLib\nLib/site-packages\n")
    shutil.copy(HERE / "user_path.py", runtime)


def add_packages(host: Path, runtime: Path, scratch: Path) -> None:
    """Install ErosionDesk and its locked dependencies into the runtime.

    `host` is a Linux environment with uv and the same version of Python.
    """
    uv = host / "bin/uv"
    python = f"--python={host / 'bin/python'}"
    locked = scratch / "locked.txt"
    site = runtime / SITE_PACKAGES
    export = ["--frozen", "--no-dev", "--no-emit-project", f"--output-file={locked}"]
    tools.run(uv, "export", python, *export, cwd=ROOT)
    # pyvips is plain Python, but is published without a wheel.
    wheels = ["--only-binary=:all:", "--no-binary=pyvips"]
    exactly = ["--no-deps", "--require-hashes", *wheels, f"--requirement={locked}"]
    for_windows = ["--python-platform=x86_64-pc-windows-msvc", "--link-mode=copy"]
    tools.run(uv, "pip", "install", python, *exactly, *for_windows, f"--target={site}")
    tools.run(uv, "build", python, "--wheel", f"--out-dir={scratch}", cwd=ROOT)
    with zipfile.ZipFile(next(scratch.glob("erosiondesk-*.whl"))) as wheel:
        wheel.extractall(site)
    pruning.prune_packages(site)


def precompile(host: Path, runtime: Path) -> None:
    """Compile the library to bytecode that is never checked against its source.

    The sources never change, and their timestamps depend on the PC's time zone.
    """
    options = ["-q", "-f", "-j0", "--invalidation-mode=unchecked-hash", "-s", str(runtime)]
    tools.run(host / "bin/python", "-m", "compileall", *options, runtime / "Lib")
