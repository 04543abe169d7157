"""The columns that an old permit log may have."""

from erosiondesk import formatting
from erosiondesk.law.own_values import NO, YES
from erosiondesk.law.rules.pack import Fact
from erosiondesk.office.core import keys
from erosiondesk.spreadsheets import values
from erosiondesk.spreadsheets.columns.contents import Holds
from erosiondesk.spreadsheets.columns.fields import (
    ADDRESS,
    NOTES,
    PARCEL,
    ImportField,
    mailing_address,
)

ROLES = ("applicant", "owner", "contractor")
_PERMIT = "permit erosion control ec"
_AREA = "total area disturb land site affected project"
_ESCROW = "escrow, deposit, surety, bond, letter of credit, security, guarantee"
_RETURN = ("return", "refund", "release")


_HOLDS = {"number": Holds.QUANTITIES, "money": Holds.MONEY, "date": Holds.DATES}
_YES_OR_NO = dict.fromkeys(("y", "true", "x", "1"), YES) | dict.fromkeys(("n", "false", "0"), NO)


def own_field(fact: Fact) -> ImportField:
    """A column is matched to a fact by the fact's name, with or without its unit."""
    names = fact.title.replace(",", ""), fact.title.partition(",")[0]
    return ImportField(fact.title, ",".join(names), _HOLDS.get(fact.type, Holds.TEXT))


def parse_fact(fact: Fact, text: str) -> object:
    spec = fact.spec
    if not spec.choices:
        return text if fact.type == "text" else values.PARSERS[spec.field_type](text)
    known = {keys.key(name): name for name in spec.choices}
    if choice := (known | _YES_OR_NO if fact.type == "yes_no" else known).get(keys.key(text)):
        return choice
    raise ValueError(f"“{text}” is not {formatting.listed(spec.choices, 'or')}")


def _of_escrow(*words: str) -> str:
    return ",".join(f"{kind} {word}" for kind in _ESCROW.split(",") for word in words)


def _party(role: str, other_names: str) -> ImportField:
    names = f"{role}, {role} company, {other_names}, {role} last, {role} full"
    return ImportField(role.capitalize(), names, Holds.WORDS, "name property land general permit")


def _date(label: str, names: str, *, is_usual: bool = False) -> ImportField:
    return ImportField(label, names, Holds.DATES, _PERMIT, is_usual=is_usual)


def _contact_fields(role: str) -> dict[str, ImportField]:
    whose = f"{role.capitalize()}'s"
    bare_first = ", first name" if role == "applicant" else ""
    return {
        f"{role}_first": ImportField(
            f"{whose} first name", f"{role} first{bare_first}", neutral="name"
        ),
        f"{role}_phone": ImportField(f"{whose} phone", f"{role} phone", neutral="number"),
        f"{role}_email": ImportField(f"{whose} email", f"{role} email", neutral="address"),
        f"{role}_mailing": mailing_address(f"{whose} address", f"{role} address", role),
    }


FIELDS = {
    "number": ImportField(
        "Permit number",
        "permit number, record number, case number, apply number, file number, permit, number",
        Holds.NUMBERS,
        _PERMIT,
        cell_pattern=r"[a-z]{1,4}[- ]?\d{2,4}-\d{2,6}",
    ),
    "applicant": _party("applicant", "holder, last name, developer"),
    "owner": _party("owner", "owner contractor"),
    "contractor": _party("contractor", "excavator"),
    "address": ADDRESS,
    "parcel": PARCEL,
    "name": ImportField("Project", "project, subdivision", Holds.WORDS, "name"),
    "description": ImportField(
        "The work", "description, type of work", Holds.WORDS, "work project job permit"
    ),
    "applied": _date("Applied", "apply, receive, submit, file, apply receive"),
    "issued": _date("Issued", "issue, effective, date", is_usual=True),
    "expires": _date(
        "Expires", "expire, valid until, valid through, good until, end, original expire"
    ),
    "extended": _date("Extended to", "extend, extend expire, extend until, new expire"),
    "closed": _date("Closed", "close, complete, final"),
    "status": ImportField("Status", "status mapped, status", Holds.WORDS, "permit current record"),
    "fee": ImportField(
        "Fee",
        "erosion fee, total fee, total cost, fee charge, fee assessed, fee, fee paid, amount paid",
        Holds.MONEY,
        "permit control apply",
        adds="fee",
    ),
    "balance": ImportField("Balance due", "balance, amount due, fee due", Holds.MONEY, "due fee"),
    "acres": ImportField("Area in acres", "acre disturb, acre", Holds.QUANTITIES, _AREA),
    "sq_ft": ImportField("Area in sq ft", "sqft disturb, sqft area", Holds.QUANTITIES, _AREA),
    "area": ImportField("Area with its unit", "disturb, area, site size", Holds.QUANTITIES, _AREA),
    "escrow": ImportField(
        "Escrow or surety",
        f"{_of_escrow('balance')}, {_ESCROW}",
        Holds.MONEY,
        "cash erosion held",
        # The Permits export adds up a case's sureties. The Sureties export has each one's terms.
        unless_beside=("Next step", "Owed", "Surety held"),
    ),
    "escrow_type": ImportField("Kind of surety", _of_escrow("type"), Holds.WORDS),
    "escrow_expires": _date("Surety ends", _of_escrow("expire")),
    "escrow_returned": _date("Escrow returned on", f"{_of_escrow(*_RETURN)}, {', '.join(_RETURN)}"),
    "escrow_refund": ImportField(
        "Escrow amount returned", f"{_of_escrow(*_RETURN)}, {', '.join(_RETURN)}", Holds.MONEY
    ),
    "notes": NOTES,
    **{name: field for role in ROLES for name, field in _contact_fields(role).items()},
}
