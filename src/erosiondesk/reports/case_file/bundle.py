"""A case file's numbered exhibits, and its PDF with the custodian's certificate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file, atomic_folder, file_name
from erosiondesk.law import events as ev
from erosiondesk.law.events.references import name_of
from erosiondesk.municipality import worded
from erosiondesk.office.cases import complainants
from erosiondesk.office.core import blobs, officials
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import documents, photos, texts
from erosiondesk.office.inbox import filing
from erosiondesk.office.letters import outdated, sent
from erosiondesk.office.letters.fields.attachments import visit_facts
from erosiondesk.office.lots import lots
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.case_file import evidence, record
from erosiondesk.reports.case_file.evidence import Exhibit
from erosiondesk.reports.case_file.withholding import Choices, redacted, withheld_from_timeline
from erosiondesk.reports.inspections.photos import exhibit
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.printout import (
    Bullets,
    Contents,
    Grid,
    Heading,
    NewPage,
    PagePart,
    Printout,
    Signature,
)
from erosiondesk.reports.timeline import by_law_alone

#: A file's path within the export, and its bytes.
File = tuple[str, Iterable[bytes]]
_NOT_HERE = "Not in this file"


class CaseFile(Struct, frozen=True):
    """The files of one case, and a sentence on each thing that was withheld from them."""

    files: Sequence[File]
    withheld: Sequence[str]


def write(files: Sequence[File], path: Path, progress: Progress = no_progress) -> None:
    """Write the files as a zip if the path ends in .zip, or else as a new folder."""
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


def gather(desk: Desk, case: Case, choices: Choices, *alongside: Case) -> CaseFile:
    """`alongside` are cases that go out with it, whose complainants are withheld from it too."""
    from erosiondesk.reports.maps import location_map  # deferred: it loads shapely

    redact = str if choices.complainants else complainants.redactor(case, *alongside)
    exhibits, withheld = _exhibits(desk, case, choices, redact)
    withheld = [*withheld_from_timeline(case, choices), *withheld]
    shown = redacted(case, choices, {each.sha256 for each in exhibits})
    title = f"Case file: {case.plain_title}"
    rows = [(str(each.number), each.description, each.path) for each in exhibits]
    parts = [
        Heading(title, 1),
        record.facts_of(shown, desk.today),
        Contents(),
        NewPage(),
        *evidence.chronology(shown, desk.today),
        NewPage(),
        *evidence.parties_and_witnesses(desk, shown),
        *location_map(desk, case.id),
        *record.plan_review(desk, shown),
        *evidence.sheets(desk, shown),
        *evidence.proof_of_service(shown, desk.today, exhibits),
        *[Heading("Exhibits"), Grid(("No.", "What it is", "File"), (0, 3, 2), [False] * 3, rows)]
        * bool(rows),
        *_photographs(desk, shown, exhibits),
        *record.accounts(desk, shown),
        *record.deadlines(shown, desk.today),
        *record.full_timeline(desk, shown),
        *[Heading("Withheld"), Bullets(withheld)] * bool(withheld),
        Heading(_NOT_HERE),
        Bullets(list(_not_here(desk, case))),
        *_certificate(desk, case, len(exhibits), has_withheld=bool(withheld)),
    ]
    footer = formatting.dotted(case.details.number, f"As of {formatting.short_date(desk.today)}")
    pdf = printout.pdf(desk.settings, printout.map_text(Printout(title, parts, footer), redact))
    files = [(each.path, blobs.chunks(desk, each.sha256)) for each in exhibits]
    return CaseFile([("Case file.pdf", [pdf]), *files], list(map(redact, withheld)))


def _exhibits(
    desk: Desk, case: Case, choices: Choices, redact: Callable[[str], str]
) -> tuple[list[Exhibit], list[str]]:
    """The letters and then the attachments, numbered, and a sentence on each that is withheld."""
    exhibits: list[Exhibit] = []
    withheld = []

    def add(
        name: str,
        description: str,
        sha256: str,
        letter: sent.SentLetter | None,
        document_id: int = 0,
    ) -> None:
        number = len(exhibits) + 1
        path = f"Exhibits/Exhibit {number:02} {name}"
        exhibits.append(Exhibit(number, description, path, sha256, letter, document_id))

    def names_a_complainant(*said: str) -> bool:
        return any(redact(text) != text for text in said)

    letters = sent.of_case(desk, case.id)
    for letter in letters:
        # Its PDF also lists who got copies, its attachments, and the facts of a visit.
        same = (
            x for x in letters if (x.next_position, x.text) == (letter.next_position, letter.text)
        )
        printed = [
            letter.title,
            letter.text,
            *(x.addressee for x in same),
            *letter.fields.values(),
            *visit_facts(case.by_order.get(letter.about or 0)),
        ]
        if letter.kind == "referral" and not choices.confidential_notes:
            withheld.append(worded("A memo to the village attorney: ") + f"{letter}.")
            continue
        if names_a_complainant(*printed):
            withheld.append(f"A letter that names a complainant: {letter}.")
            continue
        about = case.by_order.get(letter.about or 0)
        visit = (
            f" on the visit of {formatting.short_date(about.on)}"
            if isinstance(about, ev.VillageInspection)
            else ""
        )
        dated = f"{letter.title}{visit}, {formatting.short_date(letter.sent_on)}. {letter.delivery}"
        description = " ".join(
            [formatting.sentence(dated), *outdated.differences(desk, case, letter)]
        )
        name = file_name(f"{letter.sent_on} {letter.title}")
        add(f"{name}.pdf", description, letter.sha256, letter)
    attached = documents.of_case(desk, case.id)
    left_out = {
        each.sha256
        for each in attached
        if each.id in choices.without
        or names_a_complainant(
            each.name, each.caption, each.photographer, texts.of_contents(desk, each.sha256)
        )
    }
    for each in attached:
        added = formatting.short_date(desk.local(each.added_at))
        # A message's own file holds its attachments.
        holds_one = each.is_message and left_out and left_out & filing.attachments_of(desk, each)
        if each.sha256 in left_out or holds_one:
            what = "An e-mail" if each.is_message else "An attachment"
            withheld.append(f"{what} that was added on {added}.")
            continue
        by = f"Added on {added} by {desk.settings.name_of(each.added_by)}"
        add(
            documents.safe_name(each), formatting.dotted(each.title, by), each.sha256, None, each.id
        )
    return exhibits, withheld


def _photographs(desk: Desk, case: Case, exhibits: Sequence[Exhibit]) -> Iterator[PagePart]:
    """Those of the visits' photos that are among the exhibits."""
    names = {each.document_id: f"Exhibit {each.number}" for each in exhibits if each.document_id}
    if shown := [each for each in photos.of_case(desk, case) if each.document.id in names]:
        yield from (NewPage(), Heading("Photographs"), *exhibit(desk, shown, names, 3), NewPage())


def _not_here(desk: Desk, case: Case) -> Iterator[str]:
    yield "Any paper, e-mail or photo that was never entered or attached to this case."
    yield "The audit trail, staff reminders, and notes of calls, which are kept with each party."
    yield "Dates that the office tracks as its own practice, or whose basis in law is uncertain."
    steps = case.assessment.result.steps_through(desk.today)
    departures = (x.event for x in steps if x.refusals != by_law_alone(x).refusals)
    if names := "; ".join(name_of(e) for e in departures if isinstance(e, ev.EnforcementEvent)):
        yield f"Why these are marked as irregular under the office's own practice: {names}."
    if removed := documents.count_removed(desk, case.id):
        yield f"{formatting.counted(removed, 'attachment')} that staff removed from the case."
    if case.is_from_old_log:
        yield "Whatever lies behind the entry from the old permit log."
    if case.lot:
        yield f"The record of the development, which is case {case.lot.developer.details.number}."
    elif count := len(lots.of_development(desk, case.id)):
        yield f"The records of its {formatting.counted(count, 'lot')}, which are separate cases."


def _certificate(
    desk: Desk, case: Case, exhibits: int, *, has_withheld: bool
) -> Iterator[PagePart]:
    with_exhibits = f", with its {formatting.counted(exhibits, 'exhibit')}," if exhibits else ""
    sections = formatting.listed(f"“{x}”" for x in (*["Withheld"] * has_withheld, _NOT_HERE))
    statement = (
        f"I keep the erosion control records of the {desk.settings.village.name}. This file"
        f"{with_exhibits} was made from the records of case {case.details.number} as they stood on "
        f"{formatting.short_date(desk.today)}. It is a true copy of them, except for what is "
        f"listed under {sections}. The chronology, deadlines and sums are calculated from them."
    )
    clerk = officials.holder_of(desk.settings.officials, officials.CLERK)
    yield Heading("Custodian's certificate")
    yield Signature(statement, f"{clerk.signature}\nDate: ______________")
