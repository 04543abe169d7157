"""The surety forms. Those that change a surety take the holdings of a case or of a surety."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, specs_of
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.money.payment_form import PaymentForm
from erosiondesk.gui.money.pick_form import act_on_one
from erosiondesk.law import events as ev
from erosiondesk.law.explain.ladder import stay_warning
from erosiondesk.office.cases import cases, related
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import sureties
from erosiondesk.office.money.ledger import AMOUNT, AMOUNT_OR_ALL, ON, REASON
from erosiondesk.office.money.sureties import Holding, Surety, SuretyTerm
from erosiondesk.problems import Problem, Refused

Holdings = Sequence[Holding]
Values = dict[str, Any]


def post(parent: QWidget, desk: Desk, case: Case) -> None:
    """Open the form that records a bond or a letter of credit."""

    def save(values: Values) -> None:
        surety, term = _pop_instrument(values)
        sureties.post(desk, case, surety, term, **values)

    specs = {"on": replace(ON, label="Received on"), "amount": AMOUNT, **_instrument_specs(desk)}
    needed, calculation = sureties.still_needed(desk, case)
    depositor = case.permittee
    form = RecordForm(
        parent,
        desk,
        ev.SuretyPosted.action,
        specs,
        save,
        values={"on": desk.today, "amount": needed, "depositor": depositor},
        intro="\n".join(filter(None, [case.title, calculation])),
        verb="Record",
    )
    if ev.CASH in desk.rules.pack.surety_types:
        form.add_secondary_button("It is cash escrow…", form.discard)
        form.other_button.clicked.connect(lambda: take_escrow(parent, desk, case))
    form.start()


def take_escrow(parent: QWidget, desk: Desk, case: Case) -> None:
    PaymentForm(parent, desk, case, for_escrow=True).start()


def increase(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    def save(held: Holding, values: Values) -> None:
        sureties.increase(desk, held.case, held.surety.id, **values)

    specs = {"amount": replace(AMOUNT, label="Amount added")}
    _open_form(
        parent,
        desk,
        "Increase the surety",
        holdings,
        specs,
        save,
        "To add cash, use Take a payment.",
    )


def share(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    """Open the form that moves part of a surety to another permit."""

    def save(held: Holding, values: Values) -> None:
        if not (to := cases.by_number(desk, values.pop("to"))):
            raise Refused(Problem("No case has that permit number.", "to"))
        sureties.share(desk, held.case, held.surety.id, to, **values)

    specs = {
        "to": FieldSpec("To permit number", required=True),
        "amount": replace(AMOUNT, label="Its share of the surety"),
    }
    intro = "The share is moved from this one, so the surety's total stays the same."
    _open_form(parent, desk, ev.SuretyShared.action, holdings, specs, save, intro)


def take_share(parent: QWidget, desk: Desk, case: Case) -> None:
    """Open the form that moves part of another case's surety to this one."""
    act_on_one(
        parent,
        desk,
        "Take a share of a surety",
        options=[(each, in_words(each)) for each in related.sureties_to_share(desk, case)],
        if_none="No surety is held elsewhere in this development, or for this case's parties.",
        specs={"amount": replace(AMOUNT, label="This case's share")},
        save=lambda held, values: sureties.share(desk, held.case, held.surety.id, case, **values),
        intro=f"{case.title}. The share is moved here, so the surety's total stays the same.",
        values={"amount": sureties.still_needed(desk, case)[0]},
    )


def renew(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    def save(held: Holding, values: Values) -> None:
        term = SuretyTerm(values.pop("expires"), values.pop("renews"))
        sureties.renew(desk, held.case, held.surety.id, term, **values)

    term = specs_of(SuretyTerm)
    specs = term | {
        "expires": replace(term["expires"], label="New expiration date", hint="", required=True)
    }
    intro = (
        "This applies to every permit that the surety covers. "
        "You can also use it to correct a wrong expiration date."
    )
    _open_form(parent, desk, ev.SuretyRenewed.action, holdings, specs, save, intro)


def substitute(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    """Open the form that replaces a surety with a new one."""

    def save(held: Holding, values: Values) -> None:
        surety, term = _pop_instrument(values)
        sureties.substitute(desk, held.case, held.surety.id, surety, term, **values)

    intro = "The old one is released, and this one takes over the same amount for each permit."
    _open_form(parent, desk, "Replace the surety", holdings, _instrument_specs(desk), save, intro)


def release(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    def save(held: Holding, values: Values) -> None:
        sureties.release(desk, held.case, held.surety.id, **values)

    specs = {"amount": AMOUNT_OR_ALL, "reason": FieldSpec("Remarks")}
    is_cash = any(held.surety.type == ev.CASH for held in holdings)
    intro = "Cash is returned to whoever posted it." if is_cash else ""
    _open_form(parent, desk, ev.SuretyReleased.action, holdings, specs, save, intro)


def draw(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    def save(held: Holding, values: Values) -> None:
        sureties.draw(desk, held.case, held.surety.id, **values)

    intro = ["A draw goes toward the village's work: first its interest, then its cost."]
    amount = None
    if holding := next((each for each in holdings if each.share.held), None):
        case = holding.case
        if unpaid := case.village_work(desk.today).balance:
            amount = min(unpaid, holding.share.held)
            intro.append(f"{formatting.dollars(unpaid)} is unpaid today.")
        intro.append(
            stay_warning(case.assessment.result.enforcement(desk.today), case.rules, desk.today)
        )
    specs = {"amount": AMOUNT, "reason": REASON}
    _open_form(parent, desk, ev.SuretyDraw.action, holdings, specs, save, " ".join(intro), amount)


def edit(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    original = holdings[0].surety

    def save(values: Values) -> None:
        sureties.edit(desk, original, Surety(type=original.type, **values))

    specs = {name: spec for name, spec in specs_of(Surety).items() if name != "type"}
    RecordForm(parent, desk, original.name, specs, save, values=original).start()


#: What can be done with a surety that is on file, by menu label.
CHANGES: dict[str, Callable[[QWidget, Desk, Holdings], None]] = {
    "Release…": release,
    "Renew…": renew,
    "Increase…": increase,
    "Replace…": substitute,
    "Share with another permit…": share,
    "Draw on it…": draw,
    "Edit its details…": edit,
}


def in_words(holding: Holding) -> str:
    case = holding.case
    return formatting.dotted(
        case.details.number,
        case.lot.label if case.lot else "",
        holding.surety.name,
        formatting.dollars(holding.share.held),
        holding.surety.depositor,
    )


def _open_form(
    parent: QWidget,
    desk: Desk,
    heading: str,
    holdings: Holdings,
    specs: Mapping[str, FieldSpec],
    save: Callable[[Holding, Values], object],
    intro: str = "",
    amount: Decimal | None = None,
) -> None:
    """Open a form that acts on one of the holdings that still has an amount held."""
    held = [each for each in holdings if each.share.held]
    options = [(each, in_words(each)) for each in held]
    values = {"depositor": held[0].surety.depositor, "renews": held[0].share.renews} if held else {}
    act_on_one(
        parent,
        desk,
        heading,
        options=options,
        if_none="No surety is held here.",
        specs=specs,
        save=save,
        intro=intro,
        values=values | {"amount": amount},
    )


def _instrument_specs(desk: Desk) -> dict[str, FieldSpec]:
    """The fields for a bond or a letter of credit, limited to the types the ordinance accepts."""
    accepted = {
        kind: ev.SURETY_TYPES[kind] for kind in desk.rules.pack.surety_types if kind != ev.CASH
    }
    specs = specs_of(Surety)
    kind = replace(specs["type"], choices=accepted)
    issuer = replace(specs["issuer"], required=True)
    return specs | {"type": kind, "issuer": issuer} | specs_of(SuretyTerm)


def _pop_instrument(values: Values) -> tuple[Surety, SuretyTerm]:
    """Remove the instrument's fields from the form's values, and return it and its term."""
    surety = Surety(**{name: values.pop(name) for name in specs_of(Surety)})
    return surety, SuretyTerm(**{name: values.pop(name) for name in specs_of(SuretyTerm)})
