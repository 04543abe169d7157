"""Typing a parcel number or an address fills in the other, the owner and where they get mail."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.editors import Editor, TextEdit
from erosiondesk.office.cases import parcels
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets.values import split_list

OWNERS_ADDRESS = FieldSpec("Owner's mailing address")


class ParcelLookup:
    """It fills only what is blank, or what it filled in itself for another parcel."""

    def __init__(self, desk: Desk, address_hint: str = "", parcels_hint: str = "") -> None:
        self.desk = desk
        self.address = TextEdit(address_hint, partial(parcels.suggest_addresses, desk))
        self.numbers = TextEdit(parcels_hint, self._suggest_numbers)
        self._filled: dict[Editor, str] = {}

    def fill_in(self, owner: Editor, mailing: Editor) -> None:
        self._owner, self._mailing = owner, mailing
        self.address.editingFinished.connect(partial(_if_possible, self._follow_address))
        self.numbers.editingFinished.connect(partial(_if_possible, self._follow_numbers))

    def _follow_address(self) -> None:
        if self.address.value() != self._filled.get(self.address) and not self._is_typed(
            self.numbers
        ):
            found = parcels.by_address(self.desk, self.address.value())
            self._take(found, self.numbers, found.number if found else "")

    def _follow_numbers(self) -> None:
        if self._is_typed(self.numbers):
            found = parcels.by_number(self.desk, "".join(split_list(self.numbers.value())[:1]))
            self._take(found, self.address, found.address if found else "")

    def _take(self, found: parcels.Parcel | None, other: Editor, its_value: str) -> None:
        owner = found.owner if found else ""
        self._put(other, its_value)
        self._put(self._owner, owner)
        is_theirs = keys.name_key(str(self._owner.value())) == keys.name_key(owner)
        self._put(self._mailing, found.mailing if found and is_theirs else "")

    def _put(self, editor: Editor, value: str) -> None:
        if not self._is_typed(editor) and editor.value() != value:
            self._filled[editor] = value
            editor.set_value(value)

    def _is_typed(self, editor: Editor) -> bool:
        return editor.value() not in ("", self._filled.get(editor))

    def _suggest_numbers(self, typed: str) -> list[str]:
        earlier, comma, last = typed.rpartition(",")
        known = parcels.suggest_numbers(self.desk, last)
        return [f"{earlier}, {parcel}" if comma else parcel for parcel in known]


def _if_possible(look_up: Callable[[], None]) -> None:
    """With the server out of reach, the clerk types it all instead."""
    with suppress(Refused):
        look_up()
