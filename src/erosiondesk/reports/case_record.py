"""Exporting a whole case to a folder or zip, for the attorney or a public records request."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file, atomic_folder, file_name
from erosiondesk.fields import EARLIEST, FieldType, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.law.explain.explanation import explain
from erosiondesk.office.cases import documents
from erosiondesk.office.core import blobs, keys
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.core.records import ALL_ROLES, ROLES, Case, Entry
from erosiondesk.office.letters import sent
from erosiondesk.office.money import statement
from erosiondesk.reports.enforcement import forfeiture_sheets, work_account
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.printout import Bullets, Heading, PagePart, Text
from erosiondesk.reports.output.table import Table
from erosiondesk.reports.timeline import timeline

WITHHELD = "[withheld]"
#: A file's path within the export, and its bytes.
File = tuple[str, Iterable[bytes]]


class Choices(Struct, frozen=True):
    """What to include in the export."""

    complainants: bool = True
    confidential_notes: bool = True
    #: The ids of attachments to leave out.
    without: Collection[int] = ()


def write(
    desk: Desk, case: Case, choices: Choices, path: Path, progress: Progress = no_progress
) -> None:
    """Export the case as a zip if the path ends in .zip, or else as a new folder."""
    files = files_of(desk, case, choices)
    if path.suffix.lower() == ".zip":
        with atomic_file(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            for done, (name, chunks) in enumerate(files):
                progress(done, len(files))
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(chunks)
        return
    with atomic_folder(path) as folder:
        for done, (name, chunks) in enumerate(files):
            progress(done, len(files))
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("wb") as file:
                file.writelines(chunks)


def files_of(desk: Desk, case: Case, choices: Choices) -> list[File]:
    redact = _redactor(case) if not choices.complainants else str
    withheld = list(_withheld_from_timeline(case, choices))
    files: list[File] = []
    index = []
    for number, letter in enumerate(sent.of_case(desk, case.id), 1):
        if any(redact(text) != text for text in (letter.text, letter.addressee)):
            withheld.append(f"A letter that names a complainant: {letter}.")
            continue
        name = f"Letters/{number:02} {file_name(f'{letter.sent_on} {letter.title}')}.pdf"
        files.append((name, blobs.chunks(desk, letter.sha256)))
        sent_to = f"{letter}, to {letter.addressee or 'the site'}."
        index.append((name, " ".join([sent_to, *sent.differences(desk, case, letter)])))
    for number, each in enumerate(documents.of_case(desk, case.id), 1):
        added = formatting.short_date(desk.local(each.added_at))
        if each.id in choices.without or any(
            redact(text) != text for text in (each.name, each.caption)
        ):
            withheld.append(f"An attachment that was added on {added}.")
            continue
        name = f"Attachments/{number:02} {documents.safe_name(each)}"
        files.append((name, blobs.chunks(desk, each.sha256)))
        index.append((name, formatting.dotted(each.caption, f"Added {added}")))
    parts = [
        *_case_sections(desk, _redacted(case, choices)),
        Heading("Letters and attachments"),
        *printout.table_parts(Table("Files", (Column("File"), Column("What it is")), index)),
        Heading("Withheld"),
        Bullets(withheld) if withheld else Text("Nothing is withheld."),
    ]
    title = f"Case file: {case.plain_title}"
    whole = printout.Printout(
        title, [Heading(title, 1), *parts], f"As of {formatting.short_date(desk.today)}"
    )
    return [
        ("Case file.pdf", [printout.pdf(desk.settings, printout.map_text(whole, redact))]),
        *files,
    ]


def _case_sections(desk: Desk, case: Case) -> Iterator[PagePart]:
    """The main sections of the PDF: facts, timeline, deadlines, ledger and enforcement sheets."""
    today = desk.today
    result = case.assessment.result
    details = replace(case.details, site=case.site)
    about = {name: text for name, text in details.in_words().items() if name not in ROLES.values()}
    people = {ALL_ROLES[role]: party.name for role, party in case.parties.items()}
    yield printout.facts({"Status": result.summary_on(today).status.label, **about, **people})
    yield printout.Contents()
    when = Column("Date", FieldType.DATE, 13)
    yield Heading("Timeline")
    lines = [
        (t.event.on if t.event.on > EARLIEST else None, t.title, t.detail)
        for t in timeline(case, today)
    ]
    yield from printout.table_parts(
        Table("Timeline", (when, Column("What", width=24), Column("Details", width=56)), lines)
    )
    yield Heading("Deadlines and how they were calculated")
    dated = [d for d in result.deadlines if d.clock.is_dated and d.opens <= today]
    rows = [(d.due, d.title, str(explain(d, today))) for d in dated]
    yield from printout.table_parts(
        Table("Deadlines", (when, Column("What", width=20), Column("Calculation", width=60)), rows)
    )
    yield Heading("Ledger")
    entries = [
        (
            line.entry.on,
            line.title,
            formatting.dotted(line.reference, line.entry.value_of("calculation") or "", line.notes),
            line.amount or None,
            line.balance if line.change else None,
        )
        for line in statement.lines(desk, case)
    ]
    columns = (
        when,
        Column("Entry", width=26),
        Column("Details", width=40),
        *(Column(name, FieldType.MONEY) for name in ("Amount", "Fees owed")),
    )
    yield from printout.table_parts(Table("Ledger", columns, entries))
    accounts = [work_account(desk, case, today)] if case.village_work(today).works else []
    for table in (*accounts, *forfeiture_sheets(desk, case, today)):
        yield Heading(table.heading[0])
        yield from map(Text, table.heading[2:])
        yield from printout.table_parts(table)


def _private_fields(event: ev.Event) -> dict[str, str]:
    names = (name for name, spec in specs_of(type(event)).items() if spec.private)
    return {name: text for name in names if (text := getattr(event, name))}


def _is_confidential(entry: Entry) -> bool:
    return isinstance(entry.event, ev.Note) and entry.event.confidential


def _withheld_from_timeline(case: Case, choices: Choices) -> Iterator[str]:
    for entry in case.entries:
        day = formatting.short_date(entry.event.on)
        if not choices.complainants and any(map(_private_fields, entry.versions)):
            yield f"The name and contact details of the complainant of {day}, wherever they appear."
        if not choices.confidential_notes and _is_confidential(entry):
            yield f"A confidential note of {day}."


def _redacted(case: Case, choices: Choices) -> Case:
    """A copy of the case without the private fields and notes that `choices` withholds."""

    def without_private(entry: Entry) -> Entry:
        event = replace(entry.event, **dict.fromkeys(_private_fields(entry.event), WITHHELD))
        earlier = entry.earlier and without_private(entry.earlier)
        return replace(entry, event=event, earlier=earlier)

    entries = list(case.entries if choices.complainants else map(without_private, case.entries))
    if not choices.confidential_notes:
        # A note that was once confidential may have been corrected to take something out.
        kept = (entry for entry in entries if not _is_confidential(entry))
        entries = [
            replace(e, earlier=None)
            if any(isinstance(v, ev.Note) and v.confidential for v in e.versions)
            else e
            for e in kept
        ]
    return replace(case, entries=entries)


def _redactor(case: Case) -> Callable[[str], str]:
    """A function that redacts complainants' details from any text.

    It also redacts each word of a complainant's name, unless that word is part of the case's
    details or of a party's name.
    """
    events = [event for entry in case.entries for event in entry.versions]
    whole = {text for event in events for text in _private_fields(event).values()}
    others = " ".join(
        [*case.details.in_words().values(), *(name for e in events for name in names_in(e))]
    )
    public = set(keys.search_terms(others))
    complaints = [event for event in events if isinstance(event, ev.Complaint)]
    names = (
        word
        for complaint in complaints
        for word in re.findall(r"[^\W\d_][\w'’-]{2,}", complaint.complainant)
        if word[0].isupper()
    )
    contacts = (
        each
        for complaint in complaints
        for each in re.findall(r"\S+@\S*\w|\d[\d -]{5,}\d", complaint.contact)
    )
    secrets = sorted(
        {*whole, *contacts, *(word for word in names if keys.key(word) not in public)},
        key=len,
        reverse=True,
    )
    if not secrets:
        return str
    pattern = re.compile(
        rf"(?<![^\W_])({'|'.join(map(re.escape, secrets))})(?![^\W_])", re.IGNORECASE
    )
    return lambda text: pattern.sub(WITHHELD, text)
