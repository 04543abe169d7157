"""The forms that merge two parties, undo a merge, and edit a firm's contact."""

from typing import Any

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import Banner, what_follows_text
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.office.people import editing, merging, names
from erosiondesk.office.people.editing import Contact
from erosiondesk.problems import Problem, Refused

_OTHER = FieldSpec("The same person or firm is also on file as", FieldType.PARTY, required=True)
_KEEP = FieldSpec(
    "Keep the name", FieldType.CHOICE, required=True, choices={"this": "", "other": ""}
)


class MergeForm(FormDialog):
    """The form that merges a party with its duplicate, with a preview of what would follow."""

    help_topic = HelpTopic.MERGING

    def __init__(self, parent: QWidget, desk: Desk, party: Party) -> None:
        intro = "Letters already sent stay as they were. A merge can be undone."
        super().__init__(parent, f"Merge {party.name}", intro, "Merge", width=620)
        self._desk = desk
        self._party = party
        self._other: Party | None = None
        self._keep = Choice()
        self.fields = self.add_fields()
        self.fields.add("other", _OTHER, desk)
        self.fields.add("keep", _KEEP, editor=self._keep)
        self.follows = Banner()
        self.aside.addWidget(self.follows)
        self.aside.addStretch()
        similar = [each for each in names.similar(desk, party.name) if each.id != party.id]
        self.fields.fill({"other": similar[0].identity} if len(similar) == 1 else {})

    def follow_input(self) -> None:
        name = self.fields.value("other")
        others = [each for each in parties.named(self._desk, name) if each.id != self._party.id]
        self._other = other = others[0] if len(others) == 1 else None
        both = {"this": self._party, "other": other}
        self._keep.offer((k, formatting.dotted(p.name, *p.reach[:1])) for k, p in both.items() if p)
        if not other:
            self.follows.show_text("")
            return
        duplicate, kept = self._pair()
        preview = merging.preview(self._desk, duplicate, kept)
        both_names = (formatting.dotted(p.name, *p.reach[:1]) for p in (duplicate, kept))
        lines = [
            "{} is merged into {}.".format(*both_names),
            f"What moves: {formatting.listed(preview.follows) or 'nothing'}.",
            *preview.details,
            *preview.consequences,
        ]
        text = what_follows_text(lines)
        self.follows.show_text(text, Tone.WARNING if preview.consequences else Tone.INFO)

    def check_fields(self) -> None:
        """Both parties are on file, so there is no new name to question."""
        if not self._other:
            raise Refused(Problem("Pick the other party from the list.", "other"))

    def save(self) -> None:
        merging.merge(self._desk, *self._pair())
        self.accept()

    def _pair(self) -> tuple[Party, Party]:
        """The duplicate, and the party that is kept."""
        assert self._other
        is_this_kept = self._keep.value() == "this"
        return (self._other, self._party) if is_this_kept else (self._party, self._other)


def undo_merge(parent: QWidget, desk: Desk, party: Party) -> None:
    if not (merged := merging.merged_into(desk, party)):
        messages.tell(parent.window(), f"Nobody has been merged into {party.name}.")
        return

    def save(values: dict[str, Any]) -> None:
        merging.undo(desk, merged[int(values["which"])], party)

    choices = {str(n): formatting.dotted(p.name, *p.reach[:1]) for n, p in enumerate(merged)}
    specs = {"which": FieldSpec("Separate", FieldType.CHOICE, required=True, choices=choices)}
    intro = (
        "It gets back the cases, money, sureties and violations that it had. "
        f"Anything recorded since the merge stays with {party.name}."
    )
    RecordForm(
        parent, desk, "Undo a merge", specs, save, intro=intro, verb="Undo the merge"
    ).start()


def edit_contact(parent: QWidget, desk: Desk, party: Party, contact: Contact | None = None) -> None:
    def save(values: dict[str, Any]) -> None:
        editing.save_contact(desk, party, contact, Contact(**values))

    def remove() -> None:
        editing.save_contact(desk, party, contact, None)
        form.accept()

    heading = contact.name if contact else "Add a contact"
    form = RecordForm(
        parent, desk, heading, specs_of(Contact), save, values=contact, intro=party.name
    )
    if contact:
        form.add_secondary_button("Remove", lambda: form.attempt(remove, checked=False))
    form.start()
