"""What the window asks of a screen, and what a screen can ask of the window."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk.office.desk import Desk
from erosiondesk.office.records import Case


class Screen(QWidget):
    retitled = Signal(str, str)
    case_wanted = Signal(int)
    #: A screen's name, and the keywords for its `show_only`.
    screen_wanted = Signal(str, object)
    #: The name of one of the window's actions.
    action_wanted = Signal(str)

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

    def show_only(self, **wanted: object) -> None:
        """Set the filters, ahead of a `refresh`."""

    def open_picked(self) -> None:
        """Open what is picked in the list, as Enter in the search box asks."""

    def leave(self) -> None:
        """Save anything that is saved as it is typed, before the screen goes."""

    def export(self) -> None:
        """Export the list in view, exactly as it is shown."""

    @property
    def can_export(self) -> bool:
        return type(self).export is not Screen.export
