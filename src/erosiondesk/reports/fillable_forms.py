"""The fillable forms on paper. Each can also be printed and filled in by hand."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby

import msgspec

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.fillable import questions
from erosiondesk.fillable.reading import Identity
from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import PURPOSES, SURETY, FeeLine, schedule_on
from erosiondesk.law.replay.bmps import USUAL_BMPS, bmps_of
from erosiondesk.law.rules.pack import in_force
from erosiondesk.municipality import worded
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import Settings
from erosiondesk.reports.enforcement import site_of
from erosiondesk.reports.output.printout import (
    Blank,
    Blanks,
    Bullets,
    Grid,
    Heading,
    NewPage,
    PagePart,
    Printout,
    Signature,
    Text,
)

_PLANS = {"full": "a full plan", "statement": "a plan statement"}
_REPORTED = {ev.StartNoticeReceived.kind, ev.BmpNoticeReceived.kind, ev.SelfInspection.kind}


def application(settings: Settings, today: date) -> Printout:
    asked = questions.PEOPLE | questions.PLACE | questions.SIGNATURE
    facts = questions.site_facts(settings)
    of_type = {
        kind: [name for name, spec in facts.items() if spec.field_type is kind]
        for kind in (FieldType.FLAG, FieldType.CHOICE)
    }
    figures = [name for name in facts if not any(name in names for names in of_type.values())]
    parts = [
        Text(_how_to_return(settings, "the plan"), is_note=True),
        Heading("Who"),
        _lines(
            asked, ["applicant", "mailing_address"], ["phone", "email"], ["owner", "owner_address"]
        ),
        _lines(asked, ["contractor", "consultant", "maintenance"]),
        Heading("Where and what"),
        _lines(asked, ["address", "parcel"], ["name", "description"]),
        _lines(asked | facts, *_in_rows(["area", *figures], 3)),
        _choices(facts, of_type[FieldType.CHOICE]),
        Text("Check all that apply:"),
        _lines(facts, *_in_rows(of_type[FieldType.FLAG], 2)),
        Heading("Signature"),
        Text("Do not disturb any land that needs a permit until the permit is issued."),
        _lines(asked, list(questions.SIGNATURE)),
        NewPage(),
        *_fees(settings, today),
        *_checklist(settings, today),
    ]
    return _printout(Identity(questions.APPLICATION, settings.village.name), parts)


def permittee_form(
    settings: Settings, case: Case, today: date, opening: Sequence[PagePart] = ()
) -> Printout:
    clocks = in_force(settings.pack.clock, today)
    duties = [
        formatting.cited(clock.wording, clock.cite)
        for clock in (settings.rules.quoted(each, today) for each in clocks)
        if clock.cite and _REPORTED.intersection(clock.met_by)
    ]
    parts = [
        Text(site_of(case)),
        *opening,
        *([Bullets(duties)] if duties else []),
        Text(
            f"{_how_to_return(settings)} You can add to the same file and send it again. "
            "A notice counts from the day that we receive it.",
            is_note=True,
        ),
        Heading("Notice that work has started"),
        _lines(questions.START, list(questions.START)),
        Heading("Notice that BMPs are installed"),
        _table(questions.BMP, (3, 1), questions.BMP_ROWS),
        Heading("Inspection log"),
        _table(questions.LOG, (3, 2, 4, 4, 7), questions.LOG_ROWS),
    ]
    return _printout(
        Identity(questions.PERMITTEE, settings.village.name, case.details.number), parts
    )


def field_sheet(settings: Settings, case: Case, opening: Sequence[PagePart]) -> Printout:
    """`opening` has the office's own wording."""
    asked = questions.VISIT
    in_place = [bmp.name for bmp in bmps_of(case.events) if not bmp.removed]
    names = (in_place or USUAL_BMPS)[: questions.FINDING_ROWS - 2]
    printed = {f"bmp_{row}": name for row, name in enumerate(names)}
    parts = [
        Text(site_of(case)),
        *opening,
        _lines(asked, ["on", "at", "inspector"], ["weather", "met_with", "phase"]),
        _choices(asked, ["visit", "site_seen", "sediment_left", "plan_on_site", "log_on_site"]),
        Heading("Findings"),
        _table(questions.FINDING, (4, 9, 6), max(len(names) + 2, 5), printed),
        _lines(asked, ["comply_by", ""]),
        Blanks([1], [[[Blank(x, asked[x].label, height=36)]] for x in ("message", "remarks")]),
        Signature("", "Inspector"),
    ]
    identity = Identity(questions.FIELD_SHEET, settings.village.name, case.details.number, printed)
    return _printout(identity, parts)


def _printout(identity: Identity, parts: Sequence[PagePart]) -> Printout:
    title = questions.TITLES[identity.form]
    hidden = {questions.IDENTITY: msgspec.json.encode(identity).decode()}
    return Printout(title, [Heading(title, 1), *parts], identity.footer, size=9, hidden=hidden)


def _how_to_return(settings: Settings, along: str = "") -> str:
    to = settings.letterhead.email or worded("the village hall")
    return (
        f"Type in this form, save it, and e-mail it{f' with {along}' if along else ''} to {to}. "
        "Save it rather than printing it to PDF. You may also fill it in by hand."
    )


def _fees(settings: Settings, today: date) -> Iterator[PagePart]:
    yield Heading("Fees")
    schedule = schedule_on(settings.fee_schedules, today)
    lines = [x for x in schedule.lines if x.purpose in ("application", SURETY)] if schedule else []
    if not (schedule and lines):
        yield Text(worded("Ask the village hall what the fee is."))
        return
    yield fee_grid(lines)
    yield Text(f"From {schedule.citation}, as of {formatting.short_date(today)}.", is_note=True)


def fee_grid(lines: Iterable[FeeLine]) -> Grid:
    rows = [
        [formatting.dotted(PURPOSES[x.purpose], x.name), x.formula, x.scope or "Any site"]
        for x in lines
    ]
    return Grid(("For", "Amount", "Applies to"), (3, 6, 3), [False] * 3, rows)


def _checklist(settings: Settings, today: date) -> Iterator[PagePart]:
    rules = settings.rules
    items = [rules.quoted(each, today) for each in in_force(settings.pack.requirement, today)]
    if not items:
        return
    yield Heading("Checklist for your plan")
    kinds = [
        f"Any other site needs {_PLANS[x.plan]}." if not x.when else x.wording
        for x in in_force(settings.pack.plan, today)
    ]
    yield Text(
        worded("The village reviews your plan against these items. The boxes are for your own use.")
    )
    yield from [Bullets(kinds)] * bool(kinds)
    numbered = enumerate(items)
    for (group, plans), members in groupby(
        numbered, key=lambda pair: (pair[1].group, pair[1].plans)
    ):
        only = _PLANS[plans[0]] if len(plans) == 1 else ""
        yield Heading(f"{group}, for {only}" if only and group.lower() not in only else group, 3)
        boxes = (
            Blank(f"{questions.CHECKLIST}{n}", formatting.cited(x.wording, x.cite), True)
            for n, x in members
        )
        yield Blanks([1], [[[box]] for box in boxes])


def _blanks(name: str, spec: FieldSpec) -> list[Blank]:
    if spec.field_type is FieldType.CHOICE:
        return [Blank(questions.check_box_name(name, k), v, True) for k, v in spec.choices.items()]
    unit = " (write acres or sq ft)" if spec.field_type is FieldType.AREA else ""
    return [Blank(name, spec.label + unit, spec.field_type is FieldType.FLAG)]


def _in_rows(names: Sequence[str], across: int) -> list[list[str]]:
    padded = [*names, *[""] * (-len(names) % across)]
    return [padded[start : start + across] for start in range(0, len(padded), across)]


def _lines(asked: Mapping[str, FieldSpec], *rows: Sequence[str]) -> Blanks:
    cells = [[_blanks(name, asked[name]) if name else "" for name in row] for row in rows]
    return Blanks([1] * len(rows[0]) if rows else [1], cells)


def _choices(asked: Mapping[str, FieldSpec], names: Sequence[str]) -> Blanks:
    return Blanks((1, 4), [[asked[name].label, _blanks(name, asked[name])] for name in names])


def _table(
    columns: Mapping[str, FieldSpec],
    widths: Sequence[int],
    count: int,
    printed: Mapping[str, str] = {},
) -> Blanks:
    rows = [
        [
            printed.get(f"{name}_{row}") or _blanks(f"{name}_{row}", spec)
            for name, spec in columns.items()
        ]
        for row in range(count)
    ]
    return Blanks(widths, rows, [spec.label for spec in columns.values()])
