"""The map of the village, with what is known about the place that is clicked."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.geo import shapes
from erosiondesk.geo.drawing import Symbol
from erosiondesk.geo.place import Place
from erosiondesk.gui.enforcement.opening_form import OpeningForm
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.intake.details_form import IntakeForm
from erosiondesk.gui.mapping import layer_forms
from erosiondesk.gui.mapping.map_view import MapView
from erosiondesk.gui.routes import CaseTab, ToCase
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.cases import cases, parcels, related
from erosiondesk.office.cases.parcels import Parcel
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.mapping import atlas
from erosiondesk.office.mapping.layers import LIMITS, PARCELS
from erosiondesk.problems import Problem, Refused
from erosiondesk.reports import maps

_NO_LAYERS = (
    "No map is loaded yet. Get your county's parcels from its land information office, or free "
    "from the Wisconsin State Cartographer's Office (sco.wisc.edu/parcels). The DNR's open data "
    "has waters and wetlands. Then press Layers, Load a layer."
)
_OPEN, _ALL = "open", "all"
_SITE_FILES = "GeoJSON (*.geojson);;KML, for Google Earth (*.kml)"


class MapTab(QWidget):
    help_topic = HelpTopic.MAP

    filter: Choice
    out_button: QPushButton
    in_button: QPushButton
    whole_button: QPushButton
    layers_button: QPushButton
    advice: Banner
    map: MapView
    here: LineList
    apply_button: QPushButton
    complaint_button: QPushButton
    pin_button: QPushButton

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        load_form(self, "map_tab", MapTab)
        self._screen, self._desk = screen, screen.desk
        self._atlas = atlas.Atlas([], {})
        self._sites: list[atlas.MappedSite] = []
        self._place: Place | None = None
        self._parcel = Parcel("", "", "", "")
        by_symbol = ((each.name, each.label) for each in Symbol)
        self.filter.offer([(_OPEN, "Open sites"), (_ALL, "Every site"), *by_symbol])
        self.filter.changed.connect(self.refresh)
        self.in_button.clicked.connect(lambda: self.map.zoom_by(2))
        self.out_button.clicked.connect(lambda: self.map.zoom_by(0.5))
        self.whole_button.clicked.connect(self._show_the_village)
        menu = QMenu(self)
        menu.addAction("Load a layer…", partial(layer_forms.load, screen, self._desk))
        menu.addAction("Remove a layer…", partial(layer_forms.remove, screen, self._desk))
        menu.addAction("Export the sites…", self.export)
        self.layers_button.setMenu(menu)
        self.map.clicked.connect(self._pick)
        self.here.opened.connect(self._open)
        self.apply_button.clicked.connect(self._take_an_application)
        self.complaint_button.clicked.connect(self._take_a_complaint)
        self.pin_button.clicked.connect(self._pin)

    def refresh(self) -> None:
        before, self._atlas = self._atlas, atlas.load(self._desk)
        shown = self.filter.value()
        every = atlas.sites(self._desk, with_finished=shown in (_ALL, Symbol.FINISHED.name))
        self._sites = [x for x in every if shown in (_OPEN, _ALL, x.marker.symbol.name)]
        self.advice.show_text("" if self._atlas.layers else _NO_LAYERS, Tone.INFO)
        if before.sources != self._atlas.sources:
            self._show_the_village()
        self._screen.retitled.emit(
            "Sites and rain", f"{formatting.counted(len(self._sites), 'site')} on the map"
        )
        self._pick(self._place)

    def export(self) -> None:
        desk = self._desk
        files.save_as(self, "Sites", _SITE_FILES, lambda path, _: maps.export_sites(desk, path))

    def _show_the_village(self) -> None:
        layers = self._atlas.layers
        village = layers.get(LIMITS) or layers.get(PARCELS) or next(iter(layers.values()), None)
        self.map.fit(village.geometries if village else None)

    def _pick(self, place: Place | None) -> None:
        desk, self._place = self._desk, place
        number = self._atlas.parcel_at(place) if place else ""
        self._parcel = next(
            iter(parcels.listed(desk, number) if number else ()), Parcel(number, "", "", "")
        )
        lines = {
            site.case_id: Line(site.title, detail=site.status.label, value=site.case_id)
            for site in self._sites
            if place and self.map.is_near(place, site.place)
        }
        if number:
            for each in related.related_cases(desk, CaseDetails(parcels=(number,))):
                about = formatting.dotted(each.status.label, each.stage)
                lines[each.case_id] = Line(each.title, detail=about, value=each.case_id)
            about = formatting.dotted(self._parcel.address, self._parcel.owner)
            lines = {0: Line(f"Parcel {number}", detail=about, strong=True)} | lines
        empty = "No parcel or site is here." if place else "Click a site or a parcel."
        self.here.show_lines(list(lines.values()), empty)
        for button in (self.apply_button, self.complaint_button, self.pin_button):
            button.setEnabled(bool(place))
        chosen = self._atlas.land_of([number]) if number else None
        if place and chosen is None:
            chosen = shapes.widened(shapes.point(place), 20)
        self.map.show_map(self._atlas.layers, [site.marker for site in self._sites], chosen)

    def _open(self, case_id: int | None) -> None:
        if case_id:
            self._screen.go(ToCase(case_id, CaseTab.SITE))

    def _opened_here(self, case_id: int) -> None:
        """A new case that has no parcel is pinned where it was started."""
        if self._place and not cases.get(self._desk, case_id).details.parcels:
            atlas.pin(self._desk, case_id, self._place)
        self._screen.go(ToCase(case_id))

    def _take_an_application(self) -> None:
        parcel = self._parcel
        known = CaseDetails(
            address=parcel.address,
            parcels=(parcel.number,) * bool(parcel.number),
            parties={"owner": Party(parcel.owner, address=parcel.mailing)} if parcel.owner else {},
        )
        form = IntakeForm(self, self._desk, known)
        form.taken.connect(self._opened_here)
        form.start()

    def _take_a_complaint(self) -> None:
        parcel, form = self._parcel, OpeningForm(self, self._desk)
        owner = {"owner": parcel.owner, "owner_address": parcel.mailing}
        form.site.fill({"address": parcel.address, "parcels": parcel.number} | owner)
        form.opened.connect(self._opened_here)
        form.start()

    def _pin(self) -> None:
        desk, place = self._desk, self._place

        def save(values: dict[str, Any]) -> None:
            if not (case := cases.by_number(desk, values["number"])):
                raise Refused(Problem("No case has that number.", "number"))
            atlas.pin(desk, case.id, place)

        specs = {"number": FieldSpec("Case number", required=True)}
        intro = "This is for a site that has no parcel, or is on one corner of a large one."
        RecordForm(self, desk, "Pin a site here", specs, save, intro=intro, verb="Pin it").start()
