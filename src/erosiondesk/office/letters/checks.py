"""What keeps a draft from being sent, and what the clerk must confirm before it is."""

from collections.abc import Iterator

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of
from erosiondesk.law.money.account import account_of
from erosiondesk.law.parties import UNNAMED, party_key
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.cases import cautions, complainants
from erosiondesk.office.letters import citations, kinds, merge, own_wording, sent
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.fields import bills
from erosiondesk.office.letters.fields.attachments import visit_facts
from erosiondesk.office.letters.fields.base import MergeField
from erosiondesk.office.letters.letter_kind import PageLayout, delivery_in_words
from erosiondesk.office.letters.objection import Fix, Objection, correcting
from erosiondesk.office.money import receipts, releases

_COLLECTING = ev.BillSent | ev.SuretyDemanded | ev.TaxRollCertified


def objections(draft: Draft) -> list[Objection]:
    """What it lacks comes first, and then the warnings."""
    found = [*_about_contents(draft), *_about_delivery(draft), *_about_complainants(draft)]
    found += [*citations.objections(draft), *_about_timing(draft), *_about_collecting(draft)]
    found += [*_about_service(draft), *_about_the_permits_money(draft), *_about_renewing(draft)]
    return sorted(dict.fromkeys(found), key=lambda each: each.is_warning)


def _about_contents(draft: Draft) -> Iterator[Objection]:
    kind, letter = draft.kind, draft.context
    wording = kind.wording(letter.desk.settings)
    for name in own_wording.left_out_of(wording, kind):
        text = f"This letter must include {{{{ {name} }}}}, which the office's wording leaves out."
        yield Objection(text, Fix.EDIT_WORDING)
    known = kind.merge_fields(letter.case.rules.pack)
    needed = {*kind.must_state, *merge.needed_by(wording)}
    for name, value in draft.fields.items():
        field = known[name]
        own = list(field.objections(letter)) if name in kind.must_state else []
        yield from own
        if not value and name in needed and not own:
            yield _lack_of(field, draft)
        is_removed = _words(value) in _words(draft.merged) and _words(value) not in _words(
            draft.text
        )
        if name in kind.must_state and is_removed:
            text = f"It must state {_named(field)}, and your edit changed that."
            yield Objection(text, is_warning=True)
        if not kind.reminder and (day := field.last_day(letter)) and day_of(day) < letter.on:
            text = f"A date that it gives has already passed: {formatting.short_date(day)}."
            yield correcting(letter.about, text, is_warning=True)
    is_unwritten = draft.text == draft.merged if kind is kinds.BLANK else not draft.text.strip()
    if kind.served and is_unwritten:
        yield Objection("Write the letter first.")
    if not draft.subject:
        yield Objection("Enter the subject.")


def _about_timing(draft: Draft) -> Iterator[Objection]:
    """What has happened between the letter's event and its sending."""
    kind, letter = draft.kind, draft.context
    is_permit = kind.layout in (PageLayout.PERMIT, PageLayout.PERMIT_PLACARD)
    is_about_its_term = kind.reminder and kind.reminder.clock_id == rule_ids.PERMIT_EXPIRY
    if is_permit or is_about_its_term or isinstance(letter.about, ev.PermitExtended):
        for order in letter.enforcement.orders:
            if not isinstance(order, ev.Revoked):
                what = (
                    "A court's order" if isinstance(order, ev.CourtOrder) else "A stop-work order"
                )
                yield Objection(f"{what} is in force, and this does not say so.", is_warning=True)
    if isinstance(letter.about, ev.EnforcementEvent) and kind.served:
        for text in cautions.doubtful_days(letter.case, letter.on):
            yield Objection(text, is_warning=True)
    if not (letter.about and kind.served) or kind.reminder:
        return
    if not kind.is_still_needed(letter):
        text = "Later events have overtaken this letter. Check that what it says is still true."
        yield Objection(text, is_warning=True)
    if decision := letter.enforcement.modification_of(letter.about):
        day = formatting.short_date(decision.on)
        text = f"The appeals board modified this on {day}, and this does not say so."
        yield Objection(f"{text} {decision.conditions}".strip(), is_warning=True)
    if wait := letter.started(rule_ids.VILLAGE_WORK_ALLOWED):
        too_short = cautions.short_notice(letter.once_served, wait.due)
        if short := too_short.get(party_key(letter.to)):
            yield Objection(short, is_warning=True)
    orders = letter.notice.supported_by if letter.notice else []
    if orders and not any(each.was_posted for each in orders):
        text = "No posting of the stop-work order at the site is on record. Record it first."
        yield Objection(text, is_warning=True)
    if isinstance(bill := letter.about, ev.BillSent) and bill.amount:
        owed = letter.case.before(bill.order + 1).village_work(bill.on).owed
        if owed != bill.amount:
            now, billed = formatting.dollars(owed), formatting.dollars(bill.amount)
            text = f"It asks for {billed}, but as corrected its account comes to {now}."
            yield correcting(bill, text, is_warning=True)
        elif balance := draft.fields.get(bills.balance_since.name):
            text = f"The balance is now {balance}. To bill that, use “{ev.BillSent.action}” again."
            yield Objection(text, is_warning=True)
        for included in letter.case.before(bill.order).village_work(bill.on).unpaid_bills:
            now_stands = letter.enforcement.notices.get(included.event.order)
            if now_stands and now_stands.lifted_by:
                day = formatting.short_date(included.event.on)
                text = f"It includes the bill of {day}, which has been reversed. Make a new bill."
                yield Objection(text, is_warning=True)


def _about_the_permits_money(draft: Draft) -> Iterator[Objection]:
    """A returned check can take away the fee or the escrow that the permit was issued on."""
    if draft.kind.layout is not PageLayout.PERMIT:
        return
    case, on = draft.context.case, draft.context.on
    for what, amount in {
        "its fee": account_of(case.ledger, on).permit_fees_owed,
        "its escrow": case.escrow_to_post_again(on),
    }.items():
        if amount:
            yield Objection(f"{formatting.dollars(amount)} of {what} is unpaid.", is_warning=True)


def _about_renewing(draft: Draft) -> Iterator[Objection]:
    """A renewal costs the depositor a premium, which is wasted once the surety can be released."""
    letter, reminder = draft.context, draft.kind.reminder
    if not (reminder and reminder.clock_id == rule_ids.SURETY_EXPIRY):
        return
    covered = (each.case for each in letter.holdings if each.share.held)
    if not any(any(releases.cautions(case, letter.on)) for case in covered):
        text = "No work is going on under this surety. If it is no longer needed, release it."
        yield Objection(text, is_warning=True)


def _about_service(draft: Draft) -> Iterator[Objection]:
    """A notice that was served before its letter is written may be that paper, or another."""
    letter, notice = draft.context, draft.context.notice
    if not (notice and draft.kind.served) or draft.kind.reminder:
        return
    key = party_key(letter.to)
    recipient = notice.recipients.get(key) or notice.recipients.get(UNNAMED)
    if not (recipient and recipient.served):
        return
    day = day_of(recipient.served)
    ways = [each.how for each in notice.service if each.on == day]
    ways += [notice.event.served] * (notice.event.on == day)
    ways = list(filter(None, ways))
    is_backdated_another_way = day == letter.on < letter.desk.today and draft.delivery not in ways
    if not (day < letter.on or is_backdated_another_way):
        return
    if all(each.about != notice.event.order for each in sent.of_case(letter.desk, letter.case.id)):
        how = formatting.listed(delivery_in_words(way).lower() for way in dict.fromkeys(ways))
        served = formatting.cited(formatting.short_date(day), how)
        text = (
            f"It is on record as served on {served}. If this is that paper, enter that day under "
            "Sent on, and that way under Delivery. Otherwise it is served again."
        )
        yield Objection(text, is_warning=True)


def _about_collecting(draft: Draft) -> Iterator[Objection]:
    """What puts a bill, a demand on a surety or a charge on the tax roll in doubt."""
    letter, result = draft.context, draft.context.case.assessment.result
    if isinstance(letter.about, ev.BillSent):
        billed = letter.case.billed_for_work(letter.on)
        unapplied = receipts.unapplied(letter.desk, letter.case, billed)
        yield from (Objection(text, is_warning=True) for text in unapplied)
    if not (draft.kind.served and isinstance(letter.about, _COLLECTING)):
        return
    doubts = [result.doubt_about_costs(letter.on)]
    if isinstance(letter.about, ev.SuretyDemanded):
        doubts.append(result.excess_demand(letter.on))
        if any(each.is_lifted_on_appeal for each in letter.enforcement.notices.values()):
            doubts.append("The appeals board has lifted a step that this lists.")
    yield from (Objection(text, is_warning=True) for text in doubts if text)


def _lack_of(field: MergeField, draft: Draft) -> Objection:
    for rule in rule_ids.missing_from(draft.context.case.rules.pack):
        if rule.id == field.needs_rule:
            advice = (
                f"To send this letter without it, remove {{{{ {field.name} }}}} from its wording."
            )
            return Objection(f"{rule} {advice}", Fix.EDIT_WORDING)
    text = f"It does not state {_named(field)}."
    return Objection(text, field.fix) if field.fix else correcting(draft.context.about, text)


def _about_delivery(draft: Draft) -> Iterator[Objection]:
    letter = draft.context
    if letter.on > letter.desk.today or letter.on < letter.event_date:
        yield Objection("The date sent cannot be before the letter's event, or after today.")
    if draft.kind.layout.is_placard or not draft.delivery:
        return
    if draft.delivery == "emailed" and letter.notice:
        text = (
            "E-mail alone may not be service. This is not recorded as served, and it stays in the "
            "Outbox until it is mailed, handed over or posted."
        )
        yield Objection(text, is_warning=True)
    for recipient in draft.recipients:
        if not recipient.name:
            fix = Fix.EDIT_DETAILS if letter.notice else None
            yield Objection("It is addressed to nobody.", fix)
        elif draft.is_mailed and not recipient.address:
            yield Objection(
                formatting.sentence(f"There is no mailing address for {recipient.name}")
            )


def _about_complainants(draft: Draft) -> Iterator[Objection]:
    attached = [
        *visit_facts(draft.context.about),
        *(draft.fields[x.name] for x in draft.attachments),
    ]
    copied = (each.name for each in draft.recipients[1:])
    text = " ".join([draft.subject, draft.text, *attached, *copied])
    if found := complainants.mentioned_in(text, draft.context.case):
        quoted = formatting.listed(f"“{each}”" for each in found)
        yield Objection(f"It identifies someone who complained: {quoted}.", is_warning=True)


def _named(field: MergeField) -> str:
    return f"“{field.what}”"


def _words(text: str) -> str:
    return " ".join(text.split())
