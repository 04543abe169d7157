"""The first screen, when no office is open."""

from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from erosiondesk.gui import theme
from erosiondesk.gui.help.shortcut import help_on_f1
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import follow_layout
from erosiondesk.gui.widgets.labels import Banner


class Welcome(QWidget):
    """The window that offers to set up, open or restore an office, or to try the demo."""

    logo: QLabel
    message: Banner
    new_button: QPushButton
    open_button: QPushButton
    server_button: QPushButton
    restore_button: QPushButton
    demo_button: QPushButton

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "welcome", Welcome)
        follow_layout(self)
        help_on_f1(self)
        self.logo.setPixmap(theme.icon("erosiondesk").pixmap(56, 56))
