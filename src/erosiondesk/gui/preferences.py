"""This user's window preferences, kept between runs. They are not office records."""

from PySide6.QtCore import QSettings

from erosiondesk import local_files


def preferences() -> QSettings:
    return QSettings(str(local_files.folder() / "preferences.ini"), QSettings.Format.IniFormat)


def keep(key: str, value: str) -> None:
    """Set a preference. The file is written only if that changes it."""
    if preferences().value(key) != value:
        preferences().setValue(key, value)
