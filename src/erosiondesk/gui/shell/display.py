"""Advice for when Qt cannot open a window, in place of Qt's own abort."""

import builtins
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from erosiondesk.problems import Refused

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_NO_SCREEN = (
    "ErosionDesk cannot open its window, because there is no screen to show it on. Start it from "
    "a desktop, or under xvfb-run. Every command that opens no window works without one: see "
    "erosiondesk --help."
)


def require_qt(*, needs_screen: bool) -> None:
    """Refuse if Qt cannot be loaded, or if a screen is needed and there is none."""
    if not needs_screen and not _has_screen():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if not _has_screen():
        raise Refused(_NO_SCREEN)
    plain_import = builtins.__import__
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise Refused(_missing_library(error)) from error
    # PySide's replacement reads the source of every later module, for an option that we do not use.
    builtins.__import__ = plain_import


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Turn a fatal Qt error into advice and an exit. Wrap the creation of the application."""
    from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler

    def explain(kind: QtMsgType, context: object, text: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            return
        import ctypes

        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        advice = _NO_SCREEN
        try:
            for plugin in plugins.glob("platforms/libqxcb.so"):
                ctypes.CDLL(str(plugin))
        except OSError as error:
            advice = _missing_library(error)
        print(advice, file=sys.stderr, flush=True)
        os._exit(1)  # Qt aborts as soon as this returns

    previous = qInstallMessageHandler(explain)
    try:
        yield
    finally:
        qInstallMessageHandler(previous)


def _has_screen() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in variables)


def _missing_library(error: Exception) -> str:
    cause = f"ErosionDesk cannot open its window, because Qt cannot load a library: {error}."
    if sys.platform == "linux":
        return (
            f"{cause}\nOn Debian or Ubuntu, install it with:\n  sudo apt install {DEBIAN_PACKAGES}"
        )
    return f"{cause}\nInstall ErosionDesk again; on Windows, also Microsoft's Visual C++ runtime."
