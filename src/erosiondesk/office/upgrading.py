"""Bringing an office up to this version of the program, and listing what that changed.

Each case that changes gets an audit row, so the list is kept, backed up and handed over as usual.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import date

import msgspec
from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import __version__, bundled, formatting
from erosiondesk.fields import FieldType
from erosiondesk.law.calendar.counting import moment
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.packs import shipped
from erosiondesk.law.packs import upgrading as packs
from erosiondesk.law.packs.localizing import borrowed_from
from erosiondesk.law.rules.pack import NOT_SET, range_in_words
from erosiondesk.law.status import Status
from erosiondesk.office.cases import old_keys
from erosiondesk.office.core import settings
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.clock_check import UPGRADE as ACTION
from erosiondesk.office.core.derived import derived_rows
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import STOPPED, Cells, Column, InMemoryListing
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.documents import texts
from erosiondesk.office.enforcement import lists
from erosiondesk.office_location import Server
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress
from erosiondesk.store import tables as t
from erosiondesk.store.batches import highest_id

_AUDIT = t.audit.c
#: A case's results: the texts under each subject, such as every due date of one clock.
_Results = dict[str, list[str]]


def marked_up_to_date(office: Settings) -> Settings:
    origin = packs.origin_from_now(office.pack)
    return replace(office, derivation=bundled.fingerprint(), derived_by=__version__, origin=origin)


def bring_up_to_date(desk: Desk, progress: Progress) -> None:
    """Merge in the shipped rules, recalculate every case, and audit each result that changes."""
    if _as_numbers(desk.settings.derived_by) > _as_numbers(__version__):
        raise Refused(
            f"This office was upgraded by ErosionDesk {desk.settings.derived_by}. "
            "Install that version or a later one to open it."
        )
    role = desk.settings.role_of(desk.user)
    if role == settings.READER or (role != settings.CLERK and isinstance(desk.location, Server)):
        raise Refused("A clerk must open this office with this version of ErosionDesk first.")
    with desk.change(ACTION, progress) as change:
        change.allow_pauses()
        old = change.settings
        before = _stored_results(desk, change)
        pack = packs.upgraded(old.pack, old.origin or packs.likely_origin(old.pack))
        new = replace(old, pack=pack)
        if old.origin is None and not old.is_demo:
            ordinances = shipped.first_release().ordinances.values()
            borrowed = {k: v for each in ordinances for k, v in borrowed_from(each).items()}
            new = replace(new, borrowed=borrowed)
        change.settings = settings.save(change.db, marked_up_to_date(new))
        count = derived_rows.rewrite_all(change.db, change.settings.rules, progress)
        texts.read_older_pdfs(desk, change, progress)
        summary = {"Cases recalculated": f"{count:,}"}
        if pack != old.pack:
            summary["Rules"] = "New and corrected rules were added. Your own edits were kept."
        change.audit(None, {}, summary)
        titles = {clock.id: clock.title for clock in pack.clock}
        for case_id, after in _stored_results(desk, change).items():
            was, now = _only_in(before[case_id], after), _only_in(after, before[case_id])
            if subjects := {name: titles.get(name, name) for name in was | now}:
                change.audit(
                    case_id,
                    {title: was.get(name, "None") for name, title in subjects.items()},
                    {title: now.get(name, "None") for name, title in subjects.items()},
                )
        if old.origin is None:  # It comes from the first release.
            for case_id, subject, taken_for, advice in old_keys.joined_cases(change.db):
                change.audit(case_id, {subject: taken_for}, {subject: advice})
        if len(change.audit_rows) > 1 and old.upgrade_unseen_after is None:
            last_row = highest_id(change.db, t.audit)
            unseen = replace(change.settings, upgrade_unseen_after=last_row)
            change.settings = settings.save(change.db, unseen)


def changes(desk: Desk, *, unseen_only: bool = False) -> InMemoryListing:
    """Each date, status and sum that an upgrade has changed, with what it was before."""
    after_row = (desk.settings.upgrade_unseen_after if unseen_only else 0) or 0
    query = (
        select(_AUDIT.case_id, _AUDIT.made_at, t.cases.c.number, _AUDIT.before, _AUDIT.after)
        .join(t.cases)
        .where(_AUDIT.id > after_row)
        .where(_AUDIT.action == ACTION)
        .order_by(_AUDIT.made_at.desc(), t.cases.c.number)
    )
    rows: list[tuple[int, Cells]] = []
    with desk.read() as db:
        for case_id, made_at, number, *stored in db.execute(query):
            before, after = map(msgspec.json.decode, stored)
            on = desk.local(made_at).date()
            rows += ((case_id, (number, name, before[name], after[name], on)) for name in after)
    columns = [
        Column("Case", width=13),
        *(Column(name, width=30, elastic=True) for name in ("What", "Before", "After")),
        Column("Upgraded", FieldType.DATE, 13),
    ]
    return InMemoryListing("Changes made by an upgrade", columns, rows)


def mark_seen(desk: Desk) -> None:
    with desk.change("Review the changes made by an upgrade") as change:
        seen = replace(change.settings, upgrade_unseen_after=None)
        change.settings = settings.save(change.db, seen)
        change.audit(None, {}, {"Reviewed by": change.user})


def _as_numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", version)]


def _only_in(ours: _Results, theirs: _Results) -> dict[str, str]:
    only = {s: [x for x in texts if x not in theirs.get(s, ())] for s, texts in ours.items()}
    return {subject: "; ".join(texts) for subject, texts in only.items() if texts}


def _stored_results(desk: Desk, change: Change) -> Mapping[int, _Results]:
    """Each case's results as of today, read from the derived rows of whichever version."""
    found: dict[int, _Results] = defaultdict(lambda: defaultdict(list))
    today = change.today
    for row in change.db.execute(select(t.case_rows).where(t.case_row_on(today))):
        found[row.case_id] |= {
            "Status": [Status(row.status).label],
            "Issued": _dates(row.issued),
            "Expires": _dates(row.expires),
            "Fee": [formatting.dollars(row.fee)] if row.fee else [],
        }
    for case_id in change.db.scalars(STOPPED):
        found[case_id]["Stop-work order"] = ["In force"]
    listing = lists.cases(desk)
    headers = [column.header for column in listing.columns]
    for case_id, cells in listing.rows():
        cell = dict(zip(headers, cells, strict=True))
        least, most = (None if cell[h] == NOT_SET else cell[h] for h in lists.EXPOSURE.values())
        if days := cell["Offense days"]:
            found[case_id]["Offense days"] = [f"{days:,}"]
            found[case_id]["Exposure (possible, not owed)"] = [range_in_words(least, most)]
    clocks = {clock.id: clock for clock in change.settings.pack.clock}
    deadlines = t.deadline_rows.c
    started = deadlines.opens <= today, ~deadlines.other_reading_only
    for row in change.db.execute(select(t.deadline_rows).where(*started)):
        clock = clocks[row.rule]
        is_open = row.closes > today
        texts = found[row.case_id][clock.id]
        if not clock.is_dated:
            texts += ["Open"] if is_open else []
        elif is_open or row.outcome not in (Outcome.REPLACED, Outcome.STOPPED):
            due = formatting.full_date(moment(row.due_day, row.due_time))
            texts.append(due if is_open else f"{due} (ended)")
    return found


def _dates(day: date | None) -> list[str]:
    return [formatting.full_date(day)] if day else []
