"""Loading a map layer, and removing one."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import files, messages
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.mapping import layers
from erosiondesk.problems import Problem, Refused

_MAP_FILES = "Map files (*.zip *.shp *.gpkg *.geojson *.json *.kml *.kmz *.gdbtable);;All files (*)"
_ALWAYS = {
    "layer": FieldSpec("It holds", FieldType.CHOICE, "Choose one", choices=layers.TITLES),
    "municipality": FieldSpec("Keep only this municipality", hint="Blank, to keep them all"),
    "updates_existing": FieldSpec("Update owners and addresses that have changed", FieldType.FLAG),
}
#: Each is shown only once a file has turned out to need it.
_IF_NEEDED = {
    "sheet": FieldSpec("Its layer"),
    "crs": FieldSpec("Coordinate system", hint="An EPSG code, such as 3071"),
    "number": FieldSpec("Column of parcel numbers"),
    "is_confirmed": FieldSpec("Load it anyway", FieldType.FLAG),
}
_ROWS_NAMED = 5


def load(parent: QWidget, desk: Desk) -> None:
    if path := files.choose_to_open(parent, "Load a map layer", _MAP_FILES):
        LayerForm(parent, desk, path).start()


def remove(parent: QWidget, desk: Desk) -> None:
    loaded = {f"{layers.TITLES[x.layer]}: {x}": x for x in layers.sources(desk)}
    if not loaded:
        messages.tell(parent, "No layer is loaded.")
        return

    def save(values: dict[str, Any]) -> None:
        if not values["source"]:
            raise Refused(Problem("Choose the layer.", "source"))
        layers.remove(desk, loaded[values["source"]])

    spec = FieldSpec("Layer", FieldType.CHOICE, "Choose one", choices={x: x for x in loaded})
    intro = "No case changes, and the parcel list stays."
    RecordForm(
        parent, desk, "Remove a layer", {"source": spec}, save, intro=intro, verb="Remove"
    ).start()


class LayerForm(FormDialog):
    help_topic = HelpTopic.MAP

    def __init__(self, parent: QWidget, desk: Desk, path: Path) -> None:
        intro = "Load the limits or the parcels first, so that only what is near them is kept."
        intro *= not {layers.PARCELS, layers.LIMITS} & {x.layer for x in layers.sources(desk)}
        super().__init__(parent, f"Load {path.name}", intro, "Load", width=600)
        self._desk, self._path, self._owner = desk, path, parent
        self.fields = self.add_fields()
        self.fields.add_all(_ALWAYS | _IF_NEEDED)
        for name in _IF_NEEDED:
            self.fields.set_shown(name, False)
        self.fields.fill({"layer": next(iter(layers.suggested_by(path.stem)), None)})
        self.body.addStretch()

    def follow_input(self) -> None:
        for name in ("municipality", "updates_existing"):
            self.fields.set_shown(name, self.fields.value("layer") == layers.PARCELS)

    def show_refusal(self, refusal: Refused) -> None:
        for name in _IF_NEEDED.keys() & {problem.field for problem in refusal.problems}:
            self.fields.set_shown(name, True)
        super().show_refusal(refusal)

    def save(self) -> None:
        from erosiondesk.spreadsheets import map_importing

        def tell(loaded: map_importing.Loaded) -> None:
            rejected = (f"Row {x.row}: {x.reason}" for x in loaded.rejected[:_ROWS_NAMED])
            self.accept()
            messages.tell(self._owner, "\n\n".join([str(loaded), *loaded.notices, *rejected]))

        values = self.fields.values()
        if not values["layer"]:
            raise Refused(Problem("Say what the file holds.", "layer"))
        columns = {"number": number} if (number := values.pop("number")) else {}
        job = map_importing.MapJob(self._path, columns=columns, **values)
        self.work("Loading the layer…", partial(map_importing.load, self._desk, job), tell)
