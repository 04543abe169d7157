"""Exporting deadlines as a spreadsheet."""

from collections.abc import Callable, Sequence

from erosiondesk.gui.screen import Screen
from erosiondesk.office.agenda.agenda import AgendaItem


def export_items(screen: Screen, name: str, items: Callable[[], Sequence[AgendaItem]]) -> None:
    from erosiondesk.gui.widgets.files import export_table
    from erosiondesk.reports.due import due_table

    desk = screen.desk
    export_table(screen, name, lambda: due_table(desk, items(), desk.now))
