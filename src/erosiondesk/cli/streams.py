"""The standard streams. A program started from the Windows Start menu has none."""

import errno
import io
import sys

_ERROR_ICON = 0x10


def prepare() -> None:
    """Set redirected streams to UTF-8. Windows would pick a code page that garbles some names."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def is_closed_pipe(error: Exception) -> bool:
    """Whether the reader closed our output, as when `more` is quit. Windows reports EINVAL."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and sys.stdout is not None and not sys.stdout.isatty()
    return isinstance(error, BrokenPipeError)


def show_error(text: str) -> None:
    """Show an error on stderr, or in a Windows message box if there is no stderr."""
    if sys.stderr is not None:
        print(text, file=sys.stderr)
    elif sys.platform == "win32":
        import ctypes  # Qt is not used here, because it may be what failed.

        ctypes.windll.user32.MessageBoxW(None, text, "ErosionDesk", _ERROR_ICON)
