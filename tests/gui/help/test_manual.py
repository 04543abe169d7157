"""F1, and the manual that it opens."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl

from erosiondesk.bundled import MANUAL
from erosiondesk.gui.help import manual
from erosiondesk.gui.help.manual import Manual
from erosiondesk.gui.help.topics import HelpTopic
from tests.offices import apply


def press_f1(clerk):
    """Press F1, and return the manual's window."""
    front = clerk.front
    front.activateWindow()
    clerk.bot.waitUntil(front.isActiveWindow)
    clerk.bot.keyClick(front, Qt.Key.Key_F1)
    clerk.wait()
    [viewer] = [each for each in clerk.dialogs() if isinstance(each, Manual)]
    assert viewer.parent() is front
    return viewer


def assert_shows_and_close(viewer, title, heading):
    page = viewer.page
    top, bottom = (page.cursorForPosition(QPoint(30, y)).position() for y in (0, page.height()))
    assert page.toPlainText().startswith(title)
    assert heading in page.toPlainText()[max(top - len(heading), 0) : bottom]
    assert viewer.contents.value == page.name
    viewer.close()


def test_f1_opens_the_page_for_the_screen_tab_or_form_in_view(clerk, desk):
    case_id = apply(desk)
    clerk.open_office(desk)
    clerk.press("Sureties")
    assert_shows_and_close(press_f1(clerk), "Money", "Sureties")
    clerk.window.open_case(case_id)
    assert_shows_and_close(press_f1(clerk), "A clerk's day", "Working a case")
    clerk.tab("Documents")
    assert_shows_and_close(press_f1(clerk), "The inspector's desk", "Documents")
    clerk.choose("File", "New application…")
    assert_shows_and_close(press_f1(clerk), "A clerk's day", "Taking an application")


def test_f1_works_before_there_is_an_office_and_links_are_followed(clerk):
    clerk.session.welcome()
    viewer = press_f1(clerk)
    clerk.click_line("Contents", "Backups and recovery")
    assert viewer.page.toPlainText().startswith("Backups and recovery")
    viewer.page.anchorClicked.emit(QUrl("ordinances.md#interpretations"))
    assert_shows_and_close(viewer, "The ordinances", "Interpretations")


def link_resolves(source, link):
    name, _, anchor = link.partition("#")
    target = source.parent / name if name else source
    if not (target.is_file() and anchor):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
    return anchor in map(manual.anchor_of, headings)


@pytest.mark.parametrize(
    "page", [MANUAL.parent / "README.md", *sorted(MANUAL.glob("*.md"))], ids=lambda p: p.name
)
def test_every_link_and_picture_in_the_manual_exists(page):
    links = re.findall(r"\]\(([^)\s]+)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not link_resolves(page, link)] == []
    if page.stem in manual.PAGES:  # The built-in manual can link only to itself.
        assert not [link for link in links if link.startswith("..") or ":" in link]


@pytest.mark.parametrize("topic", HelpTopic, ids=lambda topic: topic.name)
def test_every_topic_is_in_the_manual(topic):
    assert link_resolves(MANUAL / "any.md", topic.value)
