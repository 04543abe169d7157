"""What the declaration of a kind of letter holds. The declarations themselves are in `kinds`."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cache

from msgspec import Struct

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import common
from erosiondesk.office.letters.fields.base import MergeField, citation
from erosiondesk.toml_files import read_toml


class PageLayout(Enum):
    """How a letter is laid out. `reports.letters` draws each one."""

    LETTER = auto()  # an address, a greeting and a signature
    DOCUMENT = auto()  # a title and the facts of the site, signed for the village
    FIELD_FORM = auto()  # the same, with a line for the inspector to sign
    PERMIT_PLACARD = auto()
    STOP_WORK_PLACARD = auto()


class Enclosure(Enum):
    """A table that follows a letter's wording. `reports.letters` fills each from the record."""

    RECEIPT_LINES = auto()
    FEE_STATEMENT = auto()
    VILLAGE_WORK_ACCOUNT = auto()
    INSPECTION_FINDINGS = auto()
    BLANK_INSPECTION_FORM = auto()


class ReminderSchedule(Struct, frozen=True):
    """When a letter is mailed as a reminder, instead of being offered as its event is recorded."""

    #: The deadline that it is a reminder of.
    clock_id: str
    #: How many days before that deadline it goes out. A negative number is days after.
    days_ahead: int
    #: The field that gives the deadline's date. If that date changes, the reminder goes again.
    date_field: str
    #: Whether this case needs the reminder today, beyond having that deadline.
    is_needed: Callable[[LetterContext], bool] = lambda letter: True


class LetterKind(Struct, frozen=True, kw_only=True):
    """One kind of letter: its occasion, recipient, merge fields, layout and table."""

    #: Its key in `letters.toml`. Saved wordings and sent letters hold it, so it never changes.
    id: str
    title: str

    #: The kinds of event that it can be about. With none, it is about the case as a whole.
    about: tuple[type[ev.Event], ...] = ()
    #: Whether it can be written on the day, beyond having such an event.
    applies: Callable[[LetterContext], bool] = lambda letter: True
    #: Events for which this gives the same value share one letter. None means no letter.
    one_per: Callable[[ev.Event], int | None] = lambda event: event.order
    #: For a letter about the case as a whole: the events after which it is offered.
    offered_after: tuple[type[ev.Event], ...] = ()
    reminder: ReminderSchedule | None = None

    #: One of the functions in `recipients`.
    recipient: Callable[[LetterContext], str]
    #: Who each copy is for. A single blank name means one letter, to `recipient`.
    copies: Callable[[LetterContext], Sequence[str]] = recipients.each_addressee
    #: Its usual delivery: a key of `sent.DELIVERY_METHODS`. Blank if it is never sent.
    served: str = "mailed"

    #: The id of the rule that {{ authority }} cites. Blank for its event's step of enforcement.
    cites: str = ""
    #: Its merge fields, beyond those of every letter and those of its event's form.
    fields: tuple[MergeField, ...] = ()
    #: The merge fields that its heading shows, whatever its wording.
    heading: tuple[MergeField, ...] = (common.site,)
    layout: PageLayout = PageLayout.LETTER
    enclosure: Enclosure | None = None

    @property
    def merge_fields(self) -> dict[str, MergeField]:
        """Every merge field that its wording can name, by name, with its own first."""
        fields = [common.event_date] if self.about else []
        for event_kind in self.about:
            fields += common.from_event_form(event_kind)
        authority = MergeField("authority", "The section that the letter relies on", self._cite)
        fields += [*self.fields, authority, *common.IN_EVERY_LETTER]
        return {field.name: field for field in fields}

    def wording(self, settings: Settings) -> str:
        """The office's own wording if it has edited this letter, or else the standard wording."""
        return settings.wording.get(self.id) or self.standard_wording

    @property
    def standard_wording(self) -> str:
        return _shipped_wordings()[self.id].strip()

    def _cite(self, letter: LetterContext) -> str:
        rule_id = self.cites or (letter.about.kind if letter.about else "")
        return citation(letter.rule(rule_id), letter.case.rules.pack.title)


@cache
def _shipped_wordings() -> dict[str, str]:
    return read_toml(RESOURCES / "letters.toml")
