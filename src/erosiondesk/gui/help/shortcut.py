"""The F1 shortcut, which opens the manual."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from erosiondesk.gui.help.topics import HelpTopic, topic_of


def help_on_f1(window: QWidget) -> None:
    QShortcut(QKeySequence("F1"), window).activated.connect(lambda: show_help(window))


def show_help(widget: QWidget, topic: HelpTopic | None = None) -> None:
    """Open the manual at that topic, or else at the page for that screen or form."""
    from erosiondesk.gui.help.manual import Manual

    Manual.open_for(widget, topic or topic_of(widget))
