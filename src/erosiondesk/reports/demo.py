"""Creating the demo village, complete with sent letters and a saved board packet."""

from datetime import date, timedelta
from pathlib import Path

from erosiondesk.law import events as ev
from erosiondesk.law.rules.pack import Pack
from erosiondesk.office import demo
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.enforcement.lists import cases_with_step
from erosiondesk.office.letters import checks, drafts, outbox
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.kinds import KINDS
from erosiondesk.reports.board import packet
from erosiondesk.reports.letters import printing

_LEFT_IN_THE_OUTBOX = timedelta(12)


def create_demo(path: Path, pack: Pack, user: str) -> Desk:
    desk = demo.create_demo(path, pack, user)
    add_paper(desk)
    return desk


def add_paper(desk: Desk) -> None:
    with desk.change("Send the demo's letters"):
        _send_notices(desk)
        since = desk.today - _LEFT_IN_THE_OUTBOX
        waiting = [each for each in outbox.all_waiting(desk) if not each.kind.reminder]
        outbox.skip(desk, [x for x in waiting if _called_for_on(x) < since], "Left out of the demo")
        extended = next(x.context.case for x in waiting if x.kind.id == "extension")
        _send_a_letter_in_error(desk, extended)
    last = desk.today.replace(day=1) - timedelta(1)
    packet.keep(desk, last.replace(day=1), last, min(last + timedelta(9), desk.today))


def _called_for_on(draft: Draft) -> date:
    letter = draft.context
    return letter.event_date if letter.about else letter.summary.issued or letter.on


def _send_notices(desk: Desk) -> None:
    for case in cases_with_step(desk, ev.StopWorkPosted, desk.today):
        for kind, about, to in reversed(list(letters_for(desk, case))):
            if isinstance(about, ev.Notice) and about.served and kind.served and not kind.reminder:
                draft = drafts.draft(desk, cases.get(desk, case.id), kind, about, to, about.on)
                if not checks.objections(draft):
                    printing.send([draft], lambda pdf: None)


def _send_a_letter_in_error(desk: Desk, case: Case) -> None:
    """Its entry is voided, which leaves its withdrawal in the Outbox."""
    timeline.record(desk, case, ev.AmendmentPermitted(on=desk.today, changes="Move the stockpile."))
    case = cases.get(desk, case.id)
    letter = drafts.draft(desk, case, KINDS["amendment_permission"], case.entries[-1].event)
    printing.send([letter], lambda pdf: None)
    timeline.void(desk, cases.get(desk, case.id), case.entries[-1].id, "Entered on the wrong case")
