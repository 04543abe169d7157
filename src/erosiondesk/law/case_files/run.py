"""Running a case file, and comparing its results with the ones that it expects."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.bundled import shipped_packs
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import end_of_day
from erosiondesk.law.case_files.reading import CaseFile
from erosiondesk.law.enforcement.forfeitures import Exposure
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.parties import party_key
from erosiondesk.law.replay.assessment import Assessment, assess
from erosiondesk.law.replay.result import ReplayResult
from erosiondesk.law.review.soil_loss import SoilLoss, two_places
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.rules.pack import NOT_SET
from erosiondesk.problems import Refused
from erosiondesk.toml_files import unknown


class Mismatch(Struct, frozen=True):
    """A result that differs from what the case file expects."""

    key: str
    expected: object
    found: object

    def __str__(self) -> str:
        return f"{self.key}: expected {self.expected}, found {self.found}"


class CaseFileResult(Struct, frozen=True):
    """The results of running a case file."""

    case_file: CaseFile
    assessment: Assessment
    #: In the shape of `[expect]`, as JSON values.
    results: dict[str, Any]
    mismatches: list[Mismatch]


def run_case_file(case_file: CaseFile) -> CaseFileResult:
    return compared(case_file, assess(case_file.site, case_file.events, case_file.rules))


def compared(case_file: CaseFile, assessment: Assessment) -> CaseFileResult:
    """The results of an assessment of the file's story, against those that the file expects."""
    results = results_on(assessment, case_file.as_of)
    if case_file.soil_loss:
        loss = SoilLoss(case_file.soil_loss)
        results["soil_loss"] = {
            "ls": two_places(loss.ls),
            "tons_per_acre": two_places(loss.tons_per_acre),
            "reduction_percent": two_places(loss.reduction_percent),
        }
    return CaseFileResult(case_file, assessment, results, list(_compare(case_file, results)))


def results_on(assessment: Assessment, on: date) -> dict[str, Any]:
    result = assessment.result
    summary = result.summary_on(on)
    account = result.account(on)
    site = result.site_on(on)
    plan = result.rules.plan(site, summary.applied or on)
    forfeitures = result.forfeitures(on)
    work_account = result.village_work(on)
    exposure = forfeitures.exposure()
    open_exposure = forfeitures.open_exposure()
    by_party = {name: Exposure(0, 0, 0, None, None) for name in _parties_named(result)}
    for name, violations in forfeitures.by_party():
        same = (each for each in by_party if party_key(each) == party_key(name))
        by_party |= dict.fromkeys(same, forfeitures.exposure(violations))
    not_set = {name: None for name, event in result.not_set if event.on <= on}
    return {
        "status": summary.status.value,
        "permit_required": determine(result.rules, site, summary.applied or on).answer,
        "plan": plan and plan.plan,
        "due": not_set | {name: formatting.iso(d.due) for name, d in assessment.latest(on).items()},
        "overdue": assessment.overdue(end_of_day(on)),
        "irregular": [s.event.kind for s in result.steps_through(on) if s.refusals],
        "offense_days": exposure.days,
        "offense_days_of": {name: each.days for name, each in by_party.items()},
        "cited_days_of": {name: each.cited_days for name, each in by_party.items()},
        "stop_work": summary.stop_work,
        "money": {
            "fee": _money(summary.fee),
            "owed": _money(account.owed),
            "surety_left": _money(account.surety_held),
            "exposure_min": _money(exposure.least),
            "exposure_max": _money(exposure.most),
            "open_min": _money(open_exposure.least),
            "open_max": _money(open_exposure.most),
            "cited": _money(forfeitures.cited),
            "adjudged": _money(forfeitures.adjudged),
            "forfeiture_paid": _money(forfeitures.paid),
            "interest": _money(work_account.interest),
            "work_balance": _money(work_account.balance),
            "work_credit": _money(work_account.credit),
        },
    }


def _parties_named(result: ReplayResult) -> list[str]:
    """Each name that is responsible for a violation, or that a citation is to."""
    violations = (event.responsible for event in result.events if isinstance(event, ev.Violation))
    citations = (event.to for event in result.events if isinstance(event, ev.Citation))
    return sorted({name for name in (*violations, *citations) if name})


def _money(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:.2f}"


def _compare(case_file: CaseFile, results: dict[str, Any]) -> Iterator[Mismatch]:
    # A case file may expect a deadline of another ordinance to be absent from its own.
    packs = (case_file.rules.pack, *map(load_pack, shipped_packs()))
    absent = dict.fromkeys((c.id for p in packs for c in p.clock), "none")
    found = dict(_flat(results | {"due": absent | results["due"]}))
    for key, value in _flat(case_file.expect):
        if key.startswith(("offense_days_of.", "cited_days_of.")):
            found.setdefault(key, 0)
        if key not in found:
            raise Refused(f"{case_file.path}, [expect]: {unknown('key', key, found)}")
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
    if key.startswith(("money.", "soil_loss.")):
        try:
            amount = Decimal(str(value))
            return _money(amount) if amount == round(amount, 2) else value
        except InvalidOperation:
            return value
    return value
