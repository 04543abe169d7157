"""The voucher for a refund, which goes to the board and is then filed with the village's check."""

from erosiondesk import formatting
from erosiondesk.law.money.account import unreversed
from erosiondesk.law.parties import party_id
from erosiondesk.municipality import worded
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Party
from erosiondesk.office.letters.fields.base import letter_date
from erosiondesk.office.money import receipts
from erosiondesk.office.money.refunds import CaseRefund
from erosiondesk.reports.output.printout import Heading, Printout, Signature, facts, pdf

_BLANK = "_" * 32


def voucher_pdf(desk: Desk, refund: CaseRefund) -> bytes:
    request, approval, payment = refund.request, refund.refund.approval, refund.payment
    payee = parties.find(desk, Party(request.payee, id=request.payee_id).identity)
    title = f"Refund voucher {refund.voucher_number}"
    parts = [
        Heading(title, 1),
        facts(
            {
                # Until it is paid, it follows a rename or a merge.
                "Pay to": payee.name if payee and not payment else request.payee,
                "Mailing address": payee.address if payee else "",
                "Amount": formatting.dollars(request.amount),
                "From account": request.account,
                "Refund of": request.description,
                "Case": refund.case.plain_title,
                "Paid in on": _paid_in(desk, refund),
                "Reason": request.remarks,
                "Fee waived by": request.authority,
                "Requested": letter_date(request.on),
            }
        ),
        Heading("Approval"),
        facts(
            {
                "Approved by": approval.authority if approval else _BLANK,
                "Date": letter_date(approval.on) if approval else _BLANK,
            }
        ),
        Signature("", worded("For the village board")),
        Heading("Payment"),
        facts(
            {
                "Check number": payment.check_number if payment else _BLANK,
                "Date": letter_date(payment.on) if payment else _BLANK,
            }
        ),
        Signature("", "Treasurer"),
    ]
    return pdf(desk.settings, Printout(title, parts, title, size=11))


def _paid_in(desk: Desk, refund: CaseRefund) -> str:
    """The receipts that brought the money in, as far as this case's ledger shows them."""
    request = refund.request
    ids = [request.source] + [
        entry.receipt
        for entry in unreversed(refund.case.ledger)
        if (entry.charge, entry.surety, entry.description)
        == (request.charge, request.surety, request.description)
        and not request.source
    ]
    return "; ".join(
        f"Receipt {each.number} of {formatting.short_date(each.on)}"
        for each in receipts.of_case(desk, refund.case).values()
        if each.id in ids and (not request.is_for_work or party_id(each.payer) == request.payee_id)
    )
