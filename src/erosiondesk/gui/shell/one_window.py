"""One window per user: starting the program again raises the window that is already open.

A lock says whether there is one, since Qt's sockets are slow to load.
"""

from collections.abc import Callable
from contextlib import ExitStack, closing

from erosiondesk import local_files
from erosiondesk.locks import take_lock
from erosiondesk.office_location import OfficeLocation


class OneWindow(ExitStack):
    """This start's claim to be the user's one window, which lasts until it is closed."""

    def claim(self, location: OfficeLocation | None) -> bool:
        """False if the program is running already. That one is then sent `location` to open."""
        try:
            local_files.folder().mkdir(parents=True, exist_ok=True)
            self.enter_context(closing(take_lock(local_files.folder() / "window")))
        except BlockingIOError:
            from erosiondesk.gui.shell.second_start import hand_over

            return not hand_over(location)
        except OSError:
            pass  # Two windows are better than none.
        return True

    def listen(self, on_second_start: Callable[[OfficeLocation | None], object]) -> None:
        from erosiondesk.gui.shell.second_start import Listener

        self.enter_context(closing(Listener(on_second_start)))
