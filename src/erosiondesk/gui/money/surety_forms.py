"""The surety forms. Those that change a surety take the holdings of a case or of a surety."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, specs_of
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money.money_form import MoneyForm, Values, act_on_one
from erosiondesk.gui.money.payment_form import PaymentForm, suggest_the_permittee
from erosiondesk.gui.money.payment_panel import ESCROW
from erosiondesk.law import events as ev
from erosiondesk.law.explain.ladder import stay_warning
from erosiondesk.municipality import worded
from erosiondesk.office.cases import cases, related
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import releases, sureties
from erosiondesk.office.money.ledger import AMOUNT, ON, REASON
from erosiondesk.office.money.receipts import Receipt
from erosiondesk.office.money.sureties import Holding, Surety, SuretyTerm
from erosiondesk.problems import Problem, Refused

Holdings = Sequence[Holding]


def post(parent: QWidget, desk: Desk, case: Case) -> None:
    """Open the form that records a bond or a letter of credit."""

    def save(values: Values) -> None:
        surety, term = _pop_instrument(values)
        sureties.post(desk, case, surety, term, **values)

    def take_as_cash() -> None:
        typed = form.fields.read()[0]
        form.discard()
        payment = PaymentForm(parent, desk, case, for_escrow=True)
        payment.panel.fields.fill({"on": typed.get("on"), "payer": typed.get("depositor", "")})
        if typed.get("amount") not in (None, needed):
            payment.panel.parts.fill({ESCROW: typed["amount"]})
        payment.start()

    specs = {"on": replace(ON, label="Received on"), "amount": AMOUNT, **_instrument_specs(desk)}
    needed, calculation = sureties.still_needed(desk, case)
    form = RecordForm(
        parent,
        desk,
        ev.SuretyPosted.action,
        specs,
        save,
        values={"on": desk.today, "amount": needed},
        intro="\n".join(filter(None, [case.title, calculation])),
        verb="Record",
    )
    suggest_the_permittee(form.fields, "depositor", case)
    if ev.CASH in desk.rules.pack.surety_types:
        form.add_secondary_button("It is cash escrow…", take_as_cash)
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
        chosen=lambda form, _: form.fields.fill({"amount": sureties.still_needed(desk, case)[0]}),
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
        releases.substitute(desk, held.case, held.surety.id, surety, term, **values)

    def chosen(form: MoneyForm, held: Holding) -> None:
        form.caution(
            f"It also takes over {formatting.dollars(each.share.held)} for {each.case.plain_title}."
            for each in sureties.of_surety(desk, held.surety.id)
            if each.share.held and each.case.id != held.case.id
        )

    intro = "The old one is released, and this one takes over the same amount for each permit."
    specs = _instrument_specs(desk)
    _open_form(parent, desk, "Replace the surety", holdings, specs, save, intro, chosen)


def release(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    def save(held: Holding, values: Values) -> None:
        releases.release(desk, held.case, held.surety.id, **values)

    def chosen(form: MoneyForm, held: Holding) -> None:
        form.caution(releases.cautions(held.case, desk.today))
        hint = f"Up to {formatting.dollars(held.unpromised)}"
        form.fields.editor("amount").setProperty("placeholderText", hint)

    specs = {
        "amount": AMOUNT,
        "reason": FieldSpec("Reason", hint="Printed on the voucher, for cash"),
    }
    is_cash = any(held.surety.type == ev.CASH for held in holdings)
    intro = "Releasing cash requests a refund to whoever posted it, for the board to approve."
    to_release = [each for each in holdings if each.unpromised]
    _open_form(
        parent, desk, ev.SuretyReleased.action, to_release, specs, save, intro * is_cash, chosen
    )


def demand(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    def save(held: Holding, values: Values) -> None:
        releases.demand(desk, held.case, held.surety.id, **values)

    def chosen(form: MoneyForm, held: Holding) -> None:
        form.fields.fill({"amount": _unpaid_work(desk, held)})
        form.caution(filter(None, [_stay_warning(desk, held.case)]))

    paper = [each for each in holdings if each.surety.type != ev.CASH]
    reason = replace(REASON, hint="As it should read in the letter")
    intro = "Read the surety first: it may require its own form of demand, or the original."
    specs = {"amount": AMOUNT, "reason": reason, "pay_by": releases.PAY_BY}
    _open_form(parent, desk, ev.SuretyDemanded.action, paper, specs, save, intro, chosen)


def draw(parent: QWidget, desk: Desk, holdings: Holdings) -> None:
    """Open the form that draws on cash escrow, or records what an issuer paid."""
    tender = {name: specs_of(Receipt)[name] for name in ("method", "check_number", "number")}

    def save(held: Holding, values: Values) -> None:
        reason, paid = values.pop("reason"), {name: values.pop(name) for name in tender}
        if held.surety.type == ev.CASH:
            releases.draw(desk, held.case, held.surety.id, reason=reason, **values)
        else:
            receipt = Receipt(payer=held.surety.issuer or held.surety.depositor, **values, **paid)
            releases.collect(desk, held.case, held.surety.id, receipt)

    def chosen(form: MoneyForm, held: Holding) -> None:
        is_cash = held.surety.type == ev.CASH
        form.fields.set_shown("reason", is_cash)
        for name in tender:
            is_asked = name != "number" or desk.settings.books.numbering == "own"
            form.fields.set_shown(name, is_asked and not is_cash)
        form.fields.fill({"amount": held.demanded or _unpaid_work(desk, held)})
        form.caution(filter(None, [_stay_warning(desk, held.case)]))

    intro = worded("A draw goes toward the village's work: first its interest, then its cost.")
    if any(each.surety.type != ev.CASH for each in holdings):
        intro += " For a bond or letter of credit, enter the payment that its issuer sent."
    specs = {"amount": AMOUNT, "reason": REASON, **tender}
    demanded_first = sorted(holdings, key=lambda each: not each.demanded)
    _open_form(parent, desk, ev.SuretyDraw.action, demanded_first, specs, save, intro, chosen)


def _unpaid_work(desk: Desk, held: Holding) -> Decimal | None:
    return min(held.case.village_work(desk.today).balance, held.share.held) or None


def _stay_warning(desk: Desk, case: Case) -> str:
    return stay_warning(case.assessment.result.enforcement(desk.today), case.rules, desk.today)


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
    "Demand payment…": demand,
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
    chosen: Callable[[MoneyForm, Holding], None] | None = None,
) -> None:
    """Open a form that acts on one of the holdings that still has an amount held."""

    def fill_in(form: MoneyForm, held: Holding) -> None:
        form.help_topic = HelpTopic.SURETIES
        form.fields.fill({"depositor": held.surety.depositor, "renews": held.share.renews})
        if chosen:
            chosen(form, held)

    act_on_one(
        parent,
        desk,
        heading,
        options=[(each, in_words(each)) for each in holdings if each.share.held],
        if_none="No surety that this applies to is held here.",
        specs=specs,
        save=save,
        intro=intro,
        chosen=fill_in,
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
