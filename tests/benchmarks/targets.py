"""The figures as tables, and the targets that they are held to."""

from typing import NamedTuple


class Figure(NamedTuple):
    """One measurement."""

    value: float
    unit: str
    #: Given where `value` is the 95th percentile.
    median: float | None = None
    #: Its target, if that is not in `LIMITS`.
    limit: float | None = None

    def __str__(self):
        places = {"s": 2, "×": 2 if self.value < 10 else 1}.get(self.unit, 0)
        before = "" if self.median is None else f"{self.median:.0f} / "
        return f"{before}{self.value:.{places}f} {self.unit}"


EVERYDAY = ("Search keystroke", "A party's page", "Sort", "Open a case", "Save", "Turn the month")
LIMITS = {
    "Start, against the bare window": 1.4,
    "The demo, from its command to Today": 5,
    "A screen or tab, first shown": 100,
    "Start, against LibreOffice": 1 / 3,
    "Memory then": 150,
    **dict.fromkeys(EVERYDAY, 50),
    "The slowest chart": 300,
    "The slowest tab, with 2,000 events": 500,
    "Save, with 2,000 events": 500,
    "Export, against XlsxWriter": 1.5,
    "A year's journal": 1,
    "Add a holiday": 1,
    "Save an amendment": 5,
    "Show a sheet": 1,
    "Show 5,000 parcels": 1,
    "Load 100,000 parcels": 30,
    "Longest freeze in panning": 100,
    "Most memory with a sheet": 400,
    "Longest freeze": 100,
    "Import, against python-calamine": 22,
    "Most memory in the import": 600,
}


def report(columns):
    """The lines of a Markdown table. In a larger office, an action may take three times as long."""
    first, *larger = columns.values()
    yield f"| | {' | '.join(f'{size:,} cases' for size in columns)} | Target | Met |"
    yield "|---" * (len(columns) + 3) + "|"
    for name, figure in first.items():
        target = verdict = ""
        if limit := figure.limit or LIMITS.get(name.partition(":")[0]):
            target = str(Figure(limit, figure.unit))
            is_met = figure.value <= limit
            if name in (*EVERYDAY, "A screen or tab, first shown"):
                target = f"{target}, then 3 ×"
                is_met = is_met and all(each[name].value <= 3 * figure.value for each in larger)
            verdict = "Yes" if is_met else "**No**"
        cells = (name, *(str(column[name]) for column in columns.values()), target, verdict)
        yield f"| {' | '.join(cells)} |"
