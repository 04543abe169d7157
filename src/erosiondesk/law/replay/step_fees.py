"""The fees that a case's steps call for. The desk and case files both charge them from here."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.violations import is_unpermitted_work
from erosiondesk.law.money import fees
from erosiondesk.law.money.account import Account, Charge
from erosiondesk.law.replay.application import Application
from erosiondesk.law.replay.result import ReplayResult
from erosiondesk.law.site import Site

#: An extension is granted in days and may be charged by the month.
DAYS_IN_A_MONTH = 30


class StepFee(Struct, frozen=True):
    """The fee for one application, resubmittal, extension or other step."""

    event: ev.Event
    quote: fees.Quote


def step_fees(result: ReplayResult, schedules: Sequence[fees.FeeSchedule]) -> Iterator[StepFee]:
    def quoted(event: ev.Event, purpose: str, site: Site) -> StepFee:
        return StepFee(
            event, fees.quote(fees.schedule_on(schedules, event.on), purpose, site, event)
        )

    for application in result.applications:
        if (received := application.submission) and not application.is_from_old_log:
            yield quoted(received, "application", site_for_fee(result, received.on))
        for event in application.resubmittals:
            yield quoted(event, "resubmittal", site_for_fee(result, event.on))
    for permit in result.permits:
        for grant in (each for each in permit.grants if isinstance(each, ev.PermitExtended)):
            months = Decimal(grant.days) / DAYS_IN_A_MONTH
            site = replace(result.site_on(grant.on), months=months, began_early=False)
            yield quoted(grant, "extension", site)
    if kinds := {line.step for schedule in schedules for line in schedule.lines if line.step}:
        for step in result.steps:
            if step.event.kind in kinds and not step.no_effect:
                yield quoted(step.event, fees.STEP, result.site_on(step.event.on))


def site_for_fee(result: ReplayResult, day: date) -> Site:
    """The site's facts on that day, and whether work began before the application then current."""
    site = result.site_on(day)
    application = result.application_on(day)
    applied = (application.applied if application else None) or day
    if application is None or application is result.applications[0]:
        # A lot's start under its developer's permit is lawful, and is not refused.
        starts = (step for step in result.steps if isinstance(step.event, ev.WorkStarted))
        days = [step.event.on for step in starts if step.refusals]
        violations = list(result.enforcement(date.max).violations.values())
    else:  # Only what was unlawful under an earlier application counts against a later one.
        site = replace(site, began_early=False)
        days, violations = [], result.enforcement(applied).open_violations
    standing = (each.violation for each in violations if not each.set_aside_by)
    days += [each.on for each in standing if is_unpermitted_work(each, result.rules)]
    return replace(site, began_early=True) if any(day < applied for day in days) else site


def charges_for(
    result: ReplayResult, account: Account, application: Application | None
) -> list[Charge]:
    """An application's standing fees: those charged for one of its events, or else in its time."""

    def application_of(entry: ev.FeeCharged) -> Application | None:
        for each in result.applications:
            if any(event.order == entry.for_event for event in each.events):
                return each
        return result.application_on(entry.on)

    charges = (each for each in account.charges.values() if each.entry.purpose == "application")
    return [each for each in charges if each.amount and application_of(each.entry) is application]
