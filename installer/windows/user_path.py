"""Adds a folder to this user's PATH, or removes it: user_path.py add|remove FOLDER

Setup runs this with the Python that it installs, because NSIS truncates long strings and would
corrupt a long PATH.
"""

import ntpath
import sys


def without(path: str, folder: str) -> str:
    return ";".join(entry for entry in path.split(";") if _normalized(entry) != _normalized(folder))


def including(path: str, folder: str) -> str:
    if without(path, folder) != path:
        return path
    return f"{path};{folder}" if path else folder


def _normalized(entry: str) -> str:
    return ntpath.normcase(entry.strip('"')).rstrip("\\")


if sys.platform == "win32" and __name__ == "__main__":
    import winreg

    edit = {"add": including, "remove": without}[sys.argv[1]]
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            before = ""
            kind = winreg.REG_EXPAND_SZ
        winreg.SetValueEx(key, "Path", 0, kind, edit(before, sys.argv[2]))
