"""One list of what is due in all the offices that this user has opened."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk.gui.agenda.lines import item_line
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.shell.recent_offices import Opener, recent
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.line_list import LineList
from erosiondesk.office import several_offices
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.several_offices import DueInOffice
from erosiondesk.office_location import parse_location


def show_due(window: QWidget, desk: Desk, open_office: Opener) -> None:
    work = partial(several_offices.due_in, [*map(parse_location, recent())], desk)
    in_background(
        window,
        "Reading each office…",
        work,
        lambda found: DueDialog(window, found, open_office).open(),
    )


class DueDialog(ViewDialog):
    """One list, soonest first, of what each village owes. Opening a line opens its case."""

    help_topic = HelpTopic.OFFICES

    def __init__(
        self, parent: QWidget, offices: Sequence[DueInOffice], open_office: Opener
    ) -> None:
        self.lines = LineList()
        self.lines.setAccessibleName("Due in all offices")
        title = f"Due in the next {several_offices.DAYS_AHEAD} days, in all offices"
        super().__init__(parent, title, self.lines, width=1040, height=700)
        names = recent()
        every = [(item, x.desk, x.location) for x in offices for item in x.items if x.desk]
        lines = [
            replace(
                item_line(item, desk, desk.now),
                trail=desk.settings.village.name,
                value=(location, item.case_id),
            )
            for item, desk, location in sorted(every, key=lambda x: (x[0].warn_on, x[0].rank))
        ]
        self.lines.show_lines(lines, "Nothing is due in those that were read.", pick=True)
        self.notice.show_text(
            "\n".join(
                f"{names.get(str(x.location), x.location)}: {x.trouble}"
                for x in offices
                if x.trouble
            )
        )
        self._open_office = open_office
        self.lines.opened.connect(self._open)
        self.add_button("Open the case", self._open)

    def _open(self) -> None:
        if chosen := self.lines.value:
            self.close()
            self._open_office(*chosen)
