"""A deadline's explanation in a dialog of its own."""

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.agenda.item_panel import ItemPanel
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.office.agenda.agenda import AgendaItem
from erosiondesk.office.core.desk import Desk


class ExplanationDialog(ViewDialog):
    """An `ItemPanel` in a dialog, for screens that have no space for the panel."""

    def __init__(self, parent: QWidget, desk: Desk, item: AgendaItem, *, on_its_case: bool) -> None:
        panel = ItemPanel()
        super().__init__(parent, item.title, panel, width=420, height=600)
        self.panel = panel
        panel.setMaximumWidth(self.maximumWidth())
        self.panel.show_item(desk, item, on_its_case=on_its_case)
        for button in (self.panel.act_button, self.panel.violation_button):
            button.owner = parent
            button.chosen.connect(self.close)
        self.panel.case_wanted.connect(self.close)
