"""A case's own small map, and what is around the site."""

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.mapping.map_view import MapView
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.labels import label
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.core.records import Case
from erosiondesk.office.mapping import atlas, surroundings
from erosiondesk.office.mapping.atlas import MappedSite
from erosiondesk.problems import Refused
from erosiondesk.reports.output.table import Table

_NO_PLACE = "This site is not on the map. Check its parcel numbers, or pin it under Sites and rain."
_DISTANCES = (100, 200, 300, 500, 1000)
_MAILING_LIST = [Column(x, width=30) for x in ("Owner", "Mailing address", "Parcel", "Address")]


def _show(view: MapView, desk: Desk, site: MappedSite) -> None:
    view.show_map(atlas.load(desk).layers, [site.marker], site.shape)
    view.fit(site.shape)


class CaseMap(QWidget):
    """The small map on the Site tab."""

    def __init__(self) -> None:
        super().__init__()
        self._map, self._absent = MapView(), label(_NO_PLACE, "muted")
        self._map.setMinimumHeight(60)
        self._button = QPushButton("Waters and neighbors…")
        self._button.setProperty("role", "link")
        self._button.clicked.connect(lambda: SurroundingsDialog(self, *self._about).open())
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 0, 8, 4)
        column.addWidget(self._map, 1)
        column.addWidget(self._button)
        column.addWidget(self._absent)

    def show_case(self, desk: Desk, case: Case) -> None:
        found = atlas.sites(desk, [case.id])
        for part in (self._map, self._button):
            part.setVisible(bool(found))
        self._absent.setHidden(bool(found))
        for site in found:
            self._about = desk, case, site
            _show(self._map, desk, site)


class SurroundingsDialog(ViewDialog):
    help_topic = HelpTopic.CASE_MAP

    def __init__(self, parent: QWidget, desk: Desk, case: Case, site: MappedSite) -> None:
        content, view = QWidget(), MapView()
        super().__init__(parent, f"Around {case.plain_title}", content)
        self._desk, self._case, self._site = desk, case, site
        self._lines, self._feet = LineList(), Choice()
        self._lines.setAccessibleName("Around the site")
        row = QHBoxLayout(content)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(view, 3)
        row.addWidget(self._lines, 2)
        self._feet.setAccessibleName("Neighbors within")
        self._feet.offer([(feet, f"Neighbors within {feet:,} ft") for feet in _DISTANCES])
        self._feet.changed.connect(self._list)
        self.add_control(self._feet)
        self.add_button("Export the mailing list…", self._export)
        if site.is_pinned:
            self.add_button("Take off its pin", self._unpin)
        start = "the edge of its parcels" if site.shape.area else "its pin"
        caution = f"Distances are from {start}, by the map. They are not a survey."
        self.notice.show_text(caution, Tone.NEUTRAL)
        _show(view, desk, site)
        self._list()

    def _list(self) -> None:
        about = atlas.load(self._desk), self._site, self._case
        self._neighbors = surroundings.neighbors(self._desk, *about, self._feet.value())
        facts = [
            Line(
                f"{each.label}: {each.text}",
                detail=each.source and f"From {each.source}",
                strong=each.is_warning,
            )
            for each in surroundings.facts(*about)
        ]
        neighbors = [
            Line(
                each.owner or "No owner is listed",
                detail=formatting.dotted(each.mailing or "No mailing address", each.number),
            )
            for each in self._neighbors
        ]
        self._lines.show_lines(sectioned({"From the map": facts, "Neighbors": neighbors}))

    def _export(self) -> None:
        rows = [[x.owner, x.mailing, x.number, x.address] for x in self._neighbors]
        table = Table("Neighbors", _MAILING_LIST, rows)
        files.export_table(self, f"Neighbors of {self._site.number}", lambda: table)

    def _unpin(self) -> None:
        try:
            atlas.pin(self._desk, self._case.id, None)
        except Refused as refusal:
            messages.tell(self, str(refusal))
        else:
            self.close()
