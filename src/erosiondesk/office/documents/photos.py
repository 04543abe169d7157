"""The photos of village inspections, as evidence: when and where each was taken, and by whom."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from msgspec import Struct
from sqlalchemy import func, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.law import events as ev
from erosiondesk.office.core import case_loading, keys
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import documents
from erosiondesk.office.documents.documents import Document
from erosiondesk.pages.exif import Capture
from erosiondesk.problems import Refused, refuse_if_any
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import tables as t

NOT_RECORDED = "Not recorded"
SPECS = {
    "caption": FieldSpec("Caption", hint="What it shows"),
    "photographer": FieldSpec("Taken by", hint="The inspector"),
}


class Photo(Struct, frozen=True):
    """A document, with the visit that it is a photo of."""

    document: Document
    visit: ev.VillageInspection

    @property
    def photographer(self) -> str:
        return self.document.photographer or self.visit.inspector

    @property
    def taken(self) -> str:
        taken_at = self.document.capture.taken_at
        return formatting.full_date(taken_at) if taken_at else ""

    @property
    def warning(self) -> str:
        return date_warning(self.document.capture, self.visit.on)

    @property
    def finding(self) -> ev.Finding | None:
        """The finding that it is tied to, if the visit still has one about that BMP."""
        name = self.document.finding.casefold()
        return next(
            (each for each in self.visit.findings if each.practice.casefold() == name), None
        )

    def facts(self) -> dict[str, str]:
        """What an exhibit says about it, by label."""
        return {
            "Visit": formatting.full_date(self.visit.when),
            "Finding": str(self.finding or self.document.finding),
            "Taken": " ".join(
                [self.taken or NOT_RECORDED, *["(not the day of the visit)"] * bool(self.warning)]
            ),
            "Place": self.document.capture.place or NOT_RECORDED,
            "Photographer": self.photographer or NOT_RECORDED,
        }


class PhotoEntry(Struct, frozen=True):
    """What staff enter about a new file, or about a document that the case already has."""

    source: Path | Document
    caption: str = ""
    finding: str = ""
    photographer: str = ""


def date_warning(capture: Capture, visit_day: date) -> str:
    if capture.taken_at is None or capture.taken_at.date() == visit_day:
        return ""
    taken = formatting.short_date(capture.taken_at)
    return f"It was taken on {taken}, but the visit was on {formatting.short_date(visit_day)}."


def of_case(desk: Desk, case: Case) -> list[Photo]:
    """The photos of the case's visits, by number. Those of a voided visit are left out."""
    visits = {e.order: e for e in case.events if isinstance(e, ev.VillageInspection)}
    found = (
        Photo(each, visits[each.event_order])
        for each in documents.of_case(desk, case.id)
        if each.event_order in visits
    )
    return sorted(found, key=lambda photo: photo.document.photo_number or 0)


def as_evidence(every: Iterable[Photo], visits: Iterable[ev.Event]) -> list[Photo]:
    """The photos of those visits, less any that show a BMP that was found in order."""
    orders = {visit.order for visit in visits}
    own = (photo for photo in every if photo.visit.order in orders)
    return [photo for photo in own if not photo.finding or photo.finding.is_deficient]


def numbers(photos: Iterable[Photo]) -> str:
    """'Photo 1' or 'Photos 1, 2 and 5'. Blank if there are none."""
    each = [
        f"{photo.document.photo_number}{' (taken on another day)' if photo.warning else ''}"
        for photo in photos
    ]
    return f"{'Photos' if len(each) > 1 else 'Photo'} {formatting.listed(each)}" if each else ""


def save(
    desk: Desk,
    case_id: int,
    visit_order: int | None,
    entries: Sequence[PhotoEntry],
    progress: Progress = no_progress,
) -> None:
    """Save these as photos of that visit, or with None as photos of no visit."""
    documents.check_sizes([each.source for each in entries if isinstance(each.source, Path)])
    refuse_if_any(
        problem
        for entry in entries
        for name, spec in SPECS.items()
        if (problem := spec.problem(name, getattr(entry, name)))
    )
    with desk.change("Describe a photo") as change:
        case = case_loading.get(change.db, change.settings.rules, case_id)
        visits = {e.order: e for e in case.events if isinstance(e, ev.VillageInspection)}
        if visit_order and visit_order not in visits:
            raise Refused("That visit has been voided.")
        for done, entry in enumerate(entries):
            _save(
                change, case_id, visit_order, entry, visits, partial(progress, done, len(entries))
            )


def _save(
    change: Change,
    case_id: int,
    visit_order: int | None,
    entry: PhotoEntry,
    visits: dict[int, ev.VillageInspection],
    on_chunk: partial[None],
) -> None:
    source = entry.source
    original = source if isinstance(source, Document) else None
    caption, photographer = keys.tidy(entry.caption), keys.tidy(entry.photographer)
    finding = entry.finding if visit_order else ""
    number = original.photo_number if original else None
    if visit_order and not number:
        last = select(func.max(t.documents.c.photo_number)).filter_by(case_id=case_id)
        number = (change.db.scalar(last) or 0) + 1
    values = {
        "caption": caption,
        "finding": finding,
        "photographer": photographer,
        "photo_number": number,
    }

    def in_words(order: int | None, *texts: str) -> dict[str, str]:
        visit = formatting.full_date(visits[order].when) if order in visits else ""
        labels = ("Document", "Visit", "Caption", "Finding", "Taken by")
        return {k: v for k, v in zip(labels, (source.name, visit, *texts), strict=True) if v}

    before = {}
    if isinstance(source, Document):
        before = in_words(source.event_order, source.caption, source.finding, source.photographer)
        documents.update_unless_changed(change, source, event_order=visit_order, **values)
    elif not documents.add(change, case_id, source, on_chunk, visit_order, **values):
        raise Refused(f"{source.name} is the same picture as another of this visit. Take it off.")
    after = in_words(visit_order, caption, finding, photographer)
    if after != before or (original and original.event_order != visit_order):
        change.audit(case_id, before, after)
