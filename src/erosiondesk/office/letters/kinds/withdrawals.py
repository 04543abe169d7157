"""The letter that takes back others, once their entry is voided or their notice readdressed."""

from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.fields import enforcement, permits, withdrawals
from erosiondesk.office.letters.letter_kind import LetterKind

WITHDRAWAL = LetterKind(
    id=withdrawals.KIND_ID,
    title="Withdrawal of a letter",
    occasion=withdrawals.letter_ids,
    must_state=("withdrawn",),
    recipient=recipients.permittee,
    copies=withdrawals.holders,
    fields=(
        withdrawals.withdrawn,
        permits.in_force_through,
        permits.no_permit,
        enforcement.orders_in_force,
        enforcement.other_orders,
    ),
)
