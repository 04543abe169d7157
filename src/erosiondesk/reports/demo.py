"""Creating the demo village, complete with sent letters and a saved board packet."""

from datetime import timedelta
from pathlib import Path

from erosiondesk.law import events as ev
from erosiondesk.law.rules.pack import Pack
from erosiondesk.office import demo
from erosiondesk.office.cases import cases
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.enforcement.lists import cases_with_step
from erosiondesk.office.letters import drafts, sent
from erosiondesk.office.letters.available import letters_for
from erosiondesk.reports.board import packet
from erosiondesk.reports.letters import lay_out
from erosiondesk.reports.output import printout


def create_demo(path: Path, pack: Pack, user: str, progress: Progress = no_progress) -> Desk:
    desk = demo.create_demo(path, pack, user, progress=progress)
    with desk.change("Send the demo's letters"):
        for case in cases_with_step(desk, ev.StopWorkPosted, desk.today):
            for kind, about, to in reversed(list(letters_for(desk, case))):
                if isinstance(about, ev.Notice) and about.served and not kind.reminder:
                    draft = drafts.draft(desk, cases.get(desk, case.id), kind, about, to, about.on)
                    sent.send(
                        desk,
                        draft,
                        printout.pdf(desk.settings, lay_out(draft)),
                        about.served,
                        about.on,
                    )
    last = desk.today.replace(day=1) - timedelta(1)
    packet.keep(desk, last.replace(day=1), last, min(last + timedelta(9), desk.today))
    return desk
