"""Setting a sheet's scale and measuring on it."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial

from PySide6.QtCore import QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QMenu

from erosiondesk import formatting
from erosiondesk.gui.review import plan_forms
from erosiondesk.gui.review.measurement import Measurement, Reading, Tool
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.viewer.viewer import Viewer
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import link_button, menu_text
from erosiondesk.law.review import measuring, plan_checks
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import scales
from erosiondesk.office.documents.documents import Document

_MEASURE_AGAIN = (
    "The scale has changed. Any checklist figure that you measured on this sheet still has its "
    "old value, so measure it again."
)


class MeasuringTools(QObject):
    """The tool that is in use on a viewer, and the note that gives its result."""

    #: The name of a checklist figure, and the value that was measured for it.
    figure_measured = Signal(str, object)
    #: A click on the page that is not part of a measurement, and whether it is to place a pin.
    clicked = Signal(object, bool)

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._viewer = viewer
        self._measurement: Measurement | None = None
        self._reading = Reading("")
        self._files: Mapping[object, Document] = {}
        self._figures: Mapping[str, str] = {}
        self._applied_for: Decimal | None = None
        self._after_scale: Tool | None = None
        #: What the note says while no tool is in use.
        self.standing_note = ""
        menu = QMenu(viewer)
        menu.addAction("Set the scale…", self._ask_scale)
        for text, tool in {"Length": Tool.LENGTH, "Area": Tool.AREA, "Slope": Tool.SLOPE}.items():
            menu.addAction(text, partial(self.start, tool))
        self.button = link_button("Measure", menu)
        self._use_menu = QMenu(viewer)
        self._use_button = link_button("Use as", self._use_menu)
        self.done_button = link_button("Done")
        self.done_button.clicked.connect(self.stop)
        for button in (self._use_button, self.done_button):
            viewer.note_buttons.addWidget(button)
        viewer.canvas.markup.append(self._paint)
        viewer.canvas.clicked.connect(self._click)
        viewer.canvas.double_clicked.connect(self._finish)
        viewer.canvas.hovered.connect(self._hover)
        viewer.add_key(["Return", "Enter"], self._finish)
        viewer.add_key(["Backspace"], self._take_back)

    @property
    def is_in_use(self) -> bool:
        return bool(self._measurement or self._reading.text)

    def follow(
        self,
        desk: Desk,
        files: Mapping[object, Document],
        figures: Mapping[str, str],
        applied_for: Decimal | None,
    ) -> None:
        """`figures` has the label of each checklist figure that can be filled, by its name."""
        self._desk, self._files, self._figures, self._applied_for = (
            desk,
            files,
            figures,
            applied_for,
        )

    def start(self, tool: Tool) -> None:
        if tool not in (Tool.SCALE, Tool.PIN) and not self._scale():
            self._ask_scale(then=tool)
            return
        self._measurement = Measurement(tool)
        self._show()
        self._viewer.canvas.setFocus()

    def stop(self) -> None:
        self._measurement = None
        self._show()

    def _scale(self) -> Decimal | None:
        document = self._files.get(self._viewer.key)
        known = scales.of_case(self._desk, document.case_id) if document else {}
        return known.get((document.id, self._viewer.number)) if document else None

    def _ask_scale(self, then: Tool | None = None) -> None:
        self._after_scale = then
        page = self._viewer.page
        from_points = partial(self.start, Tool.SCALE)
        if page and page.is_true_size:
            plan_forms.ask_scale(
                self._viewer, self._desk, page, self._scale(), self._set_scale, from_points
            )
        elif page:
            from_points()

    def _set_scale(self, scale: Decimal) -> None:
        viewer = self._viewer
        old = self._scale()
        scales.save(self._desk, self._files[viewer.key], viewer.number, scale)
        if old and old != scale:
            QTimer.singleShot(0, self, partial(messages.tell, viewer, _MEASURE_AGAIN))
        self._measurement = None
        if self._after_scale:
            self.start(self._after_scale)
        elif viewer.page and viewer.page.is_true_size:
            shown = round(scale, 2)
            self._show(
                Reading(f"The scale is {formatting.scale(shown)}.", shown, plan_checks.SCALES)
            )
        else:
            self._show(Reading("The scale is set."))

    def _click(self, place: QPointF) -> None:
        measurement = self._measurement
        if not measurement or measurement.tool is Tool.PIN:
            if measurement:
                self.stop()
            self.clicked.emit(place, bool(measurement))
            return
        measurement.add((place.x(), place.y()))
        self._show()
        if measurement.is_finished:
            label = "Distance, ft" if measurement.tool is Tool.SCALE else "Drop in elevation, ft"
            plan_forms.ask_feet(
                self._viewer, self._desk, label, partial(self._use_feet, measurement)
            )

    def _use_feet(self, measurement: Measurement, feet: Decimal) -> None:
        if measurement.tool is Tool.SCALE:
            self._set_scale(round(feet / measuring.inches_along(measurement.path), 4))
        else:
            measurement.drop_ft = feet
            self._show()

    def _finish(self) -> None:
        if self._measurement and self._measurement.tool in (Tool.LENGTH, Tool.AREA):
            self._measurement.is_finished = True
            self._show()

    def _take_back(self) -> None:
        if self._measurement:
            self._measurement.take_back()
            self._show()

    def _hover(self, place: QPointF) -> None:
        if self._measurement and self._measurement.path and not self._measurement.is_finished:
            self._measurement.pointer = place.x(), place.y()
            self._viewer.canvas.update()

    def _show(self, reading: Reading | None = None) -> None:
        measurement, viewer = self._measurement, self._viewer
        if measurement:
            reading = measurement.reading(self._scale(), self._applied_for)
        self._reading = reading = reading or Reading("")
        text = f"{reading.text} {reading.warning}".strip() or self.standing_note
        viewer.show_note(text, Tone.WARNING if reading.warning else Tone.INFO)
        self._use_menu.clear()
        for name in (each for each in reading.figures if each in self._figures):
            use = partial(self.figure_measured.emit, name, reading.value)
            self._use_menu.addAction(menu_text(self._figures[name]), use)
        self._use_button.setVisible(not self._use_menu.isEmpty())
        viewer.canvas.setCursor(
            Qt.CursorShape.CrossCursor if measurement else Qt.CursorShape.OpenHandCursor
        )
        viewer.canvas.update()

    def _paint(self, painter: QPainter, transform: QTransform) -> None:
        if self._measurement:
            self._measurement.paint(painter, transform)
