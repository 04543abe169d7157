"""What the words in a status column mean. One that is not known is never guessed at."""

import re
from collections.abc import Mapping

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law.status import Status
from erosiondesk.office.core import keys
from erosiondesk.problems import Refused

#: The status says nothing that the row's dates do not.
BY_DATES = "by_dates"
_BY_DATES_LABEL = {BY_DATES: "Go by the dates"}
#: With one of these, "Not released" or "Closure pending" would be taken for its opposite.
_HEDGES = re.compile(
    r"\b(not|non|no|un|never|out of|fail\w*|to be|will|can|needs?|until|pending|request\w*|"
    r"part(ial\w*|ly)?|half|some|portion|awaiting|reopen\w*|for|order|must|should|"
    r"(over)?due)\b|n t\b"
)
#: "Completed" and "compliance" end a record only among words like these. "Plan completed" does not.
_WHOLE = (
    r"(?:(?:all|the|is|was|now|in|and|case|permit|project|job|work|site|construction|violation|"
    r"final|inspection|voluntar(?:il)?y|achieved|verified|by|owner|contractor|on|\d) ?)*"
)


class StatusWord(Struct, frozen=True):
    """One distinct text in a status column."""

    text: str
    rows: int
    #: A key of the vocabulary's `meanings`, or None if it is not known.
    meaning: str | None


class Vocabulary(Struct, frozen=True):
    """The statuses of one kind of record."""

    #: The label of each.
    meanings: Mapping[str, str]
    #: For each meaning, a pattern for the whole of a status, in lowercase words.
    phrases: Mapping[str, str]
    #: For each meaning that keeps nothing in force, a pattern for any word of a status.
    keywords: Mapping[str, str]

    def guess(self, text: str) -> str | None:
        plain = " ".join(keys.words(text))
        if meaning := self._meaning_of(plain):
            return meaning
        # "Active, grading completed" has one word that ends it and one that keeps it in force.
        in_force = {*map(self._meaning_of, plain.split())} - {None, *self.keywords}
        if in_force or re.search("[%$]", text) or _HEDGES.search(plain):
            return None
        return next((m for m, x in self.keywords.items() if re.search(rf"\b({x})\b", plain)), None)

    def _meaning_of(self, phrase: str) -> str | None:
        return next((m for m, each in self.phrases.items() if re.fullmatch(each, phrase)), None)

    def named(self, name: str) -> str:
        """The meaning with that key or label, as it is given on the command line."""
        for meaning, label in self.meanings.items():
            if keys.key(name) in (keys.key(meaning), keys.key(label)):
                return meaning
        raise Refused(
            f"A status can become {formatting.listed(self.meanings, 'or')}, not `{name}`."
        )

    def describe(self, word: StatusWord) -> str:
        meaning = self.meanings[word.meaning].lower() if word.meaning else "not known"
        return f"“{word.text}” ({formatting.counted(word.rows, 'row')}): {meaning}"


_OWN = {
    status.value: f"{status.value.replace('_', ' ')}|{' '.join(keys.words(status.label))}"
    for status in Status
}
_PERMIT_PHRASES = {
    Status.ISSUED: "(permit )?(issued|active|open|extended|renewed|reissued)( active| open)?|"
    "active issued|inspection( phase|s)?|under construction|in force",
    Status.DEEMED_APPROVED: "approved by silence",  # as the first release exported it
    Status.APPROVED: "(plans? )?approved|ready (to issue|for (issuance|pickup))",
    Status.UNDER_REVIEW: "pending( (review|approval))?|fees? payment|not issued",
    Status.AWAITING_INFORMATION: r"(awaiting|waiting (for|on)) [\w ]+|(on )?hold",
    Status.DISAPPROVED: "not approved",
}
PERMITS = Vocabulary(
    {status.value: status.label for status in Status} | _BY_DATES_LABEL,
    _OWN | {k.value: f"{_OWN[k]}|{v}" for k, v in _PERMIT_PHRASES.items()} | {BY_DATES: "appeal"},
    {
        Status.WITHDRAWN.value: r"withdrawn?|void(ed)?|cancell?ed|abandoned|duplicate",
        Status.DISAPPROVED.value: "denied|rejected|disapproved",
        Status.REVOKED.value: "revoked",
        Status.EXPIRED.value: "expired|lapsed",
        Status.INCOMPLETE.value: "incomplete",
        Status.UNDER_REVIEW.value: "review|submitted|received|applied|accepted|plan check",
        Status.CLOSED.value: r"clos(ed|eout)|final(ed|ized)|^final$|^complete$|occupancy|"
        f"terminated|^{_WHOLE}(completed|done) ?{_WHOLE}$",
    },
)

OPEN, ENDED, HELD = "open", "ended", "held"
VIOLATIONS = Vocabulary(
    {OPEN: "Open", ENDED: "Ended"} | _BY_DATES_LABEL,
    {
        OPEN: r"(case )?(open|active|new|assigned|ongoing|continuing|unresolved|reopened)|no?|"
        r"[\w ]*pending[\w ]*|in (progress|violation)|under investigation|"
        "(non|not in|out of) ?complian(t|ce)|to confirm",
        ENDED: "y(es)?|no violation( found)?",
    },
    {
        ENDED: "closed?|closure|resolved|corrected|complied|abated|ended|cured|dismissed|void(ed)?|"
        "unfounded|cancell?ed|withdrawn|set aside|"
        f"^{_WHOLE}(complian(t|ce)|completed?) ?{_WHOLE}$"
    },
)
SURETIES = Vocabulary(
    {HELD: "Still held", ENDED: "No longer held"},
    {
        HELD: "active|held|open|current|on file|in force|not (released|returned|refunded)|"
        "(release|refund) (requested|pending)|pending (release|refund)|"
        "partial(ly)? (release|refund)e?d?"
    },
    {ENDED: "released|returned|refunded|closed|drawn|forfeited|cancell?ed|void(ed)?|terminated"},
)
