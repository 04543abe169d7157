"""Importing the readings from a rain gauge file."""

from erosiondesk.office.backups import backups
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.progress import Progress, no_progress
from erosiondesk.spreadsheets.files.sheets import RowNote
from erosiondesk.spreadsheets.importing import ImportResult
from erosiondesk.spreadsheets.rain_log import RainLog


def import_rain(
    desk: Desk,
    log: RainLog,
    source: str,
    progress: Progress = no_progress,
    *,
    dry_run: bool = False,
    backs_up: bool = True,
) -> ImportResult[DailyRain]:
    rows = {reading.on: row for row, reading in log.readings}
    readings = [reading for _, reading in log.readings]
    if backs_up and not dry_run and rain.classify(desk, readings).new:
        backups.make(desk.location, progress)
    result = (
        rain.classify(desk, readings)
        if dry_run
        else rain.import_days(desk, readings, source, progress)
    )
    differing = [
        RowNote(
            rows[new.on], f"That day has {known.amount.lower()} on file, which was not changed."
        )
        for new, known in result.differing
    ]
    return ImportResult(
        result.new, result.unchanged, sorted(log.rejected + differing), log.set_aside, log.notices
    )


def storms(desk: Desk, result: ImportResult[DailyRain]) -> list[DailyRain]:
    """The days in the file that require an inspection, oldest first."""
    return [reading for reading in _heavy(desk, result) if not reading.is_snow]


def snowfalls(desk: Desk, result: ImportResult[DailyRain]) -> list[DailyRain]:
    """The days that would require one, had it not been snow."""
    return [reading for reading in _heavy(desk, result) if reading.is_snow]


def _heavy(desk: Desk, result: ImportResult[DailyRain]) -> list[DailyRain]:
    found = (each for each in result.added + result.unchanged if rain.is_heavy(desk.rules, each))
    return sorted(found, key=lambda reading: reading.on)
