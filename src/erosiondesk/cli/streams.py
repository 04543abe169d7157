"""The standard streams, of which a program started from Windows' Start menu has none."""

import errno
import io
import sys

_ERROR_ICON = 0x10


def prepare() -> None:
    """Files and pipes carry UTF-8. Windows would choose a code page that loses some names."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def is_closed_pipe(error: Exception) -> bool:
    """As when `more` is quit early. Windows calls that an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and sys.stdout is not None and not sys.stdout.isatty()
    return isinstance(error, BrokenPipeError)


def complain(text: str) -> None:
    if sys.stderr is not None:
        print(text, file=sys.stderr)
    elif sys.platform == "win32":
        import ctypes

        # Not with Qt, which may be the thing that failed.
        ctypes.windll.user32.MessageBoxW(None, text, "ErosionDesk", _ERROR_ICON)
