"""The places in the manual that F1 can open, and finding the one for what is in view."""

from enum import Enum
from typing import Protocol, runtime_checkable

from PySide6.QtWidgets import QTabWidget, QWidget


class HelpTopic(Enum):
    """A page of the manual, or a heading on one."""

    APPLICATIONS = "clerks-day.md#taking-an-application"
    BACKUPS = "backups.md"
    CALENDAR = "clerks-day.md#the-calendar"
    CASE = "clerks-day.md#working-a-case"
    CASE_ACCOUNT = "money.md#a-cases-account"
    CASE_FILE = "paper.md#the-case-file"
    CHARTS = "enforcement.md#charts"
    CLERKS_DAY = "clerks-day.md"
    DOCUMENTS = "inspectors-desk.md#documents"
    ENFORCEMENT = "enforcement.md"
    IMPORTING = "importing.md"
    LETTERS = "paper.md#letters"
    LETTER_WORDING = "paper.md#letterhead-and-standing-wording"
    MONEY = "money.md"
    PERMIT_QUESTION = "inspectors-desk.md#do-i-need-a-permit"
    PLAN_REVIEW = "inspectors-desk.md#plan-review"
    RAIN = "inspectors-desk.md#rain"
    REPORTS = "paper.md"
    RESTORING = "backups.md#restoring"
    RULES = "rule-packs.md"
    SEARCH = "clerks-day.md#finding-things"
    SERVER = "sharing.md"
    SITES = "inspectors-desk.md#sites"
    SURETIES = "money.md#sureties"
    TAX_ROLL = "enforcement.md#the-tax-roll"
    TODAY = "clerks-day.md#today"


@runtime_checkable
class HasHelp(Protocol):
    """A screen, tab or form that names its place in the manual."""

    help_topic: HelpTopic


def topic_of(widget: QWidget) -> HelpTopic:
    """The topic of the tab in view if it has one, or else of the screen or form itself."""
    tabs = (each.currentWidget() for each in widget.findChildren(QTabWidget) if each.isVisible())
    topics = (each.help_topic for each in (*tabs, widget) if isinstance(each, HasHelp))
    return next(topics, HelpTopic.CLERKS_DAY)
