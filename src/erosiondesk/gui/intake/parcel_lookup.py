"""Filling in a site's address, parcel number and owner from the parcel list."""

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
    """Address and parcel editors. Typing in one fills in the other, the owner and their address.

    It never overwrites what the user typed: it fills only what is blank or what it filled before.
    """

    def __init__(self, desk: Desk, address_hint: str = "", parcels_hint: str = "") -> None:
        self.desk = desk
        self.address = TextEdit(address_hint, partial(parcels.suggest_addresses, desk))
        self.numbers = TextEdit(parcels_hint, self._suggest_numbers)
        self._filled: dict[Editor, str] = {}
        self._found: parcels.Parcel | None = None

    def fill_in(self, owner: Editor, mailing: Editor) -> None:
        """Turn on the lookups, with these editors for the owner and their mailing address."""
        self._owner = owner
        self._mailing = mailing
        self.address.editingFinished.connect(partial(_ignoring_refusal, self._follow_address))
        self.numbers.editingFinished.connect(partial(_ignoring_refusal, self._follow_numbers))
        owner.changed.connect(self._follow_owner)

    def _follow_owner(self) -> None:
        """The parcel list's mailing address is its own owner's, and no other's."""
        found = self._found
        is_same = found and keys.name_key(str(self._owner.value())) == keys.name_key(found.owner)
        self._autofill(self._mailing, found.mailing if found and is_same else "")

    def _follow_address(self) -> None:
        is_autofilled = self.address.value() == self._filled.get(self.address)
        if not is_autofilled and not self._is_typed(self.numbers):
            found = parcels.by_address(self.desk, self.address.value())
            self._fill_from(found, self.numbers, found.number if found else "")

    def _follow_numbers(self) -> None:
        if self._is_typed(self.numbers):
            found = parcels.by_number(self.desk, "".join(split_list(self.numbers.value())[:1]))
            self._fill_from(found, self.address, found.address if found else "")

    def _fill_from(self, found: parcels.Parcel | None, other: Editor, other_value: str) -> None:
        self._found = found
        self._autofill(other, other_value)
        self._autofill(self._owner, found.owner if found else "")
        self._follow_owner()

    def _autofill(self, editor: Editor, value: str) -> None:
        if not self._is_typed(editor) and str(editor.value()) != str(value):
            self._filled[editor] = value
            editor.set_value(value)

    def _is_typed(self, editor: Editor) -> bool:
        return str(editor.value()) not in ("", self._filled.get(editor))

    def _suggest_numbers(self, typed: str) -> list[str]:
        earlier, comma, last = typed.rpartition(",")
        known = parcels.suggest_numbers(self.desk, last)
        return [f"{earlier}, {parcel}" if comma else parcel for parcel in known]


def _ignoring_refusal(look_up: Callable[[], None]) -> None:
    """Run a lookup, ignoring a refusal: if the server is unreachable, the clerk types it in."""
    with suppress(Refused):
        look_up()
