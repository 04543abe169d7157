"""The response to a public records request: a cover letter, and a case file for each case."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.atomic_files import file_name
from erosiondesk.office.cases import complainants, records_requests
from erosiondesk.office.cases.records_requests import RecordsRequest
from erosiondesk.office.core import officials, parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters.fields.base import letter_date
from erosiondesk.office.people import editing
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.case_file import bundle
from erosiondesk.reports.case_file.withholding import Choices
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.printout import (
    AddressBlock,
    Bullets,
    Heading,
    PagePart,
    Printout,
    Signature,
    Text,
)

_TITLE = "Response to your records request"
_REVIEW = (
    "If you made your request in writing, this decision to withhold is subject to review by "
    "mandamus under Wis. Stat. § 19.37(1), or on application to the attorney general or a district "
    "attorney (Wis. Stat. § 19.35(4)(b))."
)


def answer(
    desk: Desk,
    request: RecordsRequest,
    choices: Choices,
    reasons: str,
    path: Path,
    progress: Progress = no_progress,
) -> None:
    """Write the response, and log it as given today with what it withholds."""
    desk.check_can_change()
    cases = records_requests.cases_of(desk, request)
    files: list[bundle.File] = []
    withheld = []
    for done, case in enumerate(cases):
        progress(done, len(cases))
        gathered = bundle.gather(desk, case, choices, *cases)
        folder = f"{done + 1:02} {file_name(case.details.number)}"
        files += [(f"{folder}/{name}", chunks) for name, chunks in gathered.files]
        withheld += [f"{case.details.number}: {each}" for each in gathered.withheld]
    if withheld and not reasons:
        raise Refused(Problem("Give the reasons for what is withheld.", "reasons"))
    answered = replace(
        request,
        answered_on=desk.today,
        withheld="\n".join(withheld),
        reasons=reasons * bool(withheld),
    )
    cover = Printout(_TITLE, list(_cover(desk, answered, cases, choices)), _TITLE)
    bundle.write([("Response.pdf", [printout.pdf(desk.settings, cover)]), *files], path, progress)
    records_requests.save(desk, answered, request)


def _cover(
    desk: Desk, request: RecordsRequest, cases: Sequence[Case], choices: Choices
) -> Iterator[PagePart]:
    redact = str if choices.complainants else complainants.redactor(*cases)
    yield AddressBlock(letter_date(desk.today), f"{request.requester}\n{request.contact}".strip())
    yield Heading(_TITLE, 1)
    yield Text(f"On {letter_date(request.received_on)} we received your request for:")
    yield Bullets(request.asked_for.splitlines())
    if cases:
        yield Text(
            "A file on each of these cases is enclosed. Each lists what it does not include:"
        )
        yield Bullets([redact(case.plain_title) for case in cases])
    else:
        yield Text("The erosion control records have no case that the request covers.")
    if party := parties.find(desk, request.party) if request.party else None:
        calls = [
            f"{formatting.short_date(desk.local(note.entered_at))}: {redact(note.text)}"
            for note in editing.notes_of(desk, party)
        ]
        yield from [Text(f"Our notes of calls with {party.name}:"), Bullets(calls)] * bool(calls)
    if request.withheld:
        yield from (Text("We have withheld:"), Bullets(request.withheld.splitlines()))
        yield from printout.prose(f"Our reasons:\n{request.reasons}")
        yield from [Text(_REVIEW)] * desk.rules.pack.wisconsin_law
    yield Signature(
        "Sincerely,", officials.holder_of(desk.settings.officials, officials.CLERK).signature
    )
