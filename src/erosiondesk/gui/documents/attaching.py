"""Attaching files to a case, in the background."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import documents

#: Called with the ids of the documents that were added.
Attached = Callable[[list[int]], object]


def choose_and_attach(
    parent: QWidget, desk: Desk, case_id: int, then: Attached = lambda added: None
) -> None:
    attach(parent, desk, case_id, files.choose_several(parent, "Attach to the case"), then)


def attach(
    parent: QWidget,
    desk: Desk,
    case_id: int,
    paths: Sequence[Path],
    then: Attached = lambda added: None,
) -> None:
    def work(progress: Progress) -> list[int]:
        return documents.attach(desk, case_id, paths, progress=progress)

    def done(added: list[int]) -> None:
        then(added)
        if repeated := len(paths) - len(added):
            messages.tell(parent.window(), f"The case already had {repeated} of those.")

    if paths:
        in_background(parent, "Attaching…", work, done)
