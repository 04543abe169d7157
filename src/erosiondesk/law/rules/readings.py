"""Places where the law allows two meanings. Users see a reading called an interpretation."""

from datetime import date
from typing import Annotated

from msgspec import Struct

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.formatting import lower_first


class Reading(Struct, frozen=True):
    """A question on the meaning of the law, with its two possible answers."""

    id: str
    question: str
    choices: dict[str, str]  # the default first

    @property
    def default(self) -> str:
        return next(iter(self.choices))

    @property
    def other(self) -> str:
        return next(reversed(self.choices))

    @property
    def under_other(self) -> str:
        """The start of a sentence that says what the other choice would mean."""
        return f"Under the other interpretation ({lower_first(self.choices[self.other])})"


TIME_COMPUTATION = Reading(
    "time_computation",
    "Does the state's rule for computing time, Wis. Stat. § 990.001(4), apply to the ordinance?",
    {
        "plain": "Hours and days run straight through Sundays and holidays",
        "state": "The state's rule applies, so Sundays and state holidays are skipped",
    },
)
EXTENSION_CAP = Reading(
    "extension_cap",
    "Is the limit on extensions for all of them together, or for each one?",
    {
        "cumulative": "The limit is on all extensions together",
        "each": "The limit is on each extension alone",
    },
)
INFORMATION_REQUEST = Reading(
    "information_request",
    "Does asking for more information stop the clock for deemed approval?",
    {
        "stops_clock": "A request for information stops the clock, "
        "and the applicant's response restarts it",
        "clock_runs": "The clock keeps running through a request for information",
    },
)
READINGS = {r.id: r for r in (TIME_COMPUTATION, EXTENSION_CAP, INFORMATION_REQUEST)}


class Ruling(Struct, frozen=True, kw_only=True):
    """The office's recorded choice of a reading."""

    choice: str
    by: Annotated[str, FieldSpec("Decided by", hint="The board, the attorney…", required=True)]
    on: Annotated[date, FieldSpec("Decided on", FieldType.DATE, required=True)]
    advice: Annotated[str, FieldSpec("On what advice", FieldType.LONG_TEXT)] = ""


class RuleAnswer(Struct, frozen=True, kw_only=True):
    """The office's recorded answer about a rule that is marked as to be confirmed."""

    text: Annotated[str, FieldSpec("The answer", FieldType.LONG_TEXT, required=True)]
    by: Annotated[str, FieldSpec("Answered by", hint="The attorney…", required=True)]
    on: Annotated[date, FieldSpec("Answered on", FieldType.DATE, required=True)]
