"""Loading a Qt Designer file into a widget, at run time."""

import inspect
from importlib import import_module
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QCoreApplication, QObject, Qt
from PySide6.QtUiTools import QUiLoader
from PySide6.QtWidgets import QLabel, QWidget

from erosiondesk.bundled import FORMS


class _Loader(QUiLoader):
    """A loader that uses `base` as the root widget and imports promoted widgets' modules."""

    def __init__(self, base: QWidget, modules: dict[str, str]) -> None:
        # Empty library paths keep it from loading Designer's plug-ins, which pull in Qt Quick.
        paths = QCoreApplication.libraryPaths()
        QCoreApplication.setLibraryPaths([])
        super().__init__()
        QCoreApplication.setLibraryPaths(paths)
        self._base: QWidget | None = base
        self._modules = modules

    def createWidget(
        self, className: str, /, parent: QWidget | None = None, name: str = ""
    ) -> QWidget:
        if self._base is not None:
            base = self._base
            self._base = None
            return base
        if className in self._modules:
            widget: QWidget = getattr(import_module(self._modules[className]), className)(parent)
            widget.setObjectName(name)
            return widget
        widget = super().createWidget(className, parent, name)
        if isinstance(widget, QLabel):
            widget.setTextFormat(Qt.TextFormat.PlainText)  # or users' text would be read as HTML
        return widget


def load_form(base: QWidget, name: str, owner: type) -> None:
    """Build `ui/NAME.ui` in `base`, and bind each attribute that `owner` annotates by its name."""
    source = (FORMS / f"{name}.ui").read_bytes()
    promoted = ElementTree.fromstring(source).iter("customwidget")
    modules = {each.findtext("class", ""): each.findtext("header", "") for each in promoted}
    buffer = QBuffer()
    buffer.setData(source)
    _Loader(base, modules).load(buffer)
    for attribute, kind in inspect.get_annotations(owner).items():
        if isinstance(kind, type) and issubclass(kind, QObject):
            child = base.findChild(kind, attribute)
            if child is None:
                raise LookupError(f"{name}.ui has no {kind.__name__} named {attribute}")
            setattr(base, attribute, child)
