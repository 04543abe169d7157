"""Drives the real window as a user would, finding buttons and fields by their labels."""

import re

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QMenu,
    QPushButton,
    QTabWidget,
    QWidget,
)

from erosiondesk.gui.shell.session import Session
from erosiondesk.gui.widgets import background, gradual, side_work
from erosiondesk.gui.widgets.line_list import LineList
from erosiondesk.gui.widgets.list_table import ListTable


def display_text(text):
    """A label as displayed, without its mnemonic `&` or its shortcut."""
    return re.sub("&(.)", r"\1", text.split("\t")[0])


class Clerk:
    """A simulated user. Each action applies to the frontmost window, and waits for its result."""

    def __init__(self, qtbot, monkeypatch):
        self.bot = qtbot
        self._monkeypatch = monkeypatch
        self.session = Session()
        #: The clicks and key commands so far. Typing a value, and moving to its field, are none.
        self.presses = 0

    def open_office(self, desk, case_id=None):
        self.session.show_office(desk)
        self.window.resize(1366, 728)
        if case_id:
            self.window.open_case(case_id)
        self.wait()

    def close(self):
        for dialog in self.dialogs()[::-1]:
            dialog.done(0)
        if self.window:
            self.window.close()
            self.window.deleteLater()
        self.session.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def window(self):
        return self.session.window

    def dialogs(self):
        return (
            [d for d in self.window.findChildren(QDialog) if d.isVisible()] if self.window else []
        )

    @property
    def front(self):
        """The frontmost dialog, or else the main window."""
        return (self.dialogs() or [self.window])[-1]

    def wait(self):
        """Process events until no background job is running and no page is being drawn."""
        for _ in range(3):
            QApplication.processEvents()
            self.bot.waitUntil(self._is_idle, timeout=60_000)
        QApplication.processEvents()  # Widgets that a finished job added are shown only now.

    def _is_idle(self):
        QApplication.processEvents()  # A page that was just drawn may call for more tiles.
        is_filling = gradual.is_busy(self.window)
        return not (background.is_busy(self.window) or side_work.is_busy() or is_filling)

    def find(self, kind, matches):
        return next(
            (w for w in self.front.findChildren(kind) if w.isVisible() and matches(w)), None
        )

    def button(self, text):
        button = self.find(
            QAbstractButton, lambda b: text in (display_text(b.text()), b.accessibleName())
        )
        assert button, f"no button “{text}” among: {self.text()}"
        return button

    def press(self, text, *menu_path):
        """Click a button, or pick the item at `menu_path` from its menu."""
        button = self.button(text)
        assert button.isEnabled()
        self.presses += 1
        if menu_path:
            self.pick_from(button.menu(), *menu_path)
        else:
            # A check box can be wider than its text, where a click does nothing.
            spot = QPoint(10, button.height() // 2)
            self.bot.mouseClick(button, Qt.MouseButton.LeftButton, pos=spot)
            self.wait()

    def record_step(self, action):
        """Open a step's form from the Record menu, or else by searching for it."""
        menu = self.button("Record").menu()
        menu.aboutToShow.emit()
        if action in (display_text(each.text()) for each in menu.actions()):
            self.press("Record", action)
        else:
            self.press("Record", "Find another step…")
            self.fill({"Find a step": action})
            self.click_line("Steps", action)
            self.press("Open its form")

    def step_line(self, text):
        """The line of the ladder that has this text. Its other steps are unfolded first."""
        if self.lines("Enforcement steps")[-1].endswith("Show"):
            self.click_line("Enforcement steps", "other steps")
        return next(line for line in self.lines("Enforcement steps") if text in line)

    def climb(self, action):
        """Open a step's form from the ladder."""
        self.step_line(action)
        self.click_line("Enforcement steps", action)
        self.press(next(x for x in self.text().splitlines() if re.match(f"{action}.*…$", x)))

    def find_menu(self, text):
        """The menu of whichever visible button offers this item."""
        menus = (b.menu() for b in self.front.findChildren(QPushButton) if b.isVisible())
        return next(
            m for m in menus if m and any(display_text(a.text()) == text for a in m.actions())
        )

    def pick_from(self, menu, *path):
        for text in path:
            menu.aboutToShow.emit()
            offered = {display_text(action.text()): action for action in menu.actions()}
            assert text in offered, f"no “{text}” among: {list(offered)}"
            action = offered[text]
            self.presses += 1
            menu = QMenu.menuInAction(action)  # `action.menu()` would tie it to the action.
        action.trigger()
        self.wait()

    def choose(self, menu, *path):
        """Pick an item from the menu bar."""
        [found] = [
            m for m in self.window.menuBar().findChildren(QMenu) if display_text(m.title()) == menu
        ]
        self.presses += 1
        self.pick_from(found, *path)

    def find_field(self, name):
        return self.find(QWidget, lambda w: w.accessibleName() == name)

    def field(self, name):
        field = self.find_field(name)
        assert field, f"no field “{name}” among: {self.text()}"
        return field

    def fill(self, values):
        for name, value in values.items():
            field = self.field(name)
            field = field.focusProxy() or field
            if isinstance(field, QCheckBox):
                self.presses += field.isChecked() != value
                field.setChecked(value)
            elif isinstance(field, QComboBox):
                index = field.findText(value)
                index = field.findText(value, Qt.MatchFlag.MatchStartsWith) if index < 0 else index
                assert index >= 0, value
                self.presses += 2 * (index != field.currentIndex())
                field.setCurrentIndex(index)
                field.activated.emit(index)
            else:
                field.selectAll()
                QApplication.clipboard().setText(value)
                if value:
                    field.paste()
                else:
                    field.clear()
                if hasattr(field, "editingFinished"):
                    field.editingFinished.emit()
            self.wait()

    def submit(self, values=None):
        """Fill in and save the frontmost form, and assert that it closes."""
        form = self.front
        self.fill(values or {})
        self.presses += 1
        self.bot.mouseClick(form.save_button, Qt.MouseButton.LeftButton)
        self.wait()
        assert form not in self.dialogs(), self.text()

    def tab(self, text):
        tabs = self.find(QTabWidget, bool)
        self.presses += 1
        tabs.setCurrentIndex(
            [tabs.tabText(n).split(" (")[0] for n in range(tabs.count())].index(text)
        )
        self.wait()

    def lines(self, name):
        return [str(line) for line in self.field(name).lines]

    def click_line(self, name, text):
        view = self.field(name)
        index = view.model().index(
            next(n for n, line in enumerate(self.lines(name)) if text in line)
        )
        view.scrollTo(index)
        self.presses += 1
        self.bot.mouseClick(
            view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center()
        )
        self.wait()

    def rows(self):
        table = self.find(ListTable, bool)
        cell = table.model().index
        return [[cell(r, c).data() for c in table.shown_columns()] for r in range(table.total)]

    def text(self):
        """All the visible text in the frontmost window."""
        texts = [
            w.text() if kind is QLabel else display_text(w.text())
            for kind in (QLabel, QAbstractButton)
            for w in self.front.findChildren(kind)
            if w.isVisible()
        ]
        texts += [
            str(line)
            for w in self.front.findChildren(LineList)
            if w.isVisible()
            for line in w.lines
        ]
        return "\n".join(texts)

    def sees(self, *phrases):
        """Assert that every phrase is visible."""
        text = self.text()
        missing = [phrase for phrase in phrases if phrase not in text]
        assert not missing, f"no {missing} in: {text}"

    def save_as(self, path, *buttons):
        self.will_choose_file(path)
        self.press(*buttons)
        self.press("Done")
        return path

    def send_as_pdf(self, path):
        """Send the open letter, confirming any warning, and return the PDF."""
        self.fill({"Output": "Save it as a PDF"})
        if self.find(QCheckBox, lambda box: box.text() == "Send it anyway"):
            self.fill({"Send it anyway": True})
        self.will_choose_file(path)
        self.press("Save and send…")
        assert path.exists(), self.text()
        self.press("Done")
        return path.read_bytes()

    def drop(self, *paths):
        """Drag files onto the window."""
        self.presses += 1
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(self.window.rect().center(), Qt.DropAction.CopyAction, data, *buttons)
            QApplication.sendEvent(self.window.windowHandle(), event)
        self.wait()

    def will_choose_file(self, path, *more):
        """Make file dialogs return these paths instead of opening."""
        paths = [str(each) for each in (path, *more) if each]

        def answering(answer):
            def dialog(*args):
                self.presses += 1
                return answer, ""

            return dialog

        self._monkeypatch.setattr(QFileDialog, "getOpenFileNames", answering(paths))
        for name in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, name, answering(str(path)))

    def will_print_to(self, path):
        """Make the print dialog choose this PDF file instead of opening."""

        def choose(dialog):
            self.presses += 1
            dialog.printer().setOutputFileName(str(path))
            return 1

        self._monkeypatch.setattr(QPrintDialog, "exec", choose)
        return path
