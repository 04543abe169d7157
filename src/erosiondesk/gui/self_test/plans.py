"""The part of the self-test that shows the plan viewer, the soil-loss worksheet and photos."""

from collections.abc import Callable

from erosiondesk.gui.recording.photo_forms import TiePhotoForm, VisitPhotosForm
from erosiondesk.gui.recording.photos_editor import view_documents
from erosiondesk.gui.review.plan_forms import PinForm, PlanForm
from erosiondesk.gui.review.soil_loss_form import SoilLossForm
from erosiondesk.gui.routes import ScreenId, ToReview
from erosiondesk.gui.self_test.visiting import Views, dialog_of
from erosiondesk.gui.shell.due_everywhere import DueDialog
from erosiondesk.gui.shell.window import Window
from erosiondesk.office import several_offices
from erosiondesk.office.cases import cases, reviews
from erosiondesk.office.documents import documents, photos


def plans_and_photos(window: Window, photographed_id: int) -> Views:
    desk = window.desk
    queued = [(each.case, reviews.rounds(desk, each.case)) for each in reviews.queue(desk)]
    case, (first, second) = next(each for each in queued if len(each[1]) == 2)
    window.go(ScreenId.REVIEW_DESK)
    for name, case_id in (("review", queued[0][0].id), ("review-round-2", case.id)):
        window.go(ToReview(case_id))
        yield name, window
    files = documents.of_case(desk, case.id)
    site = cases.get(desk, photographed_id)
    photo = photos.of_case(desk, site)[0]
    due = several_offices.due_in([desk.location], desk)
    starts: dict[str, Callable[[], object]] = {
        "plan": lambda: PlanForm(window, desk, case.id, second, files, second.revision).start(),
        "pin": lambda: PinForm(window, desk, case.id, first, None, first.pins[0], None).start(),
        "soil-loss": lambda: SoilLossForm(
            window, desk, case, first, first.worksheets[0], print
        ).start(),
        "photos": lambda: VisitPhotosForm(window, desk, site, photo.visit).start(),
        "tie-photo": lambda: TiePhotoForm(window, desk, site, photo.document).start(),
        "viewer": lambda: view_documents(window, desk, site, photo.document),
        "all-offices": lambda: DueDialog(window, due, print).open(),
    }
    for name, start in starts.items():
        yield from dialog_of(f"form-{name}", start, window)
