"""The short message that a letter or a report is e-mailed with, and who it goes to."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from erosiondesk import formatting
from erosiondesk.mail.drafting import Outgoing, addresses_in
from erosiondesk.mail.message import Attachment
from erosiondesk.office.cases import sites
from erosiondesk.office.core import officials, parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters.drafts import Draft, Recipient
from erosiondesk.office.letters.letter_kind import PageLayout


def addresses_of(desk: Desk, name: str) -> list[str]:
    """The addresses on file for a party, or else for a member of the staff."""
    party = parties.find(desk, name) if name else None
    staff = (
        each.email
        for each in desk.settings.officials
        if each.name and name in (each.name, str(each))
    )
    return addresses_in(party.email if party and party.email else " ".join(staff))


def _recipients(draft: Draft) -> Sequence[Recipient]:
    """The field sheet is for the inspector, and lists what the village has found."""
    is_ours = draft.kind.layout is PageLayout.FIELD_SHEET
    inspector = officials.holder_of(draft.context.desk.settings.officials, officials.INSPECTOR)
    return [Recipient(inspector.name)] if is_ours else draft.recipients


def without_an_address(draft: Draft) -> list[str]:
    desk = draft.context.desk
    return [
        each.name for each in _recipients(draft) if each.name and not addresses_of(desk, each.name)
    ]


def of_letter(draft: Draft, files: Sequence[Attachment]) -> Outgoing:
    """The subject has the case's number, so that a reply finds its way back to the case."""
    desk, case = draft.context.desk, draft.context.case

    def addresses(*, is_copy: bool) -> list[str]:
        names = (each.name for each in _recipients(draft) if each.is_copy == is_copy)
        return list(dict.fromkeys(x for name in names for x in addresses_of(desk, name)))

    subject = f"{draft.subject}: {case.plain_title}"
    to, copies = addresses(is_copy=False), addresses(is_copy=True)
    return outgoing(desk, subject, files, to, [each for each in copies if each not in to])


def outgoing(
    desk: Desk,
    subject: str,
    files: Sequence[Attachment],
    to: Iterable[str] = (),
    copies: Iterable[str] = (),
) -> Outgoing:
    names = formatting.listed(f"“{each.name.removesuffix('.pdf')}”" for each in files)
    text = _signed(
        desk,
        f"Attached {'are' if len(files) > 1 else 'is'} {names}. "
        "If you reply, please keep the subject line.",
    )
    return Outgoing(subject=subject, text=text, attachments=files, to=list(to), copies=list(copies))


def storm_warning(desk: Desk, inches: Decimal) -> tuple[Outgoing, list[str]]:
    """One message to every site at work, and the sites that it cannot reach.

    It is a courtesy, so it states no duty, and no recipient sees another's address.
    """
    by_site = {case.plain_title: _addresses_at(case) for case in sites.active_sites(desk)}
    text = _signed(
        desk,
        f"The National Weather Service expects about {inches} in of precipitation in the next two "
        "days. Please check your site's erosion and sediment controls before it comes. "
        "Your permit says when you must inspect them afterward.",
    )
    message = Outgoing(
        subject=f"{desk.settings.village.name}: a storm is expected",
        text=text,
        attachments=(),
        blind_copies=sorted({address for found in by_site.values() for address in found}),
    )
    return message, [site for site, found in by_site.items() if not found]


def note_sent(desk: Desk, message: Outgoing, case_id: int | None = None) -> None:
    """Put in the audit trail that something other than a new letter was e-mailed."""
    with desk.change("E-mail a document") as change:
        to = ", ".join(message.recipients) or "Typed in the draft"
        change.audit(case_id, {}, {"Subject": message.subject, "To": to})


def _signed(desk: Desk, text: str) -> str:
    settings = desk.settings
    own = (each for each in settings.officials if each.has_login(desk.user))
    sender = next(own, officials.holder_of(settings.officials, officials.CLERK))
    signature = [sender.name, sender.full_title, settings.village.name, settings.letterhead.phone]
    return "\n".join(["Hello,", "", text, "", *filter(None, signature)])


def _addresses_at(case: Case) -> list[str]:
    """After a transfer, the applicant no longer holds the permit."""
    holder = "permittee" if "permittee" in case.parties else "applicant"
    people = (case.parties.get(role) for role in (holder, "contractor", "maintenance"))
    return addresses_in(" ".join(party.email for party in people if party))
