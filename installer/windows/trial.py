"""Tests the setup program under wine, as a clerk would: python3 -m installer.windows.trial"""

import json
import shlex
import shutil
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from installer.windows import tools, wine
from installer.windows.packing import CONTENTS
from installer.windows.project import SETUP, VERSION

_APPS = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\ErosionDesk"
_CLASSES = r"HKCU\Software\Classes"
_ENVIRONMENT = r"HKCU\Environment"
#: A PATH that is longer than an NSIS string can hold.
_LONG_PATH = ";".join(rf"C:\Tools\Number {n}" for n in range(80))
_VILLAGE = "Village of Trial Creek"
_STILL_RUNNING = 3


class Trial:
    """An end-to-end test of the setup program. Its steps share one PC and must run in order."""

    def __init__(self, pc: wine.Pc, setup: Path) -> None:
        self.pc = pc
        self.setup = setup
        self.home = next(pc.drive.glob("users/*/AppData")).parent
        self.program = self.home / "AppData/Local/Programs/ErosionDesk"
        self.package = self.program / "runtime/Lib/site-packages/erosiondesk"
        self.settings = self.home / "AppData/Local/ErosionDesk"
        self.shortcut = self.home / (
            "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/ErosionDesk.lnk"
        )
        self.office = self.home / "Our records/Wałęsa Road.erosiondesk"
        #: Nobody should keep an office here, but nothing stops them.
        self.misplaced = self.program / "runtime/Misplaced.erosiondesk"

    def steps(self) -> list[Callable[[], None]]:
        return [
            self.installs_silently,
            self.runs_commands,
            self.loads_the_keyring_and_the_postgresql_driver,
            self.passes_its_self_test,
            self.shows_a_refusal_with_no_standard_streams,
            self.opens_from_the_start_menu,
            self.hands_an_office_to_the_open_window,
            self.gives_up_while_a_copy_stays_open,
            self.upgrades_once_the_copy_closes,
            self.uninstalls_and_leaves_the_records,
        ]

    def installs_silently(self) -> None:
        expect(self.pc.run(self.setup, "/S").returncode, 0)
        expect(self.pc.registry(_APPS, "DisplayVersion"), VERSION)
        for notice in ("Qt/LGPL-3.txt", "Source code.txt", "bundled/libgdal-core"):
            expect((self.program / "licenses" / notice).exists(), True)

    def runs_commands(self) -> None:
        on_the_path = self.pc.run("cmd", "/c", "erosiondesk --version")
        expect(on_the_path.stdout.strip(), f"ErosionDesk {VERSION}")
        self.office.parent.mkdir()
        office = self.pc.name_of(self.office)
        made = self._command("init", office, "--ordinance", "waterford", "--name", _VILLAGE)
        expect(office in made, True)
        self._command("init", "Demo.db", "--ordinance", "grantsburg", "--demo")
        expect(bool(json.loads(self._command("due", "--db", "Demo.db", "--json"))), True)
        self._command("backup", "--db", "Demo.db", "--out", "Backup.zip")
        self._command("restore", "Backup.zip", "--db", self.pc.name_of(self.misplaced))
        self._command("init", office, "--ordinance", "waterford", exits=1)
        self._command("dew", exits=2)

    def loads_the_keyring_and_the_postgresql_driver(self) -> None:
        code = (
            "import psycopg, ssl; from erosiondesk import secret_store;"
            "print(psycopg.pq.__impl__, secret_store.keep('trial', 'seven silt fences'))"
        )
        done = self.pc.run(self.program / "runtime/python.exe", "-B", "-c", code)
        expect((done.stdout + done.stderr).split(), ["binary", "True"])

    def passes_its_self_test(self) -> None:
        expect(self._command("self-test").splitlines()[-1], "The self-test passed.")

    def shows_a_refusal_with_no_standard_streams(self) -> None:
        window = self.pc.name_of(self.program / "ErosionDesk.exe")
        self.pc.start("start", window, "verify", "--db", "Missing.erosiondesk")
        wait_until("a message appears", lambda: self.pc.windows("^ErosionDesk$"))
        self._close_the_window()
        wait_until("it ends", lambda: not self._copies_running())

    def opens_from_the_start_menu(self) -> None:
        self.pc.start("start", self.pc.name_of(self.shortcut))
        wait_until("the welcome screen appears", lambda: self.pc.windows("ErosionDesk"))

    def hands_an_office_to_the_open_window(self) -> None:
        """Run the double-click command directly: wine ignores a user's file associations."""
        kind = self.pc.registry(rf"{_CLASSES}\.erosiondesk")
        command = self.pc.registry(rf"{_CLASSES}\{kind}\shell\open\command") or ""
        arguments = shlex.split(command.replace("%1", self.pc.name_of(self.office)))
        expect(self.pc.start(*arguments).wait(120), 0)
        wait_until("the office opens", lambda: self.pc.windows(_VILLAGE))
        wait_until("it is backed up", lambda: list(self.office.parent.glob("*/Backup *.zip")))
        expect(self._copies_running(), 1)

    def gives_up_while_a_copy_stays_open(self) -> None:
        before = contents_of(self.program)
        expect(self.pc.run(self.setup, "/S", "/WAIT=2").returncode, _STILL_RUNNING)
        # Without _?= an uninstaller starts a copy of itself and exits, so its exit code is lost.
        uninstaller = shutil.copy(self.program / "Uninstall.exe", self.home)
        where = f"_?={self.pc.name_of(self.program)}"
        expect(self.pc.run(uninstaller, "/S", "/WAIT=2", where).returncode, _STILL_RUNNING)
        expect(changes(before, contents_of(self.program)), [])

    def upgrades_once_the_copy_closes(self) -> None:
        fresh = contents_of(self.program)
        retired = self._make_it_look_older()
        self.pc.set_registry(_ENVIRONMENT, "Path", _LONG_PATH)
        setup = self.pc.start(self.setup, "/S", "/WAIT=300")
        time.sleep(10)
        expect((setup.poll(), retired.exists()), (None, True))
        self._close_the_window()
        expect(setup.wait(600), 0)
        expect(changes(fresh, contents_of(self.program)), [])
        expect(retired.parent.exists(), False)
        expect(self.pc.registry(_APPS, "DisplayVersion"), VERSION)
        folder = self.pc.name_of(self.program / "bin")
        expect(self.pc.registry(_ENVIRONMENT, "Path"), f"{_LONG_PATH};{folder}")
        self._command("verify", "--db", self.pc.name_of(self.office))

    def uninstalls_and_leaves_the_records(self) -> None:
        kept = contents_of(self.office.parent) | contents_of(self.settings)
        settings = sorted(path.name for path in kept if path.parent == self.settings)
        expect(settings, ["preferences.ini", "window.lock"])
        kept[self.misplaced] = self.misplaced.read_bytes()
        self.pc.run(self.program / "Uninstall.exe", "/S")
        wait_until("it is unlisted", lambda: not self.pc.registry(_APPS, "DisplayVersion"))
        left = contents_of(self.office.parent) | contents_of(self.settings)
        expect(changes(kept, left | contents_of(self.program)), [])
        expect(sorted(self.program.rglob("*")), [self.misplaced.parent, self.misplaced])
        expect(self.shortcut.exists(), False)
        expect(self.pc.registry(_ENVIRONMENT, "Path"), _LONG_PATH)

    def _command(self, *arguments: str, exits: int = 0) -> str:
        done = self.pc.run(self.program / "bin/erosiondesk.exe", *arguments)
        if done.returncode != exits:
            sys.exit(f"{done.stdout}{done.stderr}\n{arguments[0]} exited with {done.returncode}.")
        return done.stdout

    def _make_it_look_older(self) -> Path:
        """Make the install look like an older version. Return a module that only it had."""
        retired = self.package / "retired/module.py"
        retired.parent.mkdir()
        retired.touch()
        folder = str(retired.parent.relative_to(self.program)).replace("/", "\\")
        listed = self.program / CONTENTS
        more = f"{folder}\\{retired.name}\r\n{folder}\\\r\n".encode("utf-16-le")
        listed.write_bytes(more + listed.read_bytes())
        (self.package / "__main__.py").write_text("# An older text.")
        self.pc.set_registry(_APPS, "DisplayVersion", "0.0.1")
        return retired

    def _close_the_window(self) -> None:
        """Close the window. Without /f, taskkill acts like the close button."""
        self.pc.run("taskkill", "/im", "ErosionDesk.exe")

    def _copies_running(self) -> int:
        return self.pc.processes().count("ErosionDesk.exe")


def contents_of(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def changes(before: dict[Path, bytes], after: dict[Path, bytes]) -> list[Path]:
    return [path for path in before | after if before.get(path) != after.get(path)]


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"Expected {wanted!r}, but found {found!r}.")


def wait_until(what: str, has_happened: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not has_happened():
        if time.monotonic() > deadline:
            raise AssertionError(f"Timed out after {seconds} s waiting until {what}.")
        time.sleep(0.5)


def main() -> None:
    parser = ArgumentParser(prog="python3 -m installer.windows.trial", description=__doc__)
    parser.add_argument("setup", nargs="?", type=Path, default=SETUP, help="default: %(default)s")
    setup = parser.parse_args().setup.resolve()
    tools.require(*wine.TOOLS)
    if not setup.is_file():
        sys.exit(f"There is no {setup}. Build it with: python3 -m installer.windows")
    with wine.new_pc() as pc:
        for step in Trial(pc, setup).steps():
            started = time.monotonic()
            step()
            took = time.monotonic() - started
            print(f"ok  {step.__name__.replace('_', ' ')} ({took:.0f} s)", flush=True)
    print("The trial passed.")


if __name__ == "__main__":
    main()
