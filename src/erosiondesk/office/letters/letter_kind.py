"""What the declaration of a kind of letter holds. The declarations themselves are in `kinds`."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cache

from msgspec import Struct

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.law.rules.pack import Pack, Rule, in_force
from erosiondesk.municipality import worded
from erosiondesk.office.cases import reviews
from erosiondesk.office.core import officials
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import common
from erosiondesk.office.letters.fields.base import MergeField, citation
from erosiondesk.toml_files import read_toml

EMAILED = "emailed"
DELIVERY_METHODS = {
    "mailed": "Mailed",
    "certified": "Sent by certified mail",
    "handed": "Hand delivered",
    "posted": "Posted at the site",
    EMAILED: "Emailed",
}
#: Stands for the inspector or the engineer, whichever reviews the case's plan.
REVIEWER = "reviewer"
OWN_STEP_WORDING = "own_step"


class PageLayout(Enum):
    """How a letter is laid out. `reports.letters` draws each one."""

    LETTER = auto()  # an address, a greeting and a signature
    DOCUMENT = auto()  # a title and the facts of the site, signed for the village
    PERMIT = auto()  # the same, with the permit's terms, and signed by the permittee too
    MEMO = auto()
    AFFIDAVIT = auto()
    FIELD_SHEET = auto()  # these two are fillable forms
    PERMITTEE_FORM = auto()
    PERMIT_PLACARD = auto()
    STOP_WORK_PLACARD = auto()

    @property
    def is_placard(self) -> bool:
        return self in (PageLayout.PERMIT_PLACARD, PageLayout.STOP_WORK_PLACARD)


class Enclosure(Enum):
    """A table that follows a letter's wording. `reports.letters` fills each from the record."""

    RECEIPT_LINES = auto()
    FEE_STATEMENT = auto()
    VILLAGE_WORK_ACCOUNT = auto()
    INSPECTION_FINDINGS = auto()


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
    #: Whether it is about the entries that undo a check's return, which no other letter is.
    is_for_undone_return: bool = False
    #: Whether it can be written on the day, beyond having such an event.
    applies: Callable[[LetterContext], bool] = lambda letter: True
    #: Events for which this gives the same value share one letter. None means no letter.
    one_per: Callable[[ev.Event], int | None] = lambda event: event.order
    #: For a letter about the case as a whole: the events after which it is offered.
    offered_after: tuple[type[ev.Event], ...] = ()
    reminder: ReminderSchedule | None = None
    #: For a letter that no event calls for: what it is sent once for, whenever it can be written.
    occasion: Callable[[LetterContext], str] | None = None
    #: Whether it stays in the Outbox, unsent. It leaves once later events have made it pointless.
    is_still_needed: Callable[[LetterContext], bool] = lambda letter: True
    #: The merge fields without which it cannot be sent, whatever its wording.
    must_state: tuple[str, ...] = ()
    #: The position of its usual signer, or `REVIEWER`.
    signed_by: str = officials.CLERK

    #: One of the functions in `recipients`.
    recipient: Callable[[LetterContext], str]
    #: Who each copy is for. A single blank name means one letter, to `recipient`.
    copies: Callable[[LetterContext], Sequence[str]] = recipients.each_addressee
    #: Its usual delivery: a key of `DELIVERY_METHODS`. Blank if it is never sent.
    served: str = "mailed"

    #: {{ authority }} cites the first of these rules that the pack has, or else its event's step.
    cites: tuple[str, ...] = ()
    #: Its merge fields, beyond those of every letter and those of its event's form.
    fields: tuple[MergeField, ...] = ()
    #: The merge fields that its heading shows, whatever its wording.
    heading: tuple[MergeField, ...] = (common.site,)
    layout: PageLayout = PageLayout.LETTER
    enclosure: Enclosure | None = None
    #: The key of its standard wording, if that is not its id.
    wording_key: str = ""
    #: What goes along with it, unless the clerk leaves it off. Each is in `fields.attachments`.
    attachments: tuple[MergeField, ...] = ()

    def merge_fields(self, pack: Pack) -> dict[str, MergeField]:
        """Every merge field that its wording can name, by name, with its own first."""
        fields = [common.event_date, common.remarks] if self.about else []
        for event_kind in self.about:
            fields += common.from_event_form(event_kind)
        authority = MergeField("authority", "The section that the letter relies on", self._cite)
        fields += [
            *self.fields,
            *self.heading,
            *self.attachments,
            authority,
            *common.IN_EVERY_LETTER,
            *map(common.own_fact, pack.fact),
        ]
        return {field.name: field for field in fields}

    def wording(self, settings: Settings) -> str:
        """The office's own wording if it has edited this letter, or else the standard wording."""
        return settings.wording.get(self.id) or self.standard_wording

    def signer(
        self, settings: Settings, case: Case | None = None, about: ev.Event | None = None
    ) -> officials.Official:
        """Whoever the office chose for this letter, or else whoever holds the usual position.

        A visit's report is signed by whoever made the visit.
        """
        if isinstance(about, ev.VillageInspection) and about.inspector:
            name = about.inspector
            staff = (each for each in settings.officials if each.name.casefold() == name.casefold())
            return next(staff, officials.Official(name=name, position=officials.OTHER))
        chosen = settings.signers.get(self.id)
        for official in settings.officials:
            if official.id == chosen and not official.has_left:
                return official
        positions = [self.signed_by]
        if self.signed_by in (REVIEWER, officials.INSPECTOR):
            is_assigned = case and self.signed_by == REVIEWER
            positions = [reviews.reviewer_of(case)] if case and is_assigned else []
            positions += [officials.INSPECTOR, officials.ENGINEER]
        return officials.holder_of(settings.officials, *positions)

    @property
    def standard_wording(self) -> str:
        return worded(_shipped_wordings()[self.wording_key or self.id].strip())

    def authority(self, letter: LetterContext) -> Rule | None:
        about = letter.about
        sought = about.step_sought if isinstance(about, ev.ReferredToAttorney) else ""
        rules = map(letter.rule, self.cites or [sought, about.kind if about else ""])
        return next(filter(None, rules), None)

    def _cite(self, letter: LetterContext) -> str:
        return citation(self.authority(letter), letter.case.rules.pack.title)


def delivery_methods(letter: LetterContext) -> dict[str, str]:
    """A notice goes only in the ways that the office serves one, or else by e-mail."""
    ways = {each.id: each.summary for each in in_force(letter.case.rules.pack.service, letter.on)}
    usual = {
        k: v for k, v in DELIVERY_METHODS.items() if k in ways or k == EMAILED or not letter.notice
    }
    return usual | ways


def delivery_in_words(delivery: str) -> str:
    """A way that the office has added is stored as its own text."""
    return DELIVERY_METHODS.get(delivery, delivery)


@cache
def _shipped_wordings() -> dict[str, str]:
    return read_toml(RESOURCES / "letters.toml")
