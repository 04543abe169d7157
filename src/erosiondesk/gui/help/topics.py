"""Help topics: the pages and headings of the manual that F1 can open."""

from enum import Enum
from typing import Protocol, runtime_checkable

from PySide6.QtWidgets import QTabWidget, QWidget


class HelpTopic(Enum):
    """A link into the manual, as `page.md` or `page.md#anchor`."""

    APPLICATIONS = "clerks-day.md#taking-an-application"
    AWAY = "reports.md#while-you-are-away"
    BACKUPS = "backups.md"
    CALENDAR = "clerks-day.md#the-calendar"
    CASE = "clerks-day.md#working-a-case"
    CASE_ACCOUNT = "money.md#a-cases-account"
    CASE_FILE = "reports.md#the-case-file"
    CHARTS = "enforcement.md#charts"
    CLERKS_DAY = "clerks-day.md"
    DEPOSITS = "treasurer.md#deposits"
    DOCUMENTS = "inspectors-desk.md#documents"
    EMAIL_IN = "email-and-forms.md#filing-a-message"
    EMAIL_OUT = "email-and-forms.md#sending-by-e-mail"
    ENFORCEMENT = "enforcement.md"
    FIRST_HOUR = "first-hour.md"
    FAULTS = "backups.md#when-the-records-have-faults"
    FILLED_FORMS = "email-and-forms.md#when-a-form-comes-back"
    IMPORTING = "importing.md"
    JOURNAL = "treasurer.md#the-journal"
    LETTERS = "letters.md"
    LETTER_WORDING = "letters.md#letterhead-signers-and-wording"
    LOTS = "subdivisions.md"
    MERGING = "people.md#merging-duplicates"
    MONEY = "money.md"
    MONTH_END = "treasurer.md#closing-a-month"
    OFFICES = "inspectors-desk.md#working-for-several-villages"
    OUTBOX = "letters.md#the-outbox"
    PARCELS = "importing.md#filling-in-missing-parcels-and-addresses"
    PEOPLE = "people.md"
    PERMIT_QUESTION = "inspectors-desk.md#do-i-need-a-permit"
    PHOTOS = "inspectors-desk.md#photos"
    PLAN_REVIEW = "plans.md#the-checklist"
    PLAN_VIEWER = "plans.md#the-plan-viewer"
    RAIN = "inspectors-desk.md#rain"
    MAP = "map.md"
    CASE_MAP = "map.md#around-a-site"
    ROUND = "map.md#the-round"
    PUBLIC_GAUGE = "inspectors-desk.md#a-public-gauge-and-the-forecast"
    REFUNDS = "treasurer.md#refunds"
    SOIL_LOSS = "plans.md#soil-loss"
    RECORDS_REQUESTS = "reports.md#records-requests"
    REPORTS = "reports.md"
    RESTORING = "backups.md#restoring"
    SETUP = "your-ordinance.md#setting-up"
    RULES = "your-ordinance.md#amending-the-rules"
    SEARCH = "clerks-day.md#finding-things"
    SERVER = "sharing.md"
    SITES = "inspectors-desk.md#sites"
    SURETIES = "money.md#sureties"
    TAX_ROLL = "enforcement.md#the-tax-roll"
    TODAY = "clerks-day.md#today"


@runtime_checkable
class HasHelp(Protocol):
    """A screen, tab or form that has its own help topic."""

    help_topic: HelpTopic


def topic_of(widget: QWidget) -> HelpTopic:
    """Return the help topic for a screen or form.

    The visible tab's topic comes first, then the widget's own, then the clerk's day.
    """
    tabs = (each.currentWidget() for each in widget.findChildren(QTabWidget) if each.isVisible())
    topics = (each.help_topic for each in (*tabs, widget) if isinstance(each, HasHelp))
    return next(topics, HelpTopic.CLERKS_DAY)
