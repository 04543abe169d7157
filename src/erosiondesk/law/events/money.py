"""The entries of a ledger."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import field

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import ZERO, Event

SURETY_TYPES = {
    "bond": "Bond",
    "letter_of_credit": "Letter of credit",
    "cash_escrow": "Cash escrow",
}
CASH = "cash_escrow"
CHARGE_PURPOSES = {
    "application": "Application",
    "extension": "Extension",
    "resubmittal": "Resubmittal",
    "reinspection": "Re-inspection",
    "returned_check": "Returned check",
    "engineer": "Engineer's costs",
    "step": "A step on the case",
    "other": "Other",
}
_VillageCheck = Annotated[str, FieldSpec("Our check number")]


class LedgerEntry(Event, frozen=True, kw_only=True):
    """An entry in a case's ledger. A negative amount undoes that much of its kind."""

    topic = "Money"
    amount: Annotated[Decimal, FieldSpec("Amount", FieldType.MONEY)] = ZERO
    description: str = ""
    account: str = ""  # the village's account code
    charge: int | None = None  # the order of the charge that it applies to; None for the credit
    surety: int | None = None
    receipt: int | None = None
    reverses: int | None = None  # the order of the entry that it undoes
    bounced: bool = False  # made because the bank returned a check, or took the return back
    restores: bool = False  # it undoes the return of a check
    #: The day of the check's return, if the entry had to be dated later.
    returned_on: date | None = None
    source: int | None = None  # for credit or escrow that was spent, the receipt that brought it
    request: int | None = None  # the order of the refund's request or the demand that it is about

    @property
    def is_moved_credit(self) -> bool:
        """Whether it is one of the two entries that take a receipt's credit to some other use."""
        return bool(self.receipt and self.source)


class FeeCharged(LedgerEntry, frozen=True, kw_only=True):
    kind = "fee_charged"
    label = "Fee charged"
    action = "Charge a fee"
    purpose: Annotated[str, FieldSpec("For", FieldType.CHOICE, choices=CHARGE_PURPOSES)] = (
        "application"
    )
    #: How the amount was calculated when it was charged. It is never recalculated.
    calculation: str = field(default="", name="working")
    schedule: int | None = None
    for_event: int | None = None  # the order of the event that caused the fee
    #: A deposit for review costs. Those costs are taken out of it, and the rest goes back.
    is_deposit: bool = False
    #: For a returned check's fee, the id of the party who wrote the check.
    payer_id: int | None = None


class FeeKept(LedgerEntry, frozen=True, kw_only=True):
    """A decision to leave a fee as it was charged. Its amount is what the fee would have become."""

    kind = "fee_kept"
    label = "Fee left as charged"


class FeePaid(LedgerEntry, frozen=True, kw_only=True):
    kind = "fee_paid"
    label = "Payment"
    action = "Take a payment"


class CreditUsed(LedgerEntry, frozen=True, kw_only=True):
    kind = "credit_used"
    label = "Credit applied"
    action = "Apply the credit"


class FeeWaived(LedgerEntry, frozen=True, kw_only=True):
    kind = "fee_waived"
    label = "Fee waived"
    action = "Waive a fee"
    authority: Annotated[str, FieldSpec("Authority")] = ""


class WrittenOff(LedgerEntry, frozen=True, kw_only=True):
    kind = "written_off"
    label = "Written off"
    action = "Write off a debt"
    authority: Annotated[str, FieldSpec("Authority")] = ""


class RefundRequested(LedgerEntry, frozen=True, kw_only=True):
    """A refund of a fee, a credit, cash escrow or an overpayment for work. No cash moves yet."""

    kind = "refund_requested"
    label = "Refund requested"
    action = "Request a refund"
    payee: Annotated[str, FieldSpec("Payable to")] = ""
    #: Tells the payee from a namesake, if the payee is on file.
    payee_id: int | None = None
    is_for_work: bool = False
    in_exchange: bool = False  # of cash that another surety has replaced
    #: For a fee: who waived it. If nobody did, it is owed again once it is refunded.
    authority: Annotated[str, FieldSpec("Waived by")] = ""


class RefundApproved(LedgerEntry, frozen=True, kw_only=True):
    kind = "refund_approved"
    label = "Refund approved"
    action = "Record a refund's approval"
    authority: Annotated[str, FieldSpec("Approved by")] = ""


class Refunded(LedgerEntry, frozen=True, kw_only=True):
    kind = "refunded"
    label = "Refund"
    action = "Pay a refund"
    payee: Annotated[str, FieldSpec("Paid to")] = ""
    check_number: _VillageCheck = ""


class SuretyEntry(LedgerEntry, frozen=True, kw_only=True):
    """A ledger entry about a bond, letter of credit or cash escrow."""

    topic = "Surety"
    type: Annotated[str, FieldSpec("Kind", FieldType.CHOICE, choices=SURETY_TYPES)] = "bond"
    #: Given when a case first has a share of the surety, and when it is renewed.
    expires: Annotated[date | None, FieldSpec("Ends", FieldType.DATE)] = None
    renews: Annotated[bool, FieldSpec("Renews automatically", FieldType.FLAG)] = False
    in_exchange: bool = False  # one half of replacing a surety with another
    is_history: bool = False  # from an old log, so no cash crossed the counter


class SuretyPosted(SuretyEntry, frozen=True, kw_only=True):
    kind = "surety_posted"
    label = "Surety posted"
    action = "Record a surety"


class SuretyShared(SuretyEntry, frozen=True, kw_only=True):
    kind = "surety_shared"
    label = "Surety shared"
    action = "Share it with another permit"


class SuretyRenewed(SuretyEntry, frozen=True, kw_only=True):
    kind = "surety_renewed"
    label = "Surety renewed"
    action = "Renew the surety"


class SuretyReleased(SuretyEntry, frozen=True, kw_only=True):
    kind = "surety_released"
    label = "Surety released"
    action = "Release the surety"
    payee: Annotated[str, FieldSpec("Paid to")] = ""
    check_number: _VillageCheck = ""


class SuretyDemanded(SuretyEntry, frozen=True, kw_only=True):
    """A demand on the issuer of a bond or letter of credit. What the issuer pays is a draw."""

    kind = "surety_demanded"
    label = "Payment demanded"
    action = "Demand payment on a surety"
    pay_by: Annotated[date | None, FieldSpec("Pay by", FieldType.DATE, upcoming=True)] = None


class SuretyDraw(SuretyEntry, frozen=True, kw_only=True):
    kind = "surety_draw"
    label = "Surety drawn on"
    action = "Draw on the surety"


class WorkEntry(LedgerEntry, frozen=True, kw_only=True):
    """A ledger entry about the village's work. `VillageWorkAccount` computes the balance."""

    topic = "Village work"


class Payment(WorkEntry, frozen=True, kw_only=True):
    kind = "payment"
    label = "Payment for village work"
    action = "Take a payment for the work"


class WorkWrittenOff(WorkEntry, frozen=True, kw_only=True):
    kind = "work_written_off"
    label = "Village work written off"
    action = "Write off village work"
    authority: Annotated[str, FieldSpec("Authority")] = ""


class WorkRefunded(WorkEntry, frozen=True, kw_only=True):
    kind = "work_refunded"
    label = "Overpayment for village work refunded"
    action = "Refund an overpayment"
    payee: Annotated[str, FieldSpec("Paid to")] = ""
    check_number: _VillageCheck = ""


class TaxRollCertified(WorkEntry, frozen=True, kw_only=True):
    """A charge as it was sent to the county, covering the costs on its bills."""

    kind = "tax_roll_certified"
    label = "Certified to the tax roll"
    cut_off: Annotated[date, FieldSpec("Cutoff", FieldType.DATE, required=True)]
    #: The orders of those costs.
    costs: tuple[int, ...] = ()
    parcel: Annotated[str, FieldSpec("Parcel")] = ""
    owner: Annotated[str, FieldSpec("Owner")] = ""
    interest: Annotated[Decimal, FieldSpec("Of which interest", FieldType.MONEY)] = ZERO
    collected_as: Annotated[str, FieldSpec("Collected as")] = ""

    @property
    def counts_as_of(self) -> date:
        return self.cut_off


class TaxRollCorrected(WorkEntry, frozen=True, kw_only=True):
    """A correction sent to the county. A negative amount takes that much off the tax roll."""

    kind = "tax_roll_corrected"
    label = "Tax roll corrected"
    action = "Record that the roll was corrected"


#: The entries that bring in money for the village's work.
PaidForWork = Payment | SuretyDraw
#: The entries that ask for money to move later.
Asking = RefundRequested | SuretyDemanded
#: The entries that name a payee.
PaidOut = Refunded | WorkRefunded | SuretyReleased
#: The entries that pay a fee, or take a payment back.
PAYING_A_FEE = (FeePaid, CreditUsed, Refunded)
