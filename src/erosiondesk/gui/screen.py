"""What the window asks of a screen, and what a screen can ask of the window."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk.gui.routes import Command, Route, ScreenId
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case


class Screen(QWidget):
    """One page of the main window."""

    #: The window's title and subtitle.
    retitled = Signal(str, str)
    case_wanted = Signal(int)
    #: A `ScreenId` or a `Route`. Emit it through `go`, which mypy can check.
    screen_wanted = Signal(object)
    #: A `Command`. Emit it through `run`.
    command_wanted = Signal(object)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    @property
    def case(self) -> Case | None:
        """The case that the screen is about, if it is about one."""
        return None

    def refresh(self) -> None:
        """Show the records as they now are. Called on arrival and after every change."""
        raise NotImplementedError

    def follow_route(self, route: Route) -> None:
        """Set the filters or the case from a route to this screen. A `refresh` follows."""

    def go(self, where: ScreenId | Route) -> None:
        self.screen_wanted.emit(where)

    def run(self, command: Command) -> None:
        self.command_wanted.emit(command)

    def open_picked(self) -> None:
        """Open what is picked in the list, as Enter in the search box asks."""

    def leave(self) -> None:
        """Save anything that is saved as it is typed, before the screen goes."""

    def export(self) -> None:
        """Export the list in view, exactly as it is shown."""

    @property
    def can_export(self) -> bool:
        return type(self).export is not Screen.export
