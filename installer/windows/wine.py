"""A throwaway Windows PC: a wine prefix, with a virtual screen of its own."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory

from installer.windows import tools
from installer.windows.project import HERE

TOOLS = ("micromamba", "wine", "wineserver", "Xvfb", "xdotool", tools.GCC)

_LONGEST_SECONDS = 900
_OVERRIDES = (
    "ucrtbase=n,b",  # NumPy needs more of the C runtime than wine's has.
    # A new PC lacks these. Disable wine's copies, so the test fails if Setup leaves them out.
    "msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1=n",
    "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
)
_UI_SETTINGS = (
    r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId"
    r"\Windows.UI.ViewManagement.UISettings"
)


@dataclass(frozen=True)
class Pc:
    """A simulated Windows PC, on which commands run under wine."""

    drive: Path
    environment: dict[str, str]

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return self._on_host("wine", *command)

    def start(self, *command: str | Path) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["wine", *command], env=self.environment, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL
        )

    def name_of(self, path: Path) -> str:
        """The Windows path of a file on this PC's C: drive."""
        return str(PureWindowsPath("C:/", path.relative_to(self.drive)))

    def registry(self, key: str, name: str | None = None) -> str | None:
        found = self.run("reg", "query", key, *(["/v", name] if name else ["/ve"]))
        return None if found.returncode else found.stdout.split("_SZ", 1)[1].strip()

    def set_registry(self, key: str, name: str, value: str) -> None:
        self.run("reg", "add", key, "/v", name, "/d", value, "/f").check_returncode()

    def processes(self) -> list[str]:
        in_utf_16 = self.run("wmic", "process", "get", "name").stdout
        return in_utf_16.replace("\0", "").split()

    def windows(self, title: str) -> list[str]:
        """The ids of the visible windows whose title matches the pattern."""
        return self._on_host("xdotool", "search", "--onlyvisible", "--name", title).stdout.split()

    def _on_host(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            env=self.environment,
            cwd=self.drive,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_LONGEST_SECONDS,
            check=False,
        )


@contextmanager
def new_pc() -> Iterator[Pc]:
    with TemporaryDirectory(prefix="erosiondesk-trial-") as folder, _screen() as display:
        scratch = Path(folder)
        prefix = scratch / "prefix"
        prefix.mkdir()
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": folder,  # otherwise wine links Documents and Desktop to the real ones
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(_OVERRIDES),
        }
        pc = Pc(prefix / "drive_c", environment)
        subprocess.run(["wineserver", "--persistent"], env=environment, check=True)
        try:
            pc.start("wineboot", "--init").wait(_LONGEST_SECONDS)
            pc.run("winecfg", "-v", "win10").check_returncode()
            # There is no window manager, and wine would wait 2 s for one whenever a window closes.
            pc.set_registry(r"HKCU\Software\Wine\X11 Driver", "Managed", "N")
            _supply_what_wine_lacks(pc, scratch)
            yield pc
        finally:
            for option in ("--kill", "--wait"):
                subprocess.run(["wineserver", option], env=environment, check=False)


@contextmanager
def _screen() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=PIPE, stderr=DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def _supply_what_wine_lacks(pc: Pc, scratch: Path) -> None:
    """Install the DLLs that Windows 10 has and wine lacks. The setup program ships none of them."""
    system = pc.drive / "windows/system32"
    ucrt = tools.conda_environment(scratch / "ucrt", "ucrt", platform="win-64")
    shutil.copy(ucrt / "ucrtbase.dll", system)
    for source in (HERE / "stand_ins").glob("*.c"):
        tools.run(tools.GCC, "-shared", "-o", system / f"{source.stem}.dll", source)
    pc.set_registry(_UI_SETTINGS, "DllPath", pc.name_of(system / "uisettings.dll"))
