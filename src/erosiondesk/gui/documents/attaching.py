"""Attaching files to a case, in the background."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.printing.page_images import thumbnail
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.office.cases import documents
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk


def choose_and_attach(parent: QWidget, desk: Desk, case_id: int) -> None:
    attach(parent, desk, case_id, files.choose_several(parent, "Attach to the case"))


def attach(parent: QWidget, desk: Desk, case_id: int, paths: Sequence[Path]) -> None:
    def work(progress: Progress) -> int:
        return documents.attach(desk, case_id, paths, thumbnailer=thumbnail, progress=progress)

    def done(added: int) -> None:
        if added < len(paths):
            messages.tell(parent.window(), f"The case already had {len(paths) - added} of those.")

    if paths:
        in_background(parent, "Attaching…", work, done)
