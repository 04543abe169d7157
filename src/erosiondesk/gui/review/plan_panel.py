"""The plan beside the checklist: the viewer, with a round's revision, pins and tools."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QTransform
from PySide6.QtWidgets import QFrame, QMenu, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.gui import theme
from erosiondesk.gui.review import plan_forms
from erosiondesk.gui.review.measurement import Tool
from erosiondesk.gui.review.measuring_tools import MeasuringTools
from erosiondesk.gui.viewer.viewer import Viewable, Viewer
from erosiondesk.gui.viewer.windows import ViewerWindow
from erosiondesk.gui.widgets import messages, painting
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.files import choose_several
from erosiondesk.gui.widgets.labels import link_button
from erosiondesk.law.review.checklist import Pin, PlanRevision, ReviewRound
from erosiondesk.law.review.plan_checks import PLAN_CHECKS, PlanFigures
from erosiondesk.office.cases import reviews
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import documents
from erosiondesk.office.documents.documents import Document
from erosiondesk.office.inbox import filing
from erosiondesk.office.inbox.filing import Filed
from erosiondesk.pages.opening import has_pages
from erosiondesk.pages.overlay import LEGEND
from erosiondesk.progress import Progress
from erosiondesk.reports.inspections.marked_sheets import PIN_COLOR

_NO_FILES = "To read the plan here, choose Plan, Attach a revision."
_PIN_RADIUS = 11


class PlanPanel(QFrame):
    """Shows a case's plans. It opens each round beside the revision that the round reviewed."""

    #: A new `Pin` at the place that was clicked, or the saved one that is there.
    pin_wanted = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "card")
        self.viewer = viewer = Viewer(if_none=_NO_FILES)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(8, 8, 8, 8)
        self._column.addWidget(viewer)
        self.tools = MeasuringTools(viewer)
        self._files: dict[object, Document] = {}
        self._round: ReviewRound | None = None
        self._shown_for: tuple[object, ...] = ()
        self._is_open = False
        self._legend = ""
        self._own_window: ViewerWindow | None = None
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._pin_button = link_button("Pin")
        self._pin_button.clicked.connect(lambda: self.tools.start(Tool.PIN))
        for button in (self.tools.button, self._pin_button, link_button("Plan", self._menu)):
            viewer.tools.addWidget(button)
        viewer.canvas.markup.append(self._paint_pins)
        viewer.page_changed.connect(self._follow_page)
        self.tools.clicked.connect(self._click)
        self.tools.done_button.pressed.connect(self._end_overlay)

    @property
    def document(self) -> Document | None:
        return self._files.get(self.viewer.key)

    def show_round(
        self, desk: Desk, case: Case, every: Sequence[ReviewRound], shown: ReviewRound | None
    ) -> None:
        self._desk, self._case, self._rounds, self._round = desk, case, every, shown
        self._is_open = bool(shown and shown.review.is_open(desk.today))
        reviewed = {each.revision.document_id for each in every if each.revision}
        current = documents.of_case(desk, case.id)
        kept = documents.of_case(desk, case.id, removed_too=True)
        files = [
            each
            for each in kept
            if each.id in reviewed
            or (each in current and has_pages(each.suffix) and not each.event_order)
        ]
        files.sort(key=lambda each: (each.suffix != ".pdf", -each.id))
        self._files = {each.id: each for each in files}
        self.viewer.offer([Viewable.of(desk, each, self._about(each)) for each in files])
        own = shown.revision.document_id if shown and shown.revision else None
        shown_for = case.id, shown and shown.key, own or tuple(self._files)
        if shown_for != self._shown_for:
            self._shown_for = shown_for
            self.viewer.show_file(own or self._likely_plan(shown))
        checks = [PLAN_CHECKS.get(i.requirement.check) for i in shown.items] if shown else []
        names = [name for check in filter(None, checks) for name in check.fields if self._is_open]
        figures = {name: specs_of(PlanFigures)[name].label for name in names}
        self.tools.follow(desk, self._files, figures, shown.site.disturbed_sq_ft if shown else None)
        self._enable_tools()
        self.viewer.canvas.update()

    def go_to(self, pin: Pin) -> None:
        if pin.document_id in self._files:
            place = QPointF(pin.x, pin.y)
            canvas = self.viewer.canvas
            self.viewer.show_file(pin.document_id, pin.page, lambda: canvas.bring_into_view(place))

    def _likely_plan(self, shown: ReviewRound | None) -> object:
        """The newest file, unless nothing has been attached since an earlier round was decided."""
        earlier = [x for x in self._rounds if shown and x.number < shown.number and x.revision]
        newest = next(iter(self._files.values()), None)
        if not (earlier and newest):
            return newest and newest.id
        last = max(earlier, key=lambda each: each.number)
        is_newer = self._desk.local(newest.added_at).date() >= last.review.closes
        return newest.id if is_newer or not last.revision else last.revision.document_id

    def _about(self, document: Document) -> str:
        named = [
            each
            for each in self._rounds
            if each.revision and each.revision.document_id == document.id
        ]
        own = self._round
        if own and own in named:
            is_newest = document.id == max(
                x.id for x in self._files.values() if x.suffix == document.suffix
            )
            newer = "" if is_newest or not self._is_open else " A newer file is attached."
            return f"Round {own.number} reviews {own.revision}.{newer}"
        if named:
            numbers = formatting.listed(
                str(each.number) for each in sorted(named, key=lambda r: r.number)
            )
            earlier = f"Reviewed in round {numbers}: {named[0].revision}. "
        else:
            earlier = ""
        if own and own.revision:
            return f"{earlier}This is not the plan of round {own.number}."
        return earlier + (
            "Your first mark makes this file the round's plan." if self._is_open else ""
        )

    def _fill_menu(self) -> None:
        menu, viewer = self._menu, self.viewer
        menu.clear()
        menu.addAction("Attach a revision…", self._attach)
        naming = menu.addAction("Name this round's plan…", lambda: self._name(None))
        overlay = menu.addAction("Overlay another revision…", self._ask_overlay)
        overlay.setEnabled(bool(viewer.page) and len(self._files) > 1)
        printing = menu.addAction("Print this review…", self._print)
        for action in (naming, printing):
            action.setEnabled(bool(self._round))
        if self._own_window and self._own_window.isVisible():
            menu.addAction("Put it back beside the checklist", self._own_window.close)
        else:
            menu.addAction("Open in its own window", self._open_own_window)

    def _attach(self) -> None:
        desk, case_id = self._desk, self._case.id

        def work(progress: Progress) -> Filed:
            return filing.file(desk, case_id, filing.read(paths, progress), progress)

        if paths := choose_several(self.viewer, "Attach a revision of the plan"):
            in_background(self.viewer, "Attaching…", work, self._name_attached)

    def _name_attached(self, filed: Filed) -> None:
        every = documents.of_case(self._desk, self._case.id)
        plans = [x for x in every if x.id in filed.document_ids and has_pages(x.suffix)]
        if filed.notes:
            messages.tell(self.viewer, "\n".join(filed.notes))
        elif self._is_open and plans:
            self._files = {each.id: each for each in plans} | self._files
            self._name(reviews.as_plan(plans[0], self._rounds))

    def _name(self, plan: PlanRevision | None) -> None:
        assert self._round
        in_view = reviews.as_plan(self.document, self._rounds) if self.document else None
        files = list(self._files.values())
        plan = plan or self._round.revision or in_view
        plan_forms.PlanForm(
            self.viewer, self._desk, self._case.id, self._round, files, plan
        ).start()

    def _ask_overlay(self) -> None:
        others = [each for each in self._files.values() if each is not self.document]
        reviewed = {each.revision.document_id for each in self._rounds if each.revision}
        others.sort(key=lambda each: each.id not in reviewed)

        def overlay(key: int, number: int) -> None:
            self._legend = LEGEND.format(other=f"“{self._files[key].title}”")
            self.viewer.overlay(key, number)

        plan_forms.ask_overlay(self.viewer, self._desk, others, self.viewer.number, overlay)

    def _end_overlay(self) -> None:
        if self.viewer.is_overlaid and not self.tools.is_in_use:
            self.viewer.overlay(None)

    def _print(self) -> None:
        from erosiondesk.gui.printing.printers import PdfDialog
        from erosiondesk.reports.inspections.review import review_pdf

        desk, case, review_round = self._desk, self._case, self._round
        assert review_round
        title = f"{case.details.number} Plan review, round {review_round.number}"
        in_background(
            self.viewer,
            "Gathering the review…",
            lambda progress: review_pdf(desk, case, review_round),
            lambda pdf: PdfDialog(self.viewer, title, pdf).with_email(desk, case_id=case.id).open(),
        )

    def _open_own_window(self) -> None:
        if not self._own_window:
            self._own_window = ViewerWindow(self, "Plan viewer")
            self._own_window.finished.connect(self._take_back)
        self._own_window.show_with(self.viewer)
        self.hide()

    def _take_back(self) -> None:
        self._column.addWidget(self.viewer)
        self.show()

    def _follow_page(self) -> None:
        self.tools.standing_note = self._legend if self.viewer.is_overlaid else ""
        self.tools.stop()
        self._enable_tools()

    def _enable_tools(self) -> None:
        self.tools.button.setEnabled(bool(self.viewer.page))
        self._pin_button.setEnabled(bool(self.viewer.page) and self._is_open)

    def _pins(self) -> list[Pin]:
        here = self.viewer.key, self.viewer.number
        every = self._round.pins if self._round else ()
        return [pin for pin in every if (pin.document_id, pin.page) == here]

    def _click(self, place: QPointF, is_placing: bool) -> None:
        viewer, document, page = self.viewer, self.document, self.viewer.page
        if is_placing and document and page:
            same_sheet = (pin.sheet for pin in self._pins())
            where = {"document_id": document.id, "page": viewer.number}
            sheet = next(same_sheet, page.name)
            x, y = round(place.x(), 1), round(place.y(), 1)
            self.pin_wanted.emit(Pin(number=0, **where, x=x, y=y, sheet=sheet, comment=""))
            return
        to_screen = viewer.canvas.transform.map
        for pin in self._pins():
            offset = to_screen(QPointF(pin.x, pin.y)) - to_screen(place)
            if max(abs(offset.x()), abs(offset.y())) <= _PIN_RADIUS:
                is_own = self._round and any(pin in i.marking.pins for i in self._round.items)
                if self._is_open and is_own:
                    self.pin_wanted.emit(pin)
                else:
                    messages.tell(viewer, str(pin))
                return

    def _paint_pins(self, painter: QPainter, transform: QTransform) -> None:
        for pin in self._pins():
            disk = QRect(0, 0, 2 * _PIN_RADIUS, 2 * _PIN_RADIUS)
            disk.moveCenter(transform.map(QPointF(pin.x, pin.y)).toPoint())
            painter.setPen(Qt.GlobalColor.white)
            painter.setBrush(QColor(PIN_COLOR))
            painter.drawEllipse(disk)
            font = theme.font(12, strong=True)
            painting.line_of_text(painter, disk, str(pin.number), font, "white", painting.CENTER)
