"""The `rules try` command, which runs case files through the app's rules and stores nothing."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from textwrap import fill

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import end_of_day
from erosiondesk.law.case_files.reading import read_case_file
from erosiondesk.law.case_files.run import CaseFileResult, run_case_file
from erosiondesk.law.explain.explanation import explain
from erosiondesk.law.review.soil_loss import SoilLoss
from erosiondesk.law.review.soil_loss_cautions import cautions
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.rules.pack import NOT_SET
from erosiondesk.problems import Refused


def try_files(args: Namespace) -> int:
    paths = [path for pattern in args.files for path in _expanded(pattern)]
    failed = 0
    for path in paths:
        try:
            run = run_case_file(read_case_file(path))
        except Refused as refusal:
            print(refusal, file=sys.stderr)
            if args.json:
                print(json.dumps({"file": str(path), "error": str(refusal)}))
            failed += 1
            continue
        print(json.dumps(run.results) if args.json else "\n".join(_report_lines(run)))
        for missing in rule_ids.missing_from(run.case_file.rules.pack):
            print(f"{path}: Warning: {missing}", file=sys.stderr)
        for mismatch in run.mismatches:
            print(f"{path}: {mismatch}", file=sys.stderr)
        if run.mismatches:
            failed += 1
    if not args.json:
        print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _expanded(pattern: Path) -> list[Path]:
    """Expand a wildcard such as `*.toml`, which Windows shells leave to the program."""
    if "*" not in pattern.name or pattern.exists():
        return [pattern]
    return sorted(pattern.parent.glob(pattern.name)) or [pattern]


def _report_lines(run: CaseFileResult) -> Iterator[str]:
    """The lines of the plain-text report on one case file."""
    case_file = run.case_file
    results = run.results
    on = case_file.as_of
    yield f"{'FAIL' if run.mismatches else 'ok'}  {case_file.title}  ({case_file.path.name})"
    yield f"  status = {results['status']}, as of {formatting.full_date(on)}"
    for reading, status in run.assessment.other_statuses(on):
        yield _indented(f"{reading.under_other}, it is {status}.")
    yield f"  permit_required = {results['permit_required']}"
    site = run.assessment.result.site_on(on)
    yield from map(_indented, determine(case_file.rules, site, on).grounds)
    if plan := case_file.rules.plan(site, on):
        yield f"  plan = {plan.plan}"
        yield _indented(f"{plan.wording} ({plan.citation})")
    for name, deadline in run.assessment.latest(on).items():
        overdue = "; an earlier one is overdue" if name in results["overdue"] else ""
        overdue = ", overdue" if deadline.is_overdue(end_of_day(on)) else overdue
        yield f"  due.{name} = {results['due'][name]}{overdue}"
        yield _indented(explain(deadline, on))
    for step in run.assessment.result.steps_through(on):
        remarks = [*step.refusals, *step.warnings, *filter(None, [step.no_effect])]
        if remarks:
            verdict = "irregular" if step.refusals else "note"
            yield f"  {verdict}: {step.event.kind} on {step.event.on}"
            yield from map(_indented, remarks)
    yield from (f"  due.{name} = {NOT_SET}" for name, due in results["due"].items() if not due)
    yield f"  offense_days = {results['offense_days']}"
    for key in ("offense_days_of", "cited_days_of"):
        yield from (f"  {key}.{name} = {days}" for name, days in results[key].items())
    result = run.assessment.result
    exposure = (
        list(result.forfeitures(on).exposure_calculation()) if results["offense_days"] else []
    )
    calculations = {
        "fee": [charge.entry.calculation for charge in result.account(on).charges.values()],
        "open_max": exposure,
        "work_balance": [
            formatting.dotted(
                str(row.on), row.what, formatting.dollars(row.amount), row.calculation
            )
            for row in result.village_work(on).rows
        ],
    }
    for name, amount in results["money"].items():
        yield f"  money.{name} = {amount or NOT_SET}"
        yield from map(_indented, filter(None, calculations.get(name, ())))
    if sheet := run.case_file.soil_loss:
        yield from (f"  soil_loss.{name} = {x}" for name, x in results["soil_loss"].items())
        loss = SoilLoss(sheet)
        yield from (_indented(f"{name}: {arithmetic}") for name, arithmetic in loss.steps())
        yield from map(_indented, cautions(loss, run.case_file.site, date.min))
    yield ""


def _indented(text: object) -> str:
    return fill(str(text), 100, initial_indent="      ", subsequent_indent="      ")
