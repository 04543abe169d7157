"""The Details tab of a case: its facts and conditions, every deadline, and who changed what."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from erosiondesk import formatting
from erosiondesk.gui.agenda.item_panel import ItemPanel
from erosiondesk.gui.case.lines import deadline_lines
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets.audit_lines import audit_lines
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law import events as ev
from erosiondesk.law.replay.permit import Permit
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, Case


class DetailsTab(QWidget):
    """Three views, of which only the visible one is filled."""

    help_topic = HelpTopic.CASE

    views: QStackedWidget
    facts_button: QPushButton
    deadlines_button: QPushButton
    changes_button: QPushButton
    details: LineList
    conditions: LineList
    deadlines: LineList
    panel: ItemPanel
    changes: LineList

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "details_tab", DetailsTab)
        for index, button in enumerate(
            (self.facts_button, self.deadlines_button, self.changes_button)
        ):
            button.clicked.connect(partial(self._switch_to, index))
        self.deadlines.picked.connect(
            lambda item: self.panel.show_item(self._desk, item, on_its_case=True)
        )

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk, self._case = desk, case
        if self.facts_button.isChecked():
            self.details.show_lines(_details(case, desk.today))
            self.conditions.show_lines(_conditions(case, desk.today))
        elif self.deadlines_button.isChecked():
            every = deadline_lines(desk, case, finished_too=True)[::-1]
            self.deadlines.show_lines(every, "This case has no deadlines yet.", pick=True)
        else:
            self.changes.show_lines(audit_lines(audit_trail.history(desk, case.id)))

    def _switch_to(self, index: int) -> None:
        self.views.setCurrentIndex(index)
        self.show_case(self._desk, self._case)


def _details(case: Case, today: date) -> list[Line]:
    case_summary = case.assessment.result.summary_on(today)
    site = case.assessment.result.site_on(case_summary.applied or today)
    lines = [
        Line(text, name)
        for name, text in replace(case.details, site=case.site).in_words().items()
        if name not in ROLES.values()
    ]
    if not case.is_from_old_log and (plan := case.rules.plan(site, case_summary.applied or today)):
        lines.append(Line(plan.wording, "Plan", plan.citation))
    dates = {
        "Applied": case_summary.applied,
        "Issued": case_summary.issued,
        "Expires": case_summary.expires,
    }
    permit = case.assessment.result.permit_on(today)
    is_counted = permit and permit.old_log and not permit.old_log.expires
    notes = (
        {"Expires": "Counted from the issue date. The old log gives none."} if is_counted else {}
    )
    lines += [
        Line(formatting.full_date(day), name, notes.get(name, ""))
        for name, day in dates.items()
        if day
    ]
    lines.append(
        Line("Not set" if case_summary.fee is None else formatting.dollars(case_summary.fee), "Fee")
    )
    permits = case.assessment.result.permits
    for earlier in reversed(permits[: permits.index(permit)] if permit else []):
        lines += _earlier_permit(case, earlier)
    if case.extra:
        lines.append(heading("Also on record"))
        lines += [Line(text, name) for name, text in case.extra.items()]
    return lines


def _earlier_permit(case: Case, permit: Permit) -> list[Line]:
    dates = {"Issued": permit.issued, "Expires": permit.expires, "Replaced": permit.replaced_on}
    return [
        heading("An earlier permit (deemed approved)" if permit.is_deemed else "An earlier permit"),
        *(Line(formatting.full_date(day), name) for name, day in dates.items() if day),
        *(replace(line, lead="Condition") for line in _added_conditions(case, permit)),
    ]


def _conditions(case: Case, today: date) -> list[Line]:
    """The permit's conditions: those added for it, then the ordinance's standard ones."""
    permit = case.assessment.result.permit_on(today)
    standard = case.rules.permit_conditions((permit.issued if permit else None) or today, today)
    return [
        *(_added_conditions(case, permit) if permit else ()),
        *(Line(rule.wording, detail=rule.citation) for rule in standard),
    ]


def _added_conditions(case: Case, permit: Permit) -> Iterator[Line]:
    for event in case.assessment.result.added_conditions(permit):
        how = "Set on appeal," if isinstance(event, ev.AppealDecided) else "Added"
        yield Line(event.conditions, detail=f"{how} {formatting.full_date(event.on)}", strong=True)
