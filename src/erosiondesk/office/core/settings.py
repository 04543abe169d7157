"""An office's stored settings. Once an office exists, its rules come from its own database."""

import os
from collections.abc import Mapping
from datetime import date, time
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace
from sqlalchemy import Connection, delete, insert, select

from erosiondesk import bundled
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.calendar.calendar import Calendar
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.events import Rain
from erosiondesk.law.money.fees import FeeSchedule
from erosiondesk.law.packs.localizing import is_ordinance_of
from erosiondesk.law.packs.shipped import ShippedRules
from erosiondesk.law.rules.figures import Figures, PastFigures
from erosiondesk.law.rules.pack import Pack, section_in
from erosiondesk.law.rules.readings import RuleAnswer, Ruling
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core.officials import Official
from erosiondesk.problems import Damaged
from erosiondesk.store import tables

CLERK = "clerk"
INSPECTOR = "inspector"
READER = "read_only"
STAFF_ROLES = {CLERK: "Clerk", INSPECTOR: "Inspector", READER: "Read-only"}
NUMBERINGS = {"by_year": "Run by year, as in EC-2027-014", "own": "We type our own numbers"}


class Village(Struct, frozen=True):
    """The village's name, and how it numbers permits."""

    name: Annotated[str, FieldSpec("Name", hint="As in “Town of Example”", required=True)]
    numbering: Annotated[
        str, FieldSpec("Permit numbers", FieldType.CHOICE, required=True, choices=NUMBERINGS)
    ] = "by_year"
    prefix: Annotated[str, FieldSpec("Numbers start with")] = "EC"


RECEIPT_NUMBERINGS = {"by_year": "By year, as in R-2027-0014", "own": "From our receipt book"}


class AccountingSettings(Struct, frozen=True, kw_only=True):
    """Receipt numbering, and the account codes for money that no fee schedule line covers."""

    numbering: Annotated[
        str,
        FieldSpec("Receipt numbers", FieldType.CHOICE, required=True, choices=RECEIPT_NUMBERINGS),
    ] = "by_year"
    cash_account: Annotated[str, FieldSpec("Account for cash on hand")] = ""
    bank_account: Annotated[str, FieldSpec("Account for the bank")] = ""
    escrow_account: Annotated[str, FieldSpec("Account for cash escrow")] = ""
    credit_account: Annotated[str, FieldSpec("Account for overpayments")] = ""
    engineer_account: Annotated[str, FieldSpec("Account for the engineer's costs")] = ""
    work_account: Annotated[str, FieldSpec("Account for work that we do")] = ""
    loss_account: Annotated[str, FieldSpec("Account for losses on checks")] = ""


DATE_FORMATS = {
    "%m/%d/%Y": "06/10/2027",
    "%m/%d/%y": "06/10/27",
    "%Y-%m-%d": "2027-06-10",
    "%Y%m%d": "20270610",
    "%m%d%Y": "06102027",
}


class LayoutColumn(Struct, frozen=True):
    """One column of a file for another program: one of the list's own, or else fixed text."""

    header: str
    source: str = ""
    text: str = ""

    def __str__(self) -> str:
        return f"{self.header}: {self.source or self.text or 'blank'}"


class Layout(Struct, frozen=True):
    """The columns and style of a file for another program."""

    columns: tuple[LayoutColumn, ...]
    dates: Annotated[
        str, FieldSpec("Dates look like", FieldType.CHOICE, required=True, choices=DATE_FORMATS)
    ] = "%m/%d/%Y"
    has_header: Annotated[bool, FieldSpec("The first row has the headers", FieldType.FLAG)] = True


class Letterhead(Struct, frozen=True):
    """The contact details and seal that are printed on letters."""

    department: Annotated[str, FieldSpec("Office", hint="Office of the Clerk")] = ""
    address: Annotated[str, FieldSpec("Address")] = ""
    phone: Annotated[str, FieldSpec("Phone")] = ""
    email: Annotated[str, FieldSpec("Email")] = ""
    preprinted: Annotated[
        bool, FieldSpec("Leave the top blank, for our own stationery", FieldType.FLAG)
    ] = False
    seal: bytes = b""  # a small PNG


EMAIL_WAYS = {
    "program": "A mail program on this PC, such as Outlook",
    "webmail": "Webmail, such as Gmail in a browser",
}


class EmailSettings(Struct, frozen=True):
    """How the office sends e-mail."""

    way: Annotated[
        str | None,
        FieldSpec("We send e-mail with", FieldType.CHOICE, "Not chosen yet", choices=EMAIL_WAYS),
    ] = None
    board: Annotated[str, FieldSpec("The board's addresses", hint="For its report")] = ""


class WeatherSettings(Struct, frozen=True, kw_only=True):
    """What is fetched from the internet. By default, nothing is."""

    place: Annotated[str, FieldSpec("Our latitude and longitude", hint="42.76, -88.21")] = ""
    station: Annotated[str, FieldSpec("Gauge", hint="Blank, to fetch no rain")] = ""
    since: Annotated[date | None, FieldSpec("Fetch its rain from", FieldType.DATE)] = None
    read_at: Annotated[
        time | None, FieldSpec("It is read at", FieldType.TIME, "Blank if at midnight")
    ] = None
    has_forecast: Annotated[bool, FieldSpec("Tell me when a storm is forecast", FieldType.FLAG)] = (
        False
    )
    #: Blank for the public services. They are for the day that one of those moves.
    gauge_service: Annotated[str, FieldSpec("Address of the gauge service")] = ""
    forecast_service: Annotated[str, FieldSpec("Address of the forecast service")] = ""


Part = Literal["reviews", "sites", "sureties", "treasury", "charts"]
#: The parts of the program that an office can hide. Their deadlines and records are not affected.
PARTS: dict[Part, str] = {
    "reviews": "Plan review checklists",
    "sites": "Site visits, rain and the map",
    "sureties": "The surety register",
    "treasury": "Deposits and month-end",
    "charts": "Charts",
}


class Settings(Struct, frozen=True, dict=True):
    """All of an office's settings. Each field is one row of the settings table."""

    village: Village
    pack: Pack
    calendar: Calendar = field(default_factory=Calendar)
    rulings: dict[str, Ruling] = field(default_factory=dict)
    figures: Figures = field(default_factory=Figures)
    fee_schedules: tuple[FeeSchedule, ...] = ()
    books: AccountingSettings = field(default_factory=AccountingSettings)
    #: The office's own layout of an export, by the export's name.
    layouts: dict[str, Layout] = field(default_factory=dict)
    #: Derived from the rain record whenever that changes, so that a replay needs no query.
    storms: tuple[Rain, ...] = ()
    past_figures: tuple[PastFigures, ...] = ()
    letterhead: Letterhead = field(default_factory=Letterhead)
    email: EmailSettings = field(default_factory=EmailSettings)
    weather: WeatherSettings = field(default_factory=WeatherSettings)
    officials: tuple[Official, ...] = ()
    #: The id of the official who signs a kind of letter, where that is not its usual signer.
    signers: dict[str, int] = field(default_factory=dict)
    #: The clerk's note to the board, by the period that it is about.
    board_notes: dict[str, str] = field(default_factory=dict)
    #: The office's own wording, by kind of letter, where it differs from the standard wording.
    wording: dict[str, str] = field(default_factory=dict)
    #: The clerk's own choice of columns, by the kind of import and the sheet's headers.
    mappings: dict[str, Mapping[str, int | tuple[int, ...]]] = field(default_factory=dict)
    #: What the clerk says that a status means, by the kind of import and the status's key.
    status_words: dict[str, dict[str, str]] = field(default_factory=dict)
    #: The office's answers about rules that are marked "to be confirmed", by table and id.
    answers: dict[str, RuleAnswer] = field(default_factory=dict)
    #: Each role, by login or account name. Anyone not listed counts as a clerk.
    staff: dict[str, str] = field(default_factory=dict)
    #: The citations that came with the pack and that nobody has confirmed, with whose they are.
    borrowed: dict[str, str] = field(default_factory=dict)
    unused: tuple[Part, ...] = ()
    #: Whether an office in a file has had an off-site folder chosen. The folder itself is kept
    #: with the backups, and is lost when the file is renamed, moved or restored.
    wants_offsite: bool = False
    is_demo: bool = False
    #: Distinguishes this office's exported calendar entries from another office's.
    office_id: str = field(default_factory=lambda: os.urandom(8).hex())
    #: The `bundled.fingerprint` of the program that wrote the derived rows.
    derivation: int = 0
    #: That program's version. An older one may not open the office.
    derived_by: str = ""
    #: The shipped rules as they were when the pack was last brought up to date with them.
    origin: ShippedRules | None = None
    #: Until a clerk has been shown what an upgrade changed: the id of the audit row before it.
    upgrade_unseen_after: int | None = None
    #: Increases with every save, so that a cached copy can be checked in one small query.
    revision: int = 0

    @property
    def is_up_to_date(self) -> bool:
        """Whether this very program wrote the office's derived rows."""
        return self.derivation == bundled.fingerprint()

    def has_unseen_upgrade(self, user: str) -> bool:
        """Whether this user is a clerk, and no clerk has been shown what an upgrade changed."""
        return self.upgrade_unseen_after is not None and self.role_of(user) == CLERK

    def uses(self, part: Part) -> bool:
        return part not in self.unused

    @cached_property
    def rules(self) -> Rules:
        return Rules(
            self.pack, self.calendar, self.rulings, self.figures, self.storms, self.past_figures
        )

    @cached_property
    def foreign_cites(self) -> dict[str, str]:
        """The borrowed citations that are another municipality's, and that are still in use."""
        in_use = {
            self.pack.title,
            *(section_in(rule.cite) for rule in self.pack.rules),
        }
        in_use.update(schedule.resolution for schedule in self.fee_schedules)
        return {
            cite: whose
            for cite, whose in self.borrowed.items()
            if cite in in_use and not is_ordinance_of(self.village.name, whose)
        }

    def role_of(self, user: str) -> str:
        roles = {name.casefold(): role for name, role in self.staff.items()}
        return self.staff.get(user) or roles.get(user.casefold(), CLERK)

    def name_of(self, user: str) -> str:
        """The name of whoever has that login, or else the login itself."""
        own = (each.name for each in self.officials if each.has_login(user))
        return next(own, user) if user else ""

    def with_figures(self, figures: Figures, since: date | None) -> "Settings":
        """A copy with new figures that take effect on `since`.

        Earlier days keep the figures that they had, and so does every day for a figure that is
        unchanged. If `since` is None, the changed figures apply to all past days too.
        """
        changed = {k: v for k, v in asdict(figures).items() if v != getattr(self.figures, k)}
        first = since or date.min
        before = [each for each in self.past_figures if each.until < first]
        if since:
            before.append(PastFigures(since, self.rules.figures_on(since - DAY)))
        later = (each for each in self.past_figures if each.until > first)
        after = [replace(each, figures=replace(each.figures, **changed)) for each in later]
        return replace(self, figures=figures, past_figures=(*before, *after))


_REVISION = select(tables.settings.c.value).where(tables.settings.c.name == "revision")


def load(db: Connection, cached: Settings | None) -> Settings:
    """Load the settings, or return `cached` if it is still the current revision."""
    if cached and db.scalar(_REVISION) == str(cached.revision):
        return cached
    rows = db.execute(select(tables.settings))
    try:
        return msgspec.convert({row.name: msgspec.json.decode(row.value) for row in rows}, Settings)
    except (msgspec.MsgspecError, TypeError) as error:
        raise Damaged("This office's settings are damaged. Restore it from a backup.") from error


def save(db: Connection, settings: Settings) -> Settings:
    """Store the settings, and return them with their new revision."""
    settings = replace(settings, revision=settings.revision + 1)
    rows = {(name, as_json(value)) for name, value in asdict(settings).items()}
    # Only what changed is written, since a server lets each role write only some settings.
    stored = set(map(tuple, db.execute(select(tables.settings))))
    outdated = [name for name, _ in stored - rows]
    db.execute(delete(tables.settings).where(tables.settings.c.name.in_(outdated)))
    db.execute(insert(tables.settings), [{"name": k, "value": v} for k, v in sorted(rows - stored)])
    return settings


def as_json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()
