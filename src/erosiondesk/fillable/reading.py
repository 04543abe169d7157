"""Reading a filled-in form. Whatever cannot be read is reported, never guessed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.fillable import questions
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES
from erosiondesk.office.inbox import filing
from erosiondesk.office.inbox.filing import Arrival
from erosiondesk.pages.opening import open_pages
from erosiondesk.spreadsheets.values import PARSERS, parse_date

NO_FIELDS = "has no fields, so it is a scan or was printed to PDF. Type in what it says."
#: A form's footer has this, which survives being printed to PDF.
_FOOTER = re.compile(r"ErosionDesk form: (application|permittee|field sheet)(?: for (.{1,40}?) ·)?")
_BLANK = re.compile(r"n/?a|[-–—?]+", re.IGNORECASE)
_NOBODY = re.compile(r"none( yet)?|tb[ad]|to be determined|unknown|not known", re.IGNORECASE)
_SAME = re.compile(
    r"(self|same|(same as )?(the )?(?P<role>applicant|owner|contractor|consultant|above))\.?",
    re.IGNORECASE,
)


class Identity(Struct, frozen=True):
    """What a form carries in its hidden field."""

    form: str
    village: str
    number: str = ""
    #: The answers that are printed on it, and so have no field.
    printed: Mapping[str, str] = {}

    @property
    def footer(self) -> str:
        case = f" for {self.number}" if self.number else ""
        return f"ErosionDesk form: {self.form.replace('_', ' ')}{case} · {self.village}"


class Unread(Struct, frozen=True):
    typed: str
    #: A sentence that names the question.
    reason: str


class FilledForm(Struct, frozen=True):
    """One of our forms, as it came back."""

    identity: Identity
    file_name: str
    source: bytes | Path
    #: The date of the message that it came in, or else today.
    received: date
    has_fields: bool = True
    #: By question. A blank one is left out.
    answers: dict[str, Any] = field(default_factory=dict)
    unread: dict[str, Unread] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        """Everything that whoever reviews it must know."""
        return [*self.warnings, *(each.reason for each in self.unread.values())]


def forms_in(desk: Desk, arrival: Arrival) -> Iterator[FilledForm]:
    """The forms in a file or attached to a message, except any that were left blank."""
    sent = filing.sent_at(desk, arrival.message) if arrival.message else None
    for name, source in arrival.pdfs():
        form = read(desk, name, source, sent.date() if sent else desk.today)
        if form and (
            form.answers.keys() - form.identity.printed or form.unread or not form.has_fields
        ):
            yield form


def without_other_applications(
    arrival: Arrival, form: FilledForm, forms: Sequence[FilledForm]
) -> Arrival:
    """What to file with one of a message's forms. Each application goes on its own case."""
    if not (message := arrival.message):
        return arrival
    others = [x.source for x in forms if x.identity.form == questions.APPLICATION]
    kept = [x for x in message.attachments if x.data == form.source or x.data not in others]
    return Arrival(arrival.path, replace(message, attachments=kept))


def why_no_form(arrival: Arrival) -> str:
    """For a file in which `forms_in` found none. It completes a sentence that names the file."""
    from erosiondesk.pages.base import Unreadable
    from erosiondesk.pages.fields import values_in

    pdfs = [source for _, source in arrival.pdfs()]
    if not pdfs:
        return "is not a PDF, or an e-mail with a PDF attached."
    found = [values_in(source) for source in pdfs]
    if any(questions.IDENTITY in each for each in found):
        return "is a form with nothing filled in. It may have been sent before it was saved."
    if any(found):
        return "is not one of this program's forms."
    if not arrival.message:
        try:
            open_pages(arrival.path, ".pdf").close()
        except Unreadable as refusal:
            return f"{refusal.reason}."
    return "has no fields. If it is a scan of a form, drop it on the window and type it in."


def without_fields(
    identity: Identity, name: str, source: bytes | Path, received: date
) -> FilledForm:
    return FilledForm(identity, name, source, received, False, warnings=[f"{name} {NO_FIELDS}"])


def read(desk: Desk, name: str, source: bytes | Path, received: date) -> FilledForm | None:
    """None if it is not one of our forms."""
    from erosiondesk.pages.fields import values_in
    from erosiondesk.pages.text import footer_text

    typed = values_in(source)
    village = desk.settings.village.name
    identity = None
    with suppress(msgspec.DecodeError):
        identity = msgspec.json.decode(typed.pop(questions.IDENTITY, ""), type=Identity)
    if not identity and (found := _FOOTER.search(footer_text(source))):
        identity = Identity(found[1].replace(" ", "_"), village, found[2] or "")
    if not identity or identity.form not in questions.TITLES:
        return None
    if not typed:
        return without_fields(identity, name, source, received)
    form = FilledForm(identity, name, source, received)
    if keys.key(identity.village) != keys.key(village):
        form.warnings.append(f"This form is from the {identity.village}, not the {village}.")
    filled = {
        key: text
        for key, raw in (typed | dict(identity.printed)).items()
        if (text := formatting.without_controls(raw).strip())
        and not (_BLANK.fullmatch(text) or key.startswith(questions.CHECKLIST))
    }
    for key, spec in questions.of_form(identity.form, desk.settings).items():
        _answer(form, key, spec, filled)
    for key, text in filled.items():
        form.unread[key] = Unread(
            text, f"“{text[:80]}” answers a question that is no longer asked: {key}."
        )
    if identity.form == questions.APPLICATION:
        _settle_people(form)
    return form


def _settle_people(form: FilledForm) -> None:
    """Keep answers such as "none" and "same as applicant" from becoming people."""
    answers = form.answers
    for key in [key for key in questions.PEOPLE if key in answers]:
        if (same := _SAME.fullmatch(answers[key])) and key in (*ROLES, "owner_address"):
            role = (same["role"] or "").lower()
            original = role if role in ROLES else "applicant"
            original = "mailing_address" if key == "owner_address" else original
            if original in answers and not _SAME.fullmatch(answers[original]):
                answers[key] = answers[original]
            else:
                text, label = answers.pop(key), questions.PEOPLE[key].label
                form.unread[key] = Unread(text, f"{label}: “{text}” does not say who or what.")
        elif _NOBODY.fullmatch(answers[key]):
            del answers[key]


def _answer(form: FilledForm, key: str, spec: FieldSpec, filled: dict[str, str]) -> None:
    """Take that question's fields out of `filled`, and put their answer in the form."""
    boxes = {value: questions.check_box_name(key, value) for value in spec.choices}
    chosen = [value for value, box in boxes.items() if filled.pop(box, None)]
    if not (text := filled.pop(key, "")) and not chosen:
        return
    row = key.rpartition("_")[2]
    label = f"{spec.label}, line {int(row) + 1}" if row.isdigit() else spec.label
    try:
        if len(chosen) > 1:
            raise ValueError(
                f"{formatting.listed(f'“{spec.choices[x]}”' for x in chosen)} are checked."
            )
        value = chosen[0] if chosen else _parsed(text, spec, form.received)
        if problem := spec.problem(key, value):
            raise ValueError(f"“{text[:40]}” cannot be used. {problem}")
        form.answers[key] = value
    except ValueError as error:
        form.unread[key] = Unread(text, f"{label}: {error}")


def _parsed(text: str, spec: FieldSpec, received: date) -> object:
    match spec.field_type:
        case FieldType.FLAG:
            return True
        case FieldType.DATE:  # "Today" was some day that we cannot know.
            has_digits = any(map(str.isdigit, text))
            return parse_date(
                text, received, typed=has_digits, ahead_of=received if spec.upcoming else None
            )
        case FieldType.LONG_TEXT:
            return text
    return PARSERS.get(spec.field_type, keys.tidy)(text)
