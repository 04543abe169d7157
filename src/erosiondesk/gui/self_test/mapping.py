"""The part of the self-test that reads a map file, and shows the map's and the round's forms."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from erosiondesk.geo import files
from erosiondesk.gui.mapping import layer_forms, round_forms
from erosiondesk.gui.mapping.case_map import SurroundingsDialog
from erosiondesk.gui.self_test.visiting import Views, dialog_of
from erosiondesk.gui.shell.window import Window
from erosiondesk.gui.sites.gauge_form import GaugeForm
from erosiondesk.office.mapping import atlas, photo_sorting, site_round
from erosiondesk.problems import Refused
from erosiondesk.reports import maps


def map_and_round(window: Window, folder: Path) -> Views:
    desk, path = window.desk, folder / "Sites.kml"
    count = maps.export_sites(desk, path)
    with files.opened(path) as [layer]:
        if len(files.read(layer).geometries) != count:
            raise Refused("The sites that were exported do not read back.")
    stops = site_round.plan(desk)
    site = atlas.sites(desk, [stop.case.id for stop in stops])[-1]
    case = next(stop.case for stop in stops if stop.case.id == site.case_id)
    photos = photo_sorting.sort_folder(desk, folder)
    starts: dict[str, Callable[[], object]] = {
        "around-a-site": lambda: SurroundingsDialog(window, desk, case, site).open(),
        "load-a-layer": lambda: layer_forms.LayerForm(window, desk, path).start(),
        "remove-a-layer": partial(layer_forms.remove, window, desk),
        "public-gauge": lambda: GaugeForm(window, desk).start(),
        "plan-a-round": lambda: round_forms.RoundForm(window, desk, stops).start(),
        "round-photos": lambda: round_forms.PhotosForm(window, desk, photos).start(),
    }
    for name, start in starts.items():
        yield from dialog_of(f"form-{name}", start, window)
