"""Removing the parts of Python and its packages that ErosionDesk never loads."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from installer.windows import dlls

QT_MODULES = (
    # Imported by ErosionDesk
    "QtCore",
    "QtGui",
    "QtNetwork",
    "QtPrintSupport",
    "QtUiTools",
    "QtWidgets",
    # Imported by pyqtgraph
    "QtOpenGL",
    "QtOpenGLWidgets",
    "QtSvg",
    "QtTest",
)
_QT_PLUGINS = (
    "iconengines/qsvgicon",
    *(f"imageformats/q{kind}" for kind in ("gif", "ico", "jpeg", "svg", "tiff", "webp")),
    "platforms/qoffscreen",
    "platforms/qwindows",
)
_UNUSED_PYTHON = (
    "DLLs/*.ico",
    "DLLs/_test*",
    "DLLs/_ctypes_test.pyd",
    "DLLs/_tkinter.pyd",
    "DLLs/xx*",
    "Lib/distutils",
    "Lib/ensurepip",
    "Lib/idlelib",
    "Lib/lib2to3",
    "Lib/pydoc_data",
    "Lib/tkinter",
    "Lib/turtle*",
    "Lib/venv",
    "Lib/site-packages/*",
    "Lib/**/test",
    "Lib/**/__pycache__",
)
_UNUSED_PACKAGES = (
    ".lock",
    "bin",
    "Cryptodome/SelfTest",
    "pyqtgraph/examples",
    "numpy/f2py",
    "olefile/olefile2.py",  # It is for Python 2, and does not compile.
    "**/tests",
    *(f"**/*.{extension}" for extension in ("c", "h", "lib", "pxd", "pyi", "pyx")),
)


def prune_python(runtime: Path) -> None:
    for pattern in _UNUSED_PYTHON:
        _remove(runtime.glob(pattern))


def prune_packages(site: Path) -> None:
    for pattern in _UNUSED_PACKAGES:
        _remove(site.glob(pattern))
    _prune_qt(site / "PySide6")


def _prune_qt(qt: Path) -> None:
    loaded = {qt / f"{name}.pyd" for name in QT_MODULES}
    loaded |= {qt / "plugins" / f"{name}.dll" for name in _QT_PLUGINS}
    kept = loaded | dlls.needed_by(loaded, among=qt.glob("*.dll"))
    kept |= {*qt.glob("*.py"), *qt.glob("support/*.py")}
    folders = {folder for file in kept for folder in file.parents}
    _remove(set(qt.rglob("*")) - kept - folders)


def _remove(paths: Iterable[Path]) -> None:
    for path in sorted(paths, reverse=True):  # a folder's contents before the folder
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
