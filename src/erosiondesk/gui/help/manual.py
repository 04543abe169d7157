"""The window that shows the bundled manual when the user presses F1."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QHBoxLayout, QTextBrowser, QWidget

from erosiondesk.bundled import MANUAL
from erosiondesk.gui import theme
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets.line_list import Line, LineList

#: The pages in the table of contents, in order. Pages for developers are left out.
PAGES = (
    "first-hour",
    "fixing",
    "your-ordinance",
    "clerks-day",
    "people",
    "subdivisions",
    "inspectors-desk",
    "map",
    "plans",
    "money",
    "treasurer",
    "enforcement",
    "letters",
    "email-and-forms",
    "reports",
    "ordinances",
    "clauses",
    "importing",
    "backups",
    "sharing",
    "rule-packs",
    "installing",
    "command-line",
    "glossary",
)
_CONTENTS_WIDTH, _MARGIN = 230, 18


def anchor_of(heading: str) -> str:
    """Return a heading's link anchor: "A case's account" becomes `a-cases-account`."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(QDialog):
    """A table of contents beside the current page of the manual."""

    @classmethod
    def open_for(cls, about: QWidget, topic: HelpTopic) -> None:
        """Show the manual at that topic.

        The manual is a child of that widget's window, so a modal form does not block it.
        """
        window = about.window()
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        manual = window.findChild(cls, options=direct) or cls(window)
        manual.show()
        manual.activateWindow()
        manual.turn_to(QUrl(topic.value))

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("ErosionDesk manual")
        self.contents, self.page = LineList(), _Page()
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(_CONTENTS_WIDTH)
        self.contents.show_lines([Line(_title_of(name), value=f"{name}.md") for name in PAGES])
        self.contents.picked.connect(self._follow_contents)
        self.page.anchorClicked.connect(self.turn_to)
        row = QHBoxLayout(self)
        row.addWidget(self.contents)
        row.addWidget(self.page, 1)
        room = (window.parentWidget() or window).size()
        self.resize(min(max(room.width() - 40, 860), 1060), min(max(room.height() - 40, 430), 760))

    def turn_to(self, link: QUrl) -> None:
        """Follow a link. A link with only an anchor stays on the current page."""
        name = link.fileName() or self.page.name
        self.page.read(name, link.fragment())
        for row, line in enumerate(self.contents.lines):
            if line.value == name:
                self.contents.pick(row)
        self.page.setFocus()

    def _follow_contents(self, name: str | None) -> None:
        if name and name != self.page.name:
            self.page.read(name, "")


class _Page(QTextBrowser):
    """Displays one Markdown page of the manual."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page")
        self.name = ""

    def read(self, name: str, anchor: str) -> None:
        """Load a page and scroll to the heading with that anchor, or to the top."""
        self.name, document = name, self.document()
        self.clear()
        document.setDefaultFont(theme.font(14))
        self.setMarkdown((MANUAL / name).read_text(encoding="utf-8"))
        document.setDocumentMargin(_MARGIN)
        self._style()
        heading = (b for b in self._blocks() if b.blockFormat().headingLevel())
        wanted = next((block for block in heading if anchor_of(block.text()) == anchor), None)
        top = document.documentLayout().blockBoundingRect(wanted).top() if wanted else 0
        document.documentLayout().documentSize()  # Finishes the layout, so that it can scroll.
        self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, link: QUrl | str, /) -> object:
        """Load a picture, scaled down to fit the width of the page."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture, ratio = QImage(str(MANUAL / QUrl(link).path())), self.devicePixelRatioF()
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 3 * _MARGIN
        width = round(min(picture.width(), room) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def _style(self) -> None:
        for block in self._blocks():
            cursor, looks = QTextCursor(block), block.blockFormat()
            if not (cursor.currentTable() or looks.nonBreakableLines()):
                gap = 3 if block.textList() else 10
                looks.setTopMargin(_MARGIN if looks.headingLevel() > 1 else gap)
                looks.setBottomMargin(gap)
                cursor.setBlockFormat(looks)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                grid = table.format()
                grid.setBorderCollapse(True)
                grid.setBorder(1)
                grid.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                grid.setBorderBrush(QColor(theme.colors().edge))
                grid.setCellPadding(6)
                grid.setTopMargin(8)
                grid.setBottomMargin(4)
                table.setFormat(grid)


def _title_of(page: str) -> str:
    with (MANUAL / f"{page}.md").open(encoding="utf-8") as file:
        return file.readline().removeprefix("#").strip()
