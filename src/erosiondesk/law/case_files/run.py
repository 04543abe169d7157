"""Trying a story: its results, and how they compare with what it expects."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.bundled import shipped_packs
from erosiondesk.law.calendar.counting import end_of_day
from erosiondesk.law.case_files.reading import CaseFile
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.replay.assessment import Assessment, assess
from erosiondesk.law.review.applicability import determine
from erosiondesk.law.rules.figures import NOT_SET
from erosiondesk.problems import Refused
from erosiondesk.toml_files import unknown


class Mismatch(Struct, frozen=True):
    key: str
    expected: object
    found: object

    def __str__(self) -> str:
        return f"{self.key}: expected {self.expected}, found {self.found}"


class CaseFileResult(Struct, frozen=True):
    story: CaseFile
    assessment: Assessment
    #: In the shape of `[expect]`, as JSON values.
    results: dict[str, Any]
    mismatches: list[Mismatch]


def run_case_file(story: CaseFile) -> CaseFileResult:
    assessment = assess(story.site, story.events, story.rules)
    results = _results(story, assessment)
    return CaseFileResult(story, assessment, results, list(_compare(story, results)))


def _results(story: CaseFile, assessment: Assessment) -> dict[str, Any]:
    on = story.as_of
    standing, account = assessment.result.summary_on(on), assessment.result.account(on)
    plan = story.rules.plan(story.site, standing.applied or on)
    forfeitures, work_account = (
        assessment.result.forfeitures(on),
        assessment.result.village_work(on),
    )
    exposure = forfeitures.exposure()
    not_set = {name: None for name, event in assessment.result.not_set if event.on <= on}
    return {
        "status": standing.status.value,
        "permit_required": determine(story.rules, story.site, standing.applied or on).answer,
        "plan": plan and plan.plan,
        "due": not_set | {name: formatting.iso(d.due) for name, d in assessment.latest(on).items()},
        "overdue": assessment.overdue(end_of_day(on)),
        "irregular": [s.event.kind for s in assessment.result.steps_through(on) if s.refusals],
        "offense_days": exposure.days,
        "stop_work": standing.stop_work,
        "money": {
            "fee": _money(standing.fee),
            "owed": _money(account.owed),
            "surety_left": _money(account.surety_held),
            "exposure_min": _money(exposure.least),
            "exposure_max": _money(exposure.most),
            "cited": _money(forfeitures.cited),
            "adjudged": _money(forfeitures.adjudged),
            "forfeiture_paid": _money(forfeitures.paid),
            "interest": _money(work_account.interest),
            "work_balance": _money(work_account.balance),
            "work_credit": _money(work_account.credit),
        },
    }


def _money(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:.2f}"


def _compare(story: CaseFile, results: dict[str, Any]) -> Iterator[Mismatch]:
    # A story may expect a deadline of another ordinance to be absent from its own.
    packs = (story.rules.pack, *map(load_pack, shipped_packs()))
    absent = dict.fromkeys((c.id for p in packs for c in p.clock), "none")
    found = dict(_flat(results | {"due": absent | results["due"]}))
    for key, value in _flat(story.expect):
        if key not in found:
            raise Refused(f"{story.path}, [expect]: {unknown('key', key, found)}")
        expected = _as_result(key, value)
        actual = NOT_SET if found[key] is None else found[key]
        has_no_date = key.startswith("due.") and (expected, actual) == ("none", NOT_SET)
        if expected != actual and not has_no_date:
            yield Mismatch(key, expected, actual)


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _as_result(key: str, value: object) -> object:
    if isinstance(value, date):
        return formatting.iso(value)
    if key == "overdue" and isinstance(value, list):
        return sorted(value, key=str)
    if key.startswith("money."):
        try:
            amount = Decimal(str(value))
            return _money(amount) if amount == round(amount, 2) else value
        except InvalidOperation:
            return value
    return value
