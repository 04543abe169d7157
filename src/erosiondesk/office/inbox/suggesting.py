"""Which case a message is probably about, and which step it probably is. The clerk decides both."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from msgspec import Struct
from sqlalchemy import Connection, func, select, union

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.status import Status
from erosiondesk.mail.drafting import addresses_in
from erosiondesk.mail.message import Message
from erosiondesk.office.cases.parcels import street_key
from erosiondesk.office.core import case_loading, keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.inbox.filing import Arrival
from erosiondesk.store import tables as t
from erosiondesk.store.batches import select_among

MAX_SUGGESTED = 6
#: How much of a message is searched for a number or an address.
_CHARACTERS_READ = 8000
_CASES_OF_A_SENDER = 40
_NUMBER, _ADDRESS = "its number", "its address"
#: The rest of a clause after "not" suggests no step.
_DENIED = re.compile(r"(\bnot|n['’]t)\b[^.,;!?\n]*", re.IGNORECASE)
#: Where a reply's quotation of an earlier message begins.
_QUOTED = re.compile(r"^(>|On .{5,200}wrote:|-{3,} ?Original Message)", re.MULTILINE)
#: The words that suggest each step. The first that the case allows is offered.
_STEPS: dict[type[ev.Event], str] = {
    ev.Complaint: r"\bcomplain",
    ev.AppealFiled: r"\bappeal",
    ev.Withdrawn: r"\bwithdraw",
    ev.ExtensionRequested: r"\bexten(d|sion)",
    ev.AmendmentSubmitted: r"\b(amend|revis)",
    ev.BmpNoticeReceived: r"\b(installed|in place|(is|are) (up|in))\b",
    ev.StartNoticeReceived: r"\b(start|beg[aiu]n|broke ground|commenc)",
}


#: What a message may be, other than the answer, while the village is waiting for one.
_COME_FIRST = (ev.Complaint, ev.Withdrawn)


class Suggestion(Struct, frozen=True):
    case: Case
    why: str
    #: Higher is likelier.
    score: int
    clues: Collection[str] = ()
    #: Whether the subject or a file's name gives its number or address.
    is_in_heading: bool = False


def cases_for(desk: Desk, arrivals: list[Arrival]) -> list[Suggestion]:
    """The likeliest first. A number counts for most, then an address, then a sender."""
    messages = [each.message for each in arrivals if each.message]
    names = [*(x.path.stem for x in arrivals), *(a.name for m in messages for a in m.attachments)]
    heading = "\n".join([*(m.subject for m in messages), *names])
    body = "\n".join(m.text[:_CHARACTERS_READ] for m in messages)
    own = addresses_in(desk.settings.letterhead.email.lower())
    clues: dict[int, dict[str, int]] = defaultdict(dict)
    with desk.read() as db:
        in_heading = list(_named_in(db, heading))
        for named, weight in ((list(_named_in(db, body)), 1), (in_heading, 2)):
            for case_id, clue, score in named:
                clues[case_id][clue] = score * weight
        for text, clue, score in (
            (body, "an e-mail address in it", 1),
            (" ".join(m.sender for m in messages), "its sender", 2),
        ):
            found = [each for each in addresses_in(text.lower()) if each not in own]
            for case_id in _cases_of(db, found):
                clues[case_id][clue] = score
        found_cases = list(case_loading.load(db, desk.rules, list(clues)))
    suggestions = []
    for case in found_cases:
        is_open = not case.is_over(desk.today)
        score = 2 * sum(clues[case.id].values()) + is_open
        why = f"By {formatting.listed(clues[case.id])}"
        is_in_heading = any(case_id == case.id for case_id, *_ in in_heading)
        suggestions.append(Suggestion(case, why, score, clues[case.id], is_in_heading))
    return sorted(suggestions, key=lambda each: (-each.score, -each.case.id))[:MAX_SUGGESTED]


def points_elsewhere(likely: Sequence[Suggestion], case: Case) -> bool:
    """Whether it gives only other cases' numbers or, if it gives none, only their addresses.

    The subject comes before the text, which may quote an old message about this case.
    """
    likely = [each for each in likely if each.is_in_heading] or likely
    for clue in (_NUMBER, _ADDRESS):
        if named := [each.case.id for each in likely if clue in each.clues]:
            return case.id not in named
    return False


def step_for(desk: Desk, case: Case, message: Message) -> type[ev.Event] | None:
    """None for a message that the village or a machine sent, and for one that suggests none."""
    settings = desk.settings
    own = " ".join([settings.letterhead.email, *(each.email for each in settings.officials)])
    is_forwarded = re.match(r"fwd?:", message.subject, re.IGNORECASE)
    if message.is_automatic or (
        set(addresses_in(message.sender.lower())) & set(addresses_in(own.lower()))
        and not is_forwarded
    ):
        return None
    result = case.assessment.result
    stage = result.summary_on(desk.today).application
    said = f"{message.subject}\n{_QUOTED.split(message.text[:_CHARACTERS_READ])[0]}"
    said = _DENIED.sub("", said)
    likely = [kind for kind, words in _STEPS.items() if re.search(words, said, re.IGNORECASE)]
    if stage is Status.AWAITING_INFORMATION:
        likely = [*(kind for kind in likely if kind in _COME_FIRST), ev.InformationReceived]
    elif stage in (Status.INCOMPLETE, Status.DISAPPROVED) and message.attachments:
        likely.append(ev.ApplicationComplete)
    if any(isinstance(event, ev.StartNoticeReceived) for event in case.events):
        likely = [kind for kind in likely if kind is not ev.StartNoticeReceived]
    actions = Actions(result, desk.now)
    return next((kind for kind in likely if not actions.why_not(kind)), None)


def as_complaint(message: Message) -> dict[str, str]:
    """A complaint's fields. Only the subject is copied, since the text may identify its sender."""
    name, _, address = message.sender.rpartition("<")
    return {"about": message.subject, "complainant": name.strip(), "contact": address.rstrip(">")}


def _named_in(db: Connection, text: str) -> Iterator[tuple[int, str, int]]:
    """Each run of words that could be a case's number or a street address is looked up."""
    words = keys.words(text)
    runs = [words[start : start + n] for start in range(len(words)) for n in range(1, 7)]
    numbered = [run for run in runs if not all(map(str.isalpha, run))]
    # A short bare number, such as 12, is too common in a message to mean a case.
    numbers = {"-".join(run) for run in numbered if len("".join(run)) >= 5}
    addresses = {keys.address_key(" ".join(run)) for run in numbered if len(run) > 1}
    cases = t.cases.c
    for column, wanted, clue, score in (
        (cases.number_key, numbers, _NUMBER, 10),
        (cases.address_key, addresses, _ADDRESS, 4),
    ):
        yield from ((row.id, clue, score) for row in select_among(db, column, wanted, cases.id))
    with_town = db.execute(select(cases.id, cases.address).where(cases.address.contains(",")))
    yield from ((n, _ADDRESS, 4) for n, address in with_town if street_key(address) in addresses)


def _cases_of(db: Connection, addresses: list[str]) -> list[int]:
    """The newest cases of the parties that have any of those addresses, or whose contacts do."""
    found: list[int] = []
    for address in islice(addresses, 20):
        holders = union(
            *(
                select(party_id, email).where(func.lower(email).contains(address, autoescape=True))
                for party_id, email in (
                    t.parties.c["id", "email"],
                    t.contacts.c["party_id", "email"],
                )
            )
        )
        ids = [n for n, typed in db.execute(holders) if address in addresses_in(typed.lower())]
        current = select(func.coalesce(t.parties.c.stands_for, t.parties.c.id)).where(
            t.parties.c.id.in_(ids)
        )
        rows = t.party_rows.c
        newest = (
            select(rows.case_id).where(rows.party_id.in_(current)).order_by(rows.case_id.desc())
        )
        found += db.scalars(newest.limit(_CASES_OF_A_SENDER))
    return found
