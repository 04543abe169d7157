"""Loading a Qt Designer file into a widget, at run time."""

import inspect
from collections.abc import Iterable

from PySide6 import QtWidgets
from PySide6.QtCore import QCoreApplication, QObject, Qt
from PySide6.QtUiTools import QUiLoader
from PySide6.QtWidgets import QLabel, QWidget

from erosiondesk.bundled import FORMS


class _Loader(QUiLoader):
    """A loader that uses `base` as the root widget, and knows the classes in `promoted`."""

    def __init__(self, base: QWidget, promoted: Iterable[type]) -> None:
        # Empty library paths keep it from loading Designer's plug-ins, which pull in Qt Quick.
        paths = QCoreApplication.libraryPaths()
        QCoreApplication.setLibraryPaths([])
        super().__init__()
        QCoreApplication.setLibraryPaths(paths)
        self._base: QWidget | None = base
        self._promoted = {kind.__name__: kind for kind in promoted}

    def createWidget(
        self, className: str, /, parent: QWidget | None = None, name: str = ""
    ) -> QWidget:
        if self._base is not None:
            base = self._base
            self._base = None
            return base
        # If Qt made the widget, PySide would load every widget class to find out which it is.
        widget: QWidget = (self._promoted.get(className) or getattr(QtWidgets, className))(parent)
        widget.setObjectName(name)
        if isinstance(widget, QLabel):
            widget.setTextFormat(Qt.TextFormat.PlainText)  # or users' text would be read as HTML
        return widget


def load_form(base: QWidget, name: str, owner: type) -> None:
    """Build `ui/NAME.ui` in `base`, and bind each attribute that `owner` annotates by its name.

    The annotations also give the classes of the form's promoted widgets.
    """
    children = {
        attribute: kind
        for attribute, kind in inspect.get_annotations(owner).items()
        if isinstance(kind, type) and issubclass(kind, QObject)
    }
    _Loader(base, children.values()).load(FORMS / f"{name}.ui")
    for attribute, kind in children.items():
        child = base.findChild(kind, attribute)
        if child is None:
            raise LookupError(f"{name}.ui has no {kind.__name__} named {attribute}")
        setattr(base, attribute, child)
