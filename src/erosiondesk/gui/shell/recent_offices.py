"""The offices that this user has opened."""

from collections.abc import Callable
from functools import partial

import msgspec
from PySide6.QtWidgets import QMenu

from erosiondesk.gui.preferences import keep, preferences
from erosiondesk.gui.widgets.labels import menu_text
from erosiondesk.office_location import OfficeLocation, parse_location

_KEY = "recent_offices"
_MOST = 12
#: Opens an office and, unless the id is None, one of its cases.
Opener = Callable[[OfficeLocation, int | None], object]


def recent() -> dict[str, str]:
    """Each village's name by its office's location, the latest opened first."""
    try:
        return msgspec.json.decode(str(preferences().value(_KEY, "{}")), type=dict[str, str])
    except msgspec.DecodeError:
        return {}


def remember(location: OfficeLocation, village: str) -> None:
    _save({str(location): village} | {k: v for k, v in recent().items() if k != str(location)})


def forget(address: str) -> None:
    _save({key: name for key, name in recent().items() if key != address})


def _save(offices: dict[str, str]) -> None:
    keep(_KEY, msgspec.json.encode(dict([*offices.items()][:_MOST])).decode())


def fill_menu(menu: QMenu, open_office: Opener, show_due: Callable[[], object]) -> None:
    menu.clear()
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    titles = {x: menu_text(f"{name} ({x})") for x, name in recent().items()}
    for address, title in titles.items():
        menu.addAction(title, partial(open_office, parse_location(address), None))
    menu.addSeparator()
    due = menu.addAction("What is due in all of them…", show_due)
    forgetting = menu.addMenu("Take off this list")
    for address, title in titles.items():
        forgetting.addAction(title, partial(forget, address))
    for action in (due, forgetting.menuAction()):
        action.setEnabled(bool(titles))
