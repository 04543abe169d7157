"""The page of one person or firm: what a clerk needs when they phone."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton

from erosiondesk import formatting
from erosiondesk.gui.forms.party_form import PartyForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.people import forms
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.gui.routes import CaseTab, Route, ToCase, ToParty
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.mail.drafting import addresses_in
from erosiondesk.municipality import worded
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import STOP_WORK, Party
from erosiondesk.office.people import editing, merging, overview
from erosiondesk.office.people.editing import CallNote, Contact
from erosiondesk.office.people.overview import Matter
from erosiondesk.problems import Refused
from erosiondesk.reports import party_statement


class PartyScreen(Screen):
    """A party's cases, debts, sureties, violations, letters, calls and contacts."""

    help_topic = HelpTopic.PEOPLE

    owed: Banner
    held: Banner
    violations: Banner
    summary: ElidedLabel
    edit_button: QPushButton
    more_button: QPushButton
    statement_button: QPushButton
    table: ListTable
    matters: LineList
    note_box: QLineEdit
    note_button: QPushButton
    history: LineList
    contact_button: QPushButton
    contacts: LineList

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "party", PartyScreen)
        self._party_id = 0
        self.party = Party("")
        for pill in (self.owed, self.held, self.violations):
            pill.setWordWrap(False)
        more = QMenu(self)
        more.addAction(
            "Merge with a duplicate…", lambda: forms.MergeForm(self, desk, self.party).start()
        )
        more.addAction("Undo a merge…", lambda: forms.undo_merge(self, desk, self.party))
        more.addAction("Remove…", self._remove)
        add_mnemonics(more)
        self.more_button.setMenu(more)
        self.edit_button.clicked.connect(lambda: self._open(self.party))
        self.statement_button.clicked.connect(self._show_statement)
        self.contact_button.clicked.connect(lambda: forms.edit_contact(self, desk, self.party))
        self.note_box.returnPressed.connect(self._save_note)
        self.note_button.clicked.connect(self._save_note)
        self.table.opened.connect(self.case_wanted)
        for lines in (self.matters, self.history, self.contacts):
            lines.opened.connect(self._open)
        self.setFocusProxy(self.table)

    @property
    def way_back(self) -> Route:
        return ToParty(self._party_id)

    def follow_route(self, route: Route) -> None:
        assert isinstance(route, ToParty)
        self._party_id = route.party_id

    def refresh(self) -> None:
        found = overview.of(self.desk, self._party_id)
        is_same = found.party.id == self.party.id
        self.party = party = found.party
        self.retitled.emit(party.name, "")
        self.summary.show_text(formatting.dotted(party.contact, party.phone))
        owed, held = map(overview.total, (found.owes, found.held))
        self.owed.show_text(
            f"{formatting.dollars(owed)} owed" if owed else "Nothing owed",
            Tone.WARNING if owed else Tone.GOOD,
        )
        self.held.show_text(f"{formatting.dollars(held)} held" if held else "", Tone.INFO)
        count = len(found.violations)
        open_count = formatting.counted(count, "open violation") if count else ""
        trouble = formatting.dotted(STOP_WORK if found.orders else "", open_count)
        self.violations.show_text(trouble, Tone.DANGER)
        self.table.show_listing(found.cases, "No case names them.", keep_place=is_same)
        matters = {
            "Orders in force": self._lines(found.orders, CaseTab.ENFORCEMENT),
            "Owes": self._lines(found.owes),
            "On the tax roll, for the county to collect": self._lines(found.on_tax_roll),
            worded("The village holds"): self._lines(found.held),
            "Open violations": self._lines(found.violations, CaseTab.ENFORCEMENT),
        }
        self.matters.show_lines(sectioned(matters), "Nothing is owed, held or open.")
        calls = list(map(self._note_line, editing.notes_of(self.desk, party)))
        history = {"Calls": calls, "Recent letters": self._lines(found.letters)}
        self.history.show_lines(sectioned(history), "No calls or letters yet.")
        self.contacts.show_lines(self._contact_lines(), "No contact details yet.")

    def leave(self) -> None:
        """A note that was typed but not saved is not lost."""
        if self.note_box.text().strip():
            try:
                self._save_note()
            except Refused as refusal:
                messages.tell(self.window(), f"{refusal}\n\nYour note: {self.note_box.text()}")
                self.note_box.clear()

    def export(self) -> None:
        files.export_table(self, f"Cases of {self.party.name}", self.table.as_shown())

    def _lines(self, matters: Sequence[Matter], tab: CaseTab = CaseTab.TIMELINE) -> list[Line]:
        return [
            Line(
                each.what,
                detail=each.where,
                trail=formatting.short_date(each.day, self.desk.today)
                if each.day
                else formatting.dollars(each.amount),
                value=ToCase(each.case_id, tab),
            )
            for each in matters
        ]

    def _note_line(self, note: CallNote) -> Line:
        day = formatting.short_date(self.desk.local(note.entered_at).date(), self.desk.today)
        return Line(
            note.text, detail=self.desk.settings.name_of(note.entered_by), trail=day, value=note
        )

    def _contact_lines(self) -> list[Line]:
        party = self.party
        people = (
            Line(c.name, detail=formatting.dotted(c.title, c.phone, c.email), value=c)
            for c in editing.contacts_of(self.desk, party)
        )
        merged = merging.merged_into(self.desk, party)
        with self.desk.read() as db:
            other_names = parties.other_names(db, [party.id or 0])
        former = other_names.keys() - {party.name, *(each.name for each in merged)}
        sections = {
            "Merged": [Line(p.name, detail=formatting.dotted(p.contact, *p.reach)) for p in merged],
            "Former names": [Line(name) for name in sorted(former)],
        }
        return [*_own_lines(party), *people, *sectioned(sections)]

    def _open(self, chosen: Route | Party | Contact | CallNote) -> None:
        match chosen:
            case Route():
                self.go(chosen)
            case Party():
                PartyForm(self, self.desk, chosen).start()
            case Contact():
                forms.edit_contact(self, self.desk, self.party, chosen)
            case CallNote():
                remove = partial(editing.remove_note, self.desk, self.party, chosen)
                messages.ask(
                    self.window(),
                    f"Remove this note?\n\n{chosen.text}",
                    "Remove",
                    "Keep it",
                    remove,
                )

    def _save_note(self) -> None:
        if text := self.note_box.text().strip():
            editing.add_note(self.desk, self.party, text)
            self.note_box.clear()

    def _remove(self) -> None:
        if why := editing.why_in_use(self.desk, self.party):
            messages.tell(self.window(), why)
            return
        question = f"Remove {self.party.name}, with any contacts and notes of calls?"
        remove = partial(editing.remove, self.desk, self.party)
        messages.ask(self.window(), question, "Remove", "Keep it", remove)

    def _show_statement(self) -> None:
        title = f"Statement for {self.party.name}"
        in_background(
            self,
            "Writing the statement…",
            lambda _: party_statement.as_pdf(self.desk, self._party_id),
            lambda pdf: (
                PdfDialog(self, title, pdf)
                .with_email(self.desk, addresses_in(self.party.email))
                .open()
            ),
        )


def _own_lines(party: Party) -> Iterator[Line]:
    if party.contact or party.reach:
        detail = "\n".join(party.reach)
        yield Line(party.contact or "Main contact", detail=detail, value=party)
