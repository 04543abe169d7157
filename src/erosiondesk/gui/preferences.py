"""What this user's window remembers between runs. None of it is a record."""

from PySide6.QtCore import QSettings

from erosiondesk import local_files


def preferences() -> QSettings:
    return QSettings(str(local_files.folder() / "preferences.ini"), QSettings.Format.IniFormat)
