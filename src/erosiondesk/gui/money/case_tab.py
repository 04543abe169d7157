"""The Money tab of a case."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money import account_forms, receipt_forms, refund_forms, surety_forms
from erosiondesk.gui.money.steps import STEPS, Step
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import add_mnemonics
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.money.account import Account, account_of
from erosiondesk.law.status import ENDED
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fee_differences, refunds, statement, sureties
from erosiondesk.office.money.statement import StatementLine
from erosiondesk.office.money.sureties import Holding

_MORE_KINDS = (
    *(ev.CreditUsed, ev.FeeWaived, ev.WrittenOff),
    *(ev.RefundRequested, ev.RefundApproved, ev.Refunded),
)


class MoneyTab(QWidget):
    """The tab that shows a case's charges, ledger entries, balance and sureties."""

    help_topic = HelpTopic.CASE_ACCOUNT

    account: LineList
    balance: LineList
    sureties: LineList
    pay_button: QPushButton
    charge_button: QPushButton
    reverse_button: QPushButton
    more_button: QPushButton
    post_button: QPushButton
    surety_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "money_tab", MoneyTab)
        more = QMenu(self)
        change = QMenu(self)
        post = QMenu(self)
        for text, fix in receipt_forms.FORMS.items():
            more.addAction(text, partial(self._fix_payment, fix))
        more.addSeparator()
        more.addAction(fee_differences.SETTLE, partial(self._open_form, account_forms.settle_fee))
        for kind in _MORE_KINDS:
            more.addAction(kind.action, partial(self._open_form, STEPS[kind]))
        self._voucher_action = more.addAction("Print a refund's voucher", self._show_voucher)
        for text, form in surety_forms.CHANGES.items():
            change.addAction(text, partial(self._change_surety, form))
        post.addAction("A bond or letter of credit…", partial(self._open_form, surety_forms.post))
        self._cash_escrow_action = post.addAction(
            "Cash escrow…", partial(self._open_form, surety_forms.take_escrow)
        )
        post.addAction(
            "A share of one that is on file…", partial(self._open_form, surety_forms.take_share)
        )
        menus = {self.more_button: more, self.surety_button: change, self.post_button: post}
        for button, menu in menus.items():
            add_mnemonics(menu)
            button.setMenu(menu)
        self.pay_button.clicked.connect(lambda: self._open_form(STEPS[ev.FeePaid]))
        self.charge_button.clicked.connect(lambda: self._open_form(STEPS[ev.FeeCharged]))
        self.reverse_button.clicked.connect(self._reverse)
        self.reverse_button.setToolTip("Select a charge or an entry that was made in error.")
        self.account.picked.connect(lambda entry: self.reverse_button.setEnabled(bool(entry)))

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._case = case
        account = account_of(case.ledger)
        holdings = sureties.of_case(desk, case)
        sections = {"Charges": [*_charge_lines(account)], "Refunds to pay": [*_refund_lines(case)]}
        sections |= _entry_sections(statement.lines(desk, case), desk.today)
        self.account.show_lines(sectioned(sections), "Nothing has been charged or paid.")
        self._voucher_action.setEnabled(bool(refunds.of_case(case)))
        self.balance.show_lines([*_balance_lines(account, case.village_work(desk.today))])
        needed, _ = sureties.still_needed(desk, case)
        held_first = sorted(holdings, key=lambda each: not each.share.held)
        lines = [_holding_line(each, desk.today) for each in held_first]
        summary = case.assessment.result.summary_on(desk.today)
        awaits_permit = not summary.issued and summary.status not in ENDED
        if needed and awaits_permit and case.needs_surety(desk.today):
            lines.append(Line("Still needed", trail=formatting.dollars(needed), strong=True))
        self.sureties.show_lines(lines, "None on file.", pick=len(holdings) > 1)
        self._holdings = held_first
        self.surety_button.setEnabled(bool(holdings))
        self._cash_escrow_action.setVisible(ev.CASH in desk.rules.pack.surety_types)

    def _open_form(self, step: Step) -> None:
        step(self, self._desk, self._case)

    def _reverse(self) -> None:
        account_forms.reverse(self, self._desk, self._case, self.account.value)

    def _fix_payment(self, form: Callable[[QWidget, Desk, Case, int | None], None]) -> None:
        entry = self.account.value
        form(self, self._desk, self._case, entry.receipt if entry else None)

    def _show_voucher(self) -> None:
        """The voucher of the refund that is selected, or else of the latest."""
        found = refunds.of_case(self._case)
        picked = self.account.value.request if self.account.value else None
        refund = next((each for each in found if each.request.order == picked), found[-1])
        refund_forms.show_voucher(self, self._desk, refund)

    def _change_surety(self, form: Callable[[QWidget, Desk, surety_forms.Holdings], None]) -> None:
        """Open a surety form with the selected surety listed first."""
        picked = self.sureties.value
        form(self, self._desk, sorted(self._holdings, key=lambda each: each.surety.id != picked))


def _charge_lines(account: Account) -> Iterator[Line]:
    for charge in account.charges.values():
        entry = charge.entry
        if charge.bounced:
            tone = Tone.DANGER
        elif charge.owed:
            tone = Tone.WARNING
        elif charge.paid:
            tone = Tone.GOOD
        else:
            tone = Tone.NEUTRAL
        owed = f"{formatting.dollars(charge.owed)} owed" if 0 < charge.owed < charge.amount else ""
        is_reduced = 0 < charge.amount < entry.amount
        was = f"Reduced from {formatting.dollars(entry.amount)}" if is_reduced else ""
        yield Line(
            formatting.dotted(entry.description, entry.account, was, owed),
            charge.state,
            entry.calculation,
            trail=formatting.dollars(charge.amount or entry.amount),
            tone=tone,
            struck=not charge.amount,
            value=entry,
        )


def _entry_sections(found: Iterable[StatementLine], today: date) -> dict[str, list[Line]]:
    """The fees as a statement, and then the entries of the case's other two accounts."""
    fees, surety, work = (
        "Statement of fees, with the balance",
        "Surety entries",
        worded("Village work"),
    )
    sections: dict[str, list[Line]] = {fees: [], surety: [], work: []}
    for each in found:
        entry = each.entry
        is_work = isinstance(entry, ev.WorkEntry) or entry.description == work
        section = surety if entry.surety is not None else work if is_work else fees
        amount = each.change or each.amount
        line = Line(
            formatting.dotted(each.title, formatting.dollars(amount) if amount else ""),
            formatting.short_date(entry.on, today),
            formatting.dotted(each.reference, each.notes),
            trail=formatting.dollars(each.balance) if each.change else "",
            struck=each.is_reversed,
            value=entry,
        )
        sections[section].append(line)
    return sections


def _refund_lines(case: Case) -> Iterator[Line]:
    for each in refunds.of_case(case):
        if not each.payment:
            request = each.request
            text = f"{request.description}, to {request.payee}"
            amount = formatting.dollars(request.amount)
            yield Line(text, each.stage, trail=amount, tone=Tone.WARNING, value=request)


def _balance_lines(account: Account, work_account: VillageWorkAccount) -> Iterator[Line]:
    def total(name: str) -> Decimal:
        return sum((getattr(charge, name) for charge in account.charges.values()), ev.ZERO)

    yield Line("Fees charged", trail=formatting.dollars(total("amount")))
    yield Line("Fees paid", trail=formatting.dollars(total("paid")))
    if_positive = {
        "Waived": total("waived"),
        "Written off": total("written_off"),
        "Owed from a returned check": account.shortfall,
        "Credit balance": account.credit,
        worded("Village work, with interest"): work_account.owed,
        "On the tax roll": work_account.on_roll,
        worded("Overpaid for village work"): work_account.credit,
    }
    for name, amount in if_positive.items():
        if amount > 0:
            yield Line(name, trail=formatting.dollars(amount))
    yield Line("Owed", trail=formatting.dollars(account.owed + work_account.owed), strong=True)


def _holding_line(holding: Holding, today: date) -> Line:
    surety = holding.surety
    share = holding.share
    if share.ends_before(today):
        ends = "Expired"
    elif share.renews:
        ends = "Renews"
    else:
        ends = "Expires"
    detail = formatting.dotted(
        surety.issuer,
        f"Posted by {surety.depositor}",
        f"{ends} {formatting.short_date(share.expires)}" if share.expires and share.held else "",
        surety.kept_at,
        f"{formatting.dollars(holding.demanded)} demanded" if holding.demanded else "",
    )
    held = formatting.dollars(share.held) if share.held else "None left"
    return Line(surety.name, detail=detail, trail=held, struck=not share.held, value=surety.id)
