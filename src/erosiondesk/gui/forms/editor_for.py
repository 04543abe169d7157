"""Choosing the editor for a field."""

from datetime import date

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import (
    Choice,
    ChoiceList,
    DateEdit,
    Editor,
    Flag,
    LongTextEdit,
    ParsedEdit,
    TextEdit,
)
from erosiondesk.gui.forms.party_edit import PartyEdit, PartyList
from erosiondesk.office.core.desk import Desk
from erosiondesk.spreadsheets import values


def editor_for(spec: FieldSpec, desk: Desk | None) -> Editor:
    """The editor for a field's type.

    With no desk, as during setup, today's date comes from this PC.
    """
    match spec.field_type:
        case FieldType.TEXT:
            return TextEdit(spec.hint)
        case FieldType.PARTY if desk:
            return PartyEdit(desk, spec.hint)
        case FieldType.PARTIES if desk:
            return PartyList(desk)
        case FieldType.LONG_TEXT:
            return LongTextEdit(spec.hint)
        case FieldType.DATE:
            return DateEdit(spec, lambda: desk.today if desk else date.today())
        case FieldType.FLAG:
            return Flag(spec.label)
        case FieldType.CHOICE:
            choice = Choice(is_open=spec.is_open)
            blank = [] if spec.required else [(None, spec.hint)]
            choice.offer([*blank, *spec.choices.items()])
            return choice
        case FieldType.LIST:
            return ChoiceList(spec)
    return ParsedEdit(spec, values.PARSERS[spec.field_type])
