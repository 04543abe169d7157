"""Checks an office: opens every screen, every party and every tab of every case; drafts letters."""

import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from erosiondesk.atomic_files import file_name, write_atomically
from erosiondesk.gui.case.details_tab import DetailsTab
from erosiondesk.gui.routes import CaseTab, EnforcementView, ToCase, ToParty, ToReview
from erosiondesk.gui.self_test.visiting import each_tab, raising_slot_errors, wait_until_idle
from erosiondesk.gui.shell.screens import SIDEBAR
from erosiondesk.gui.shell.window import Window
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.cases import cases, reviews
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters import checks, drafts
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.people import overview
from erosiondesk.reports.letters.layout import lay_out
from erosiondesk.reports.output import printout


def check_office(app: QApplication, desk: Desk, letters: Path | None = None) -> Iterator[str]:
    """Describe each error, naming its case or screen. With `letters`, write the letters there."""
    yield from find_problems(desk)
    with closing(Window(desk)) as window:
        window.resize(1366, 728)
        with raising_slot_errors():
            window.show()

        def show_tabs() -> None:
            for _ in each_tab("", window):
                wait_until_idle(app, window)

        def show_case(case_id: int) -> None:
            window.go(ToCase(case_id))
            show_tabs()
            for details in window.findChildren(DetailsTab):
                for button in (
                    details.deadlines_button,
                    details.changes_button,
                    details.facts_button,
                ):
                    button.click()
            for view in EnforcementView:
                window.go(ToCase(case_id, CaseTab.ENFORCEMENT, view))
                wait_until_idle(app, window)
            case = cases.get(desk, case_id)
            for review in reviews.rounds(desk, case):
                window.go(ToReview(case_id, review.key))
            _draft_letters(desk, case, letters)

        for screen_id, name in SIDEBAR.items():
            with _reported(f"The {name} screen") as errors:
                window.go(screen_id)
                show_tabs()
            yield from errors
        for case_id, number in cases.all_numbers(desk).items():
            with _reported(number) as errors:
                show_case(case_id)
            yield from errors
        for party_id, (name, *_) in overview.people(desk).rows():
            with _reported(name) as errors:
                window.go(ToParty(party_id), remember=False)
            yield from errors
    window.deleteLater()


@contextmanager
def _reported(subject: str) -> Iterator[list[str]]:
    """Catch any error in the block, and describe it in the list that is given to the block."""
    errors: list[str] = []
    try:
        with raising_slot_errors():
            yield errors
    except Exception as error:  # Whatever it is, the other cases are still checked.
        where = traceback.extract_tb(error.__traceback__)[-1]
        errors.append(f"{subject}: {error!r}, in {Path(where.filename).name}, line {where.lineno}.")


def _draft_letters(desk: Desk, case: Case, folder: Path | None) -> None:
    written: Counter[str] = Counter()
    for letter in letters_for(desk, case):
        draft = drafts.draft(desk, case, *letter)
        is_lacking = any(
            not each.is_warning for each in checks.objections(replace(draft, delivery=""))
        )
        page = lay_out(draft, draft.recipients[0], is_draft=is_lacking)
        if folder:
            name = f"{file_name(case.details.number)}-{letter.kind.id}"
            written[name] += 1
            count = f"-{written[name]}" if written[name] > 1 else ""
            write_atomically(folder / f"{name}{count}.pdf", printout.pdf(desk.settings, page))
