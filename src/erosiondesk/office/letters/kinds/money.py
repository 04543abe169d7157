"""The letters about payments, sureties and bills."""

from datetime import date, timedelta

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import unreversed
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import appeals, bills, enforcement, money
from erosiondesk.office.letters.letter_kind import (
    Enclosure,
    LetterKind,
    PageLayout,
    ReminderSchedule,
)
from erosiondesk.office.money.receipts import State

_SURETY_NOTICE_DAYS = 60
_RETURNED, _RETURN_UNDONE = "returned_check", "return_undone"
_PAYMENTS = (ev.FeePaid, ev.Payment, ev.SuretyPosted, ev.SuretyDraw)


def _surety_is_held_and_expires(letter: LetterContext) -> bool:
    if not (isinstance(letter.about, ev.LedgerEntry) and letter.about.surety):
        return False
    share = letter.case.assessment.result.account(letter.on).shares[letter.about.surety]
    return bool(share.held and share.expires)


def _surety_expires_soon(letter: LetterContext) -> bool:
    """False for a surety that renews automatically, or for the case's other, later sureties."""
    too_far_ahead = letter.on + timedelta(_SURETY_NOTICE_DAYS + 1)
    return letter.holding is not None and letter.holding.share.ends_before(too_far_ahead)


def _receipt_of(event: ev.Event | None) -> int | None:
    return event.receipt if isinstance(event, ev.LedgerEntry) else None


def _is_a_return(letter: LetterContext) -> bool:
    return isinstance(letter.about, ev.LedgerEntry) and letter.about.bounced


def _stands_again(letter: LetterContext) -> bool:
    stands = letter.receipt is not None and letter.receipt.state is State.STANDS
    return stands and _is_first_receipt_of_its_check(letter)


def _is_first_receipt_of_its_check(letter: LetterContext) -> bool:
    """A check that was on several receipts gets one letter."""
    on_this_case = {entry.receipt for entry in letter.case.ledger}
    return letter.receipt == next(p for p in letter.returned_check if p.id in on_this_case)


def _notice_of_return_stands(letter: LetterContext) -> bool:
    sent = [kind for kind in letter.sent_about_return if kind in (_RETURNED, _RETURN_UNDONE)]
    return sent[-1:] == [_RETURNED]


def _is_not_made_good(letter: LetterContext) -> bool:
    """Once everything was paid, a later debt does not bring the notice back."""
    case = letter.case
    returned = (e for e in case.ledger if e.bounced and e.receipt == _receipt_of(letter.about))
    debtors = set(map(case.debtor_of, returned))

    def is_unpaid(day: date) -> bool:
        escrow, work = case.escrow_to_post_again(day), case.village_work(day).balance
        return bool(debtors & case.fees_owed(day).keys() or escrow or work > 0)

    days = {entry.on for entry in letter.case.ledger if letter.event_date < entry.on < letter.on}
    return all(map(is_unpaid, {*days, letter.on}))


def _demand_is_unpaid(letter: LetterContext) -> bool:
    demands = letter.case.assessment.result.account(letter.on).open_demands
    return any(demand.entry == letter.about for demand in demands)


def _is_not_history(letter: LetterContext) -> bool:
    return not (isinstance(letter.about, ev.SuretyEntry) and letter.about.is_history)


def _bill_is_past_due(letter: LetterContext) -> bool:
    """True only for the oldest such bill, since one letter gives the whole unpaid balance."""
    bills = letter.case.village_work(letter.on).past_due(letter.on)
    return bool(bills) and bills[0].event == letter.about


def _is_as_certified(letter: LetterContext) -> bool:
    """Once the roll is corrected, the letter about the correction takes this one's place."""
    account = letter.case.village_work(letter.on)
    own = (entry for entry in account.certified if entry == letter.about)
    return all(account.on_roll_for(entry) == entry.amount for entry in own)


def _is_the_last_word_on_the_roll(letter: LetterContext) -> bool:
    entries = unreversed(letter.case.ledger)
    changes = [e for e in entries if isinstance(e, ev.TaxRollCertified | ev.TaxRollCorrected)]
    return changes[-1:] == [letter.about] and not letter.case.village_work(letter.on).roll_error


def _is_not_replaced(letter: LetterContext) -> bool:
    return not letter.case.village_work(letter.on).is_replaced(letter.about)


KINDS = (
    LetterKind(
        id="receipt",
        title="Receipt",
        about=_PAYMENTS,
        applies=lambda letter: not _is_a_return(letter),
        one_per=_receipt_of,
        must_state=("received",),
        recipient=recipients.payer,
        served="handed",
        cites=(rule_ids.FEES_REFERENCE,),
        fields=(money.payer, money.received, money.received_on, money.tender),
        layout=PageLayout.DOCUMENT,
        enclosure=Enclosure.RECEIPT_LINES,
    ),
    LetterKind(
        id="invoice",
        title="Invoice",
        applies=lambda letter: letter.case.assessment.result.account(letter.on).owed > 0,
        must_state=("fees_owed",),
        recipient=recipients.debtor,
        copies=recipients.each_debtor,
        cites=(rule_ids.FEES_REFERENCE,),
        fields=(
            money.fees_owed,
            money.paid_out,
            money.fees_due,
            money.later_fees,
            money.fees_past_due,
            money.fee_holds_up,
            bills.work_unpaid,
        ),
        enclosure=Enclosure.FEE_STATEMENT,
    ),
    LetterKind(
        id=_RETURNED,
        title="Notice of a returned check",
        about=_PAYMENTS,
        applies=lambda letter: _is_a_return(letter) and _is_first_receipt_of_its_check(letter),
        one_per=_receipt_of,
        is_still_needed=_is_not_made_good,
        must_state=("to_repay",),
        recipient=recipients.payer,
        cites=(rule_ids.FEES_REFERENCE,),
        fields=(
            money.tender,
            money.received_on,
            money.returned,
            money.returned_on,
            money.unpaid_again,
            money.to_repay,
            money.on_tax_roll,
            money.all_work_unpaid,
        ),
    ),
    LetterKind(
        id=_RETURN_UNDONE,
        title="Correction about a returned check",
        about=_PAYMENTS,
        applies=_stands_again,
        one_per=_receipt_of,
        is_for_undone_return=True,
        is_still_needed=_notice_of_return_stands,
        recipient=recipients.payer,
        cites=(rule_ids.FEES_REFERENCE,),
        fields=(money.tender, money.received_on, money.returned),
    ),
    LetterKind(
        id="surety_demand",
        title="Demand for payment",
        about=(ev.SuretyDemanded,),
        is_still_needed=_demand_is_unpaid,
        must_state=("amount", "surety"),
        recipient=recipients.issuer,
        cites=(rule_ids.SURETY_REFERENCE,),
        fields=(
            money.surety,
            money.depositor,
            money.surety_face,
            money.surety_ends,
            bills.work_unpaid,
            enforcement.steps_taken,
        ),
    ),
    LetterKind(
        id="surety_renewal",
        title="Request to renew a surety",
        about=(ev.SuretyPosted, ev.SuretyShared),
        applies=_surety_is_held_and_expires,
        one_per=lambda event: event.surety if isinstance(event, ev.LedgerEntry) else None,
        reminder=ReminderSchedule(
            rule_ids.SURETY_EXPIRY,
            days_ahead=_SURETY_NOTICE_DAYS,
            date_field="surety_ends",
            is_needed=_surety_expires_soon,
        ),
        must_state=("surety_ends",),
        recipient=recipients.depositor,
        cites=(rule_ids.SURETY_REFERENCE,),
        fields=(
            money.surety,
            money.surety_ends,
            money.surety_face,
            money.surety_covers,
            money.surety_left,
            money.when_to_renew,
        ),
    ),
    LetterKind(
        id="surety_release",
        title="Release of a surety",
        about=(ev.SuretyReleased,),
        is_still_needed=_is_not_history,
        recipient=recipients.depositor,
        cites=(rule_ids.SURETY_REFERENCE,),
        fields=(
            money.surety,
            money.released_in_all,
            money.surety_left,
            money.held_for_others,
            money.other_surety,
            money.replaced_by,
        ),
    ),
    LetterKind(
        id="bill",
        title="Bill for corrective work",
        about=(ev.BillSent,),
        applies=lambda letter: letter.case.village_work(letter.on).owed > 0,
        is_still_needed=_is_not_replaced,
        must_state=("site", "amount", "pay_by", "appeal_rights"),
        recipient=recipients.party_served,
        fields=(
            bills.earlier_balance,
            bills.replaces,
            bills.collection,
            bills.payoff_when_due,
            bills.balance_since,
            enforcement.other_recipients,
            appeals.appeal_rights,
        ),
        enclosure=Enclosure.VILLAGE_WORK_ACCOUNT,
    ),
    LetterKind(
        id=tax_roll.REMINDER,
        title="Unpaid bill and the tax roll",
        about=(ev.BillSent,),
        applies=_bill_is_past_due,
        reminder=ReminderSchedule(rule_ids.BILL_DUE, days_ahead=-1, date_field="pay_by"),
        recipient=recipients.owner,
        copies=recipients.one_copy,
        cites=(ev.TaxRollCertified.kind,),
        fields=(
            bills.past_due,
            bills.billed_to,
            bills.collection,
            bills.not_yet_due,
            bills.payoff,
            bills.cut_off,
            bills.payoff_at_cut_off,
        ),
    ),
    LetterKind(
        id="tax_roll_notice",
        title="Notice of a charge on the tax roll",
        about=(ev.TaxRollCertified,),
        applies=_is_as_certified,
        is_still_needed=lambda letter: not letter.case.village_work(letter.on).roll_error,
        must_state=("amount", "parcel"),
        recipient=recipients.owner,
        copies=recipients.taxed_owner,
        fields=(bills.collection,),
    ),
    LetterKind(
        id="tax_roll_correction",
        title="Correction of a charge on the tax roll",
        about=(ev.TaxRollCorrected,),
        is_still_needed=_is_the_last_word_on_the_roll,
        recipient=recipients.owner,
        cites=(ev.TaxRollCertified.kind,),
        fields=(bills.collection, bills.roll_now, bills.roll_cleared),
    ),
)
