"""Per-user files that belong to no office: preferences and the error log."""

import os
import traceback
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from erosiondesk import __version__


def folder() -> Path:
    """The user's data folder. EROSIONDESK_HOME overrides it, for a portable copy or a test."""
    return Path(os.environ.get("EROSIONDESK_HOME") or user_data_path("ErosionDesk", False))


def log_error(error: BaseException) -> str:
    """Append the error to the log, and return a sentence that says where the log is."""
    path = folder() / "errors.log"
    heading = f"{datetime.now().isoformat(timespec='seconds')}  ErosionDesk {__version__}\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as log:
            log.writelines([heading, *traceback.format_exception(error), "\n"])
    except OSError as write_error:
        return f"The details could not be written to {path}: {write_error.strerror}."
    return f"The details are in {path}."
