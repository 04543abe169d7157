"""The viewer in a window of its own."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from erosiondesk.gui.help.shortcut import help_on_f1
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.viewer.viewer import Viewable, Viewer
from erosiondesk.gui.widgets.keyboard import follow_layout

_GEOMETRY = "viewer_geometry"


class ViewerWindow(QDialog):
    """A window that does not block the main one. It opens where it was last, on any monitor."""

    help_topic = HelpTopic.PLAN_VIEWER

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window(), Qt.WindowType.Window)
        self.setWindowTitle(title)
        help_on_f1(self)
        self._column = QVBoxLayout(self)
        geometry = preferences().value(_GEOMETRY)
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(parent.window().size() * 0.9)

    def show_with(self, viewer: Viewer) -> None:
        self._column.addWidget(viewer)
        follow_layout(self)
        viewer.setFocus()
        self.show()

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        """Enter in the search box must not press a button, as it would in a form."""
        if event.key() == Qt.Key.Key_Escape:
            self.close()

    def done(self, result: int, /) -> None:
        preferences().setValue(_GEOMETRY, self.saveGeometry())
        super().done(result)


def view(parent: QWidget, title: str, files: Sequence[Viewable], key: Hashable) -> None:
    viewer = Viewer()
    viewer.offer(files)
    viewer.show_file(key)
    window = ViewerWindow(parent, title)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.show_with(viewer)
