"""What can go along with a letter. Each is a merge field, which is empty if there is none."""

from erosiondesk import formatting
from erosiondesk.fields import describe
from erosiondesk.law import events as ev
from erosiondesk.law.review.checklist import ReviewRound
from erosiondesk.law.review.soil_loss import SoilLoss
from erosiondesk.office.cases import reviews
from erosiondesk.office.documents import photos as photo_records
from erosiondesk.office.documents.photos import Photo
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import a_snapshot, bullets, merge_field

_OF_A_VISIT = (
    "inspector",
    "weather",
    "met_with",
    "site_seen",
    "sediment_left",
    "plan_on_site",
    "log_on_site",
)


def review_of(letter: LetterContext) -> ReviewRound | None:
    about = letter.about
    return reviews.round_decided_by(letter.desk, letter.case, about) if about else None


def photos_of(letter: LetterContext) -> list[Photo]:
    """A report has its visit's photos. A notice has those of the visits that it cites."""
    every = photo_records.of_case(letter.desk, letter.case)
    if isinstance(letter.about, ev.VillageInspection):
        return [photo for photo in every if photo.visit.order == letter.about.order]
    visits = (visit for each in letter.violations for visit in letter.sightings(each))
    return photo_records.as_evidence(every, visits)


def observations(visit: ev.VillageInspection) -> dict[str, str]:
    """What a visit's report prints besides its findings, by label."""
    labels = {ev.own_specs(ev.VillageInspection)[name].label for name in _OF_A_VISIT}
    return {label: text for label, text in describe(visit).items() if label in labels}


def visit_facts(about: ev.Event | None) -> list[str]:
    """Every text that a report prints from its visit. There are none for another kind of event."""
    if not isinstance(about, ev.VillageInspection):
        return []
    return [*observations(about).values(), *map(str, about.findings)]


@merge_field("photos", "Photos, as a list", substance=a_snapshot)
def photos(letter: LetterContext) -> str:
    return bullets(
        formatting.dotted(each.document.title, str(each.finding or ""))
        for each in photos_of(letter)
    )


@merge_field("marked_sheets", "Marked-up sheets, as a list of their comments", substance=a_snapshot)
def marked_sheets(letter: LetterContext) -> str:
    review = review_of(letter)
    return bullets(map(str, review.pins)) if review else ""


@merge_field("soil_loss", "Soil-loss worksheet, as its result", substance=a_snapshot)
def soil_loss(letter: LetterContext) -> str:
    review = review_of(letter)
    return " ".join(str(SoilLoss(sheet)) for sheet in review.worksheets) if review else ""


@merge_field("permittee_form", "Form for notices and the log, as its name", substance=a_snapshot)
def permittee_form(letter: LetterContext) -> str:
    return "The form for your notices and inspection log"


OF_A_REVIEW = (soil_loss, marked_sheets)
