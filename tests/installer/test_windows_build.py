"""The parts of the Windows build that need neither its tools nor a network."""

import os
import re
import subprocess
import sys

import pytest

from erosiondesk import __version__
from installer.windows import dlls, licenses, packing, project, pruning, tools, user_path

FOLDER = r"C:\Users\Pat\ErosionDesk\bin"


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def files_in(root):
    return {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def objdump(monkeypatch):
    """A fake objdump, which reports each word of a file as a DLL that the file imports."""

    def run(program, option, file):
        return "".join(f"\tDLL Name: {name}\n" for name in file.read_text().split())

    monkeypatch.setattr(tools, "run", run)


@pytest.mark.parametrize(
    ("module", "packages"),
    [("installer.windows", {"nsis", "icoutils"}), ("installer.windows.trial", {"wine", "xvfb"})],
)
def test_all_the_missing_tools_are_named_at_once(module, packages):
    result = subprocess.run(
        [sys.executable, "-m", module],
        cwd=project.ROOT,
        env=os.environ | {"PATH": ""},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 1
    assert packages | {"micromamba"} <= set(result.stderr.split())


def test_setup_and_the_program_have_the_same_version():
    assert __version__ == project.VERSION
    assert project.four_numbers("1.12rc3") == ["1", "12", "0", "0"]


def test_no_qt_module_that_the_program_imports_is_pruned():
    sources = (file.read_text("utf-8") for file in (project.ROOT / "src").rglob("*.py"))
    imported = {name for text in sources for name in re.findall(r"PySide6\.(Qt\w+)", text)}
    assert {"QtWidgets"} < imported <= set(pruning.QT_MODULES)


def test_dll_imports_are_followed_transitively_ignoring_case(tmp_path, objdump):
    write_files(
        tmp_path, {"a.exe": "B.DLL kernel32.dll", "b.dll": "c.dll", "c.dll": "b.dll", "d.dll": ""}
    )
    needed = dlls.needed_by([tmp_path / "a.exe"], among=tmp_path.glob("*.dll"))
    assert {dll.name for dll in needed} == {"b.dll", "c.dll"}


def test_pruning_keeps_what_is_loaded(tmp_path, objdump, monkeypatch):
    monkeypatch.setattr(pruning, "QT_MODULES", ["QtCore"])
    monkeypatch.setattr(pruning, "_QT_PLUGINS", ["platforms/qwindows"])
    kept = {
        "PySide6/__init__.py": "",
        "PySide6/QtCore.pyd": "Qt6Core.dll",
        "PySide6/Qt6Core.dll": "",
        "PySide6/plugins/platforms/qwindows.dll": "Qt6Gui.dll",
        "PySide6/Qt6Gui.dll": "",
        "pandas/testing.py": "",
    }
    unused = ("PySide6/Qt6Qml.dll", "PySide6/qml/a/b.qml", "pandas/tests/io/tests/a.py", "a/b.pyi")
    write_files(tmp_path, kept | dict.fromkeys(unused, ""))
    pruning.prune_packages(tmp_path)
    assert files_in(tmp_path) == set(kept)


def test_a_wheels_licenses_are_copied_and_listed(tmp_path):
    metadata = "Name: silt\nVersion: 1.2\nLicense-Expression: MIT\n"
    names = ("LICENSE", "licenses/vendored/terms.txt", "RECORD")
    write_files(tmp_path / "silt-1.2.dist-info", {"METADATA": metadata, **dict.fromkeys(names, "")})
    out = tmp_path / "out"
    licenses.write(licenses.of_wheels(tmp_path), out)
    assert files_in(out) == {"README.txt", "silt/LICENSE", "silt/licenses/vendored/terms.txt"}
    assert (out / "README.txt").read_text().split()[-3:] == ["silt", "1.2", "MIT"]


def test_the_uninstall_list_puts_a_folder_after_its_contents(tmp_path):
    write_files(tmp_path, dict.fromkeys(["a/b/c.py", "a/d.py", "e.exe"], ""))
    assert packing.contents_of(tmp_path) == ["e.exe", r"a\d.py", r"a\b\c.py", "a\\b\\", "a\\"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems cannot hold both")
def test_names_that_windows_cannot_tell_apart_stop_the_build(tmp_path):
    write_files(tmp_path, {"Lib/a.py": "", "lib/b.py": ""})
    with pytest.raises(SystemExit, match="differ only by case"):
        packing.contents_of(tmp_path)


@pytest.mark.parametrize("path", ["", r"C:\a", r"%USERPROFILE%\a;;C:\b;", rf"{FOLDER}aries"])
def test_the_folder_is_added_to_path_once_and_removed_cleanly(path):
    added = user_path.including(user_path.including(path, FOLDER), FOLDER)
    assert added.split(";").count(FOLDER) == 1
    assert user_path.without(added, FOLDER) == path


def test_the_folder_is_recognized_however_it_is_written():
    assert user_path.without(f'C:\\a;"{FOLDER.upper()}\\"', FOLDER) == r"C:\a"
