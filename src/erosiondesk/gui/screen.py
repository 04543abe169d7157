"""The base class of screens, which is their interface to the main window."""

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

    @property
    def way_back(self) -> Route | None:
        """The route by which Back returns here, for a screen that is not in the sidebar."""
        return None

    def refresh(self) -> None:
        """Show the current records. Called when the screen opens and after every change."""
        raise NotImplementedError

    def follow_route(self, route: Route) -> None:
        """Set the filters or the case from a route to this screen. A `refresh` follows."""

    def go(self, where: ScreenId | Route) -> None:
        self.screen_wanted.emit(where)

    def run(self, command: Command) -> None:
        self.command_wanted.emit(command)

    def open_picked(self) -> None:
        """Open the selected row. Called when Enter is pressed in the search box."""

    def leave(self) -> None:
        """Save any pending autosaved edits. Called before the screen is hidden."""

    def export(self) -> None:
        """Export the list in view, exactly as it is shown."""

    @property
    def can_export(self) -> bool:
        return type(self).export is not Screen.export
