"""What a reviewer should look at in a soil-loss worksheet. None of it changes the result."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import pairwise

from erosiondesk import formatting
from erosiondesk.law.review.soil_loss import SoilLoss, Worksheet, two_places
from erosiondesk.law.site import Site

_USUAL_K = Decimal("0.02"), Decimal("0.69")
_STEEPEST_PERCENT = 33
#: A plan's figure that is this close to ours was only rounded, or read from a table.
_CLOSE_ENOUGH = Decimal("0.02")
_DAYS_IN_A_MONTH = 30


def cautions(loss: SoilLoss, site: Site, reviewed_on: date) -> list[str]:
    sheet = loss.sheet
    return [*_disagreements(loss), *_out_of_range(sheet), *_dates(sheet, site, reviewed_on)]


def _disagreements(loss: SoilLoss) -> Iterator[str]:
    sheet = loss.sheet

    def tolerance(ours: Decimal, least: str) -> Decimal:
        return max(ours * _CLOSE_ENOUGH, Decimal(least))

    compared = [
        ("LS", sheet.stated_ls, loss.ls, tolerance(loss.ls, "0.01")),
        *(
            (f"the tons an acre of period {n}", period.stated_tons, tons, tolerance(tons, "0.05"))
            for n, (period, tons) in enumerate(zip(sheet.periods, loss.by_period, strict=True), 1)
        ),
        (
            "its tons an acre in all",
            sheet.stated_tons,
            loss.tons_per_acre,
            tolerance(loss.tons_per_acre, "0.05"),
        ),
        ("its percent reduction", sheet.stated_reduction, loss.reduction_percent, Decimal("0.5")),
    ]
    for name, stated, ours, allowed in compared:
        if stated is not None and abs(stated - ours) > allowed:
            given = f"The plan gives {formatting.number(stated)} for {name}"
            yield f"{given}, but its own factors give {two_places(ours)}."


def _out_of_range(sheet: Worksheet) -> Iterator[str]:
    least, most = _USUAL_K
    if not least <= sheet.k <= most:
        yield f"K is {formatting.number(sheet.k)}, outside the range of {least} to {most}."
    if sheet.slope_percent > _STEEPEST_PERCENT:
        yield f"The method does not cover a slope of more than {_STEEPEST_PERCENT}%."
    for n, period in enumerate(sheet.periods, 1):
        if period.c > 1:
            yield f"C in period {n} is more than 1, which is the value for bare ground."
        if period.efficiency == 1 or not period.c:
            yield f"Period {n} claims that no sediment at all leaves the site."
    total = formatting.percent(sheet.share_of_r)
    if sheet.share_of_r > 1:
        yield f"The shares of R add up to {total}, which is more than a year's rain."
    if (baseline := sheet.baseline_share_of_r) and baseline > sheet.share_of_r:
        yield (
            f"The plan claims credit for a shorter job: {total} of R with controls, against "
            f"{formatting.percent(baseline)} without. The reduction depends on keeping to it."
        )
    elif baseline and baseline < sheet.share_of_r:
        yield f"The share of R with no controls is less than the periods' total of {total}."


def _dates(sheet: Worksheet, site: Site, reviewed_on: date) -> Iterator[str]:
    day = formatting.short_date
    for n, (earlier, later) in enumerate(pairwise(sheet.periods), 1):
        if earlier.end and later.start and (later.start - earlier.end).days not in (0, 1):
            fault = "overlap" if later.start < earlier.end else "leave a gap"
            yield (
                f"Periods {n} and {n + 1} {fault}: one ends on {day(earlier.end)}, "
                f"and the next starts on {day(later.start)}."
            )
    first = min((period.start for period in sheet.periods if period.start), default=None)
    last = max((period.end for period in sheet.periods if period.end), default=None)
    for verb, ours, scheduled in (
        ("start", first, sheet.work_starts),
        ("end", last, sheet.work_ends),
    ):
        if scheduled and not ours:
            yield f"No period says when it {verb}s, so the schedule cannot be compared."
        elif ours and scheduled and ours != scheduled:
            yield (
                f"The periods {verb} on {day(ours)}, but the construction schedule "
                f"{verb}s on {day(scheduled)}."
            )
    if first and first < reviewed_on:
        yield (
            f"The periods start on {day(first)}, before this review began. "
            "Later dates would have other shares of R."
        )
    if (
        first
        and last
        and site.months
        and (last - first).days < (site.months - 1) * _DAYS_IN_A_MONTH
    ):
        yield (
            f"The periods cover {formatting.counted((last - first).days + 1, 'day')}, but the "
            f"application is for {formatting.counted(site.months, 'month')} of work."
        )
