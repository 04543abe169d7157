"""The merge fields. Each is a function of the case as it stood."""

from collections.abc import Callable, Iterable
from datetime import date

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.account import account_of
from erosiondesk.law.counting import moment, time_of
from erosiondesk.law.deadlines import Deadline
from erosiondesk.law.forfeitures import range_in_words
from erosiondesk.law.pack import Rule
from erosiondesk.law.permit import REVIEW
from erosiondesk.law.practices import practices
from erosiondesk.law.recovery import Recovery
from erosiondesk.law.status import IN_FORCE
from erosiondesk.office.letters.matter import Matter
from erosiondesk.office.letters.merge import BULLET
from erosiondesk.office.money import sureties


class MergeField(Struct, frozen=True):
    label: str
    read: Callable[[Matter], str]


#: By name. Saved wordings and sent letters hold these names, so none may change.
FIELDS: dict[str, MergeField] = {}


def _field(name: str, label: str) -> Callable[[Callable[[Matter], str]], None]:
    def register(read: Callable[[Matter], str]) -> None:
        FIELDS[name] = MergeField(label, read)

    return register


def written(when: date | None) -> str:
    """A date as a letter has it."""
    if when is None:
        return ""
    at = time_of(when)
    return f"{words.MONTHS[when.month - 1]} {when.day}, {when.year}" + (
        f" at {words.clock_time(at)}" if at else ""
    )


def cited(rule: Rule | None, ordinance: str) -> str:
    """A policy of the office's never passes for a section of the code."""
    if rule and rule.cite and rule.source != "office_policy":
        return f"{rule.cite} of the village code" if rule.source == "ordinance" else rule.cite
    return f"the village's erosion control ordinance ({ordinance})"


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(BULLET + line.strip() for line in lines if line.strip())


def _due(deadline: Deadline | None) -> str:
    return written(deadline.due) if deadline else ""


# Any letter


@_field("village", "The village's name")
def _village(m: Matter) -> str:
    return m.desk.settings.village.name


@_field("village_phone", "The village's phone, or else “the village hall”")
def _village_phone(m: Matter) -> str:
    return m.desk.settings.letterhead.phone or "the village hall"


@_field("number", "The permit or case number")
def _number(m: Matter) -> str:
    return m.case.particulars.number


@_field("site", "The address; for a lot with none, its parcel")
def _site(m: Matter) -> str:
    p = m.case.particulars
    parcels = f"parcel{'s' * (len(p.parcels) > 1)} {words.listed(p.parcels)}" if p.parcels else ""
    place = p.address or parcels
    return (
        f"{p.name} ({place})"
        if p.name and place
        else place or p.name or f"the site of case {p.number}"
    )


@_field("parcels", "The parcel numbers")
def _parcels(m: Matter) -> str:
    return ", ".join(m.case.particulars.parcels)


@_field("applicant", "The applicant, or else the owner")
def _applicant(m: Matter) -> str:
    return m.case.applicant_or_owner or "the applicant"


@_field("owner", "The owner")
def _owner(m: Matter) -> str:
    return m.case.name_of("owner")


@_field("issued", "The permit's issue date")
def _issued(m: Matter) -> str:
    return written(m.standing.issued)


@_field("expires", "The permit's last day, with every extension")
def _expires(m: Matter) -> str:
    return written(m.standing.expires)


COMMON = tuple(FIELDS)

# Applications and permits


@_field("decision_due", "The last day for the village's decision")
def _decision_due(m: Matter) -> str:
    return _due(m.started(REVIEW))


@_field("verdict", "Whether a permit is needed, as a clause")
def _verdict(m: Matter) -> str:
    said = {"yes": "it does", "no": "it does not", "unknown": "we cannot say yet"}
    return said[getattr(m.about, "answer", "unknown")]


@_field("grounds", "The reasons for the answer, as a list")
def _grounds(m: Matter) -> str:
    return _bullets(getattr(m.about, "reasons", "").splitlines())


@_field("still_needed", "Fees and surety still needed, as a list")
def _still_needed(m: Matter) -> str:
    owed = account_of(m.case.ledger).permit_fees_owed
    needed, _ = sureties.still_needed(m.desk, m.case)
    is_required = m.case.rules.surety_is_mandatory(m.standing.issued or m.on) or any(
        isinstance(e, ev.SuretyRequired) for e in m.case.events
    )
    kinds = words.listed((ev.SURETY_TYPES[k].lower() for k in m.case.rules.pack.surety_types), "or")
    lacks_surety = is_required and (needed or not account_of(m.case.ledger).surety_good_on(m.on))
    surety = f"A {kinds}" + (f" for {words.dollars(needed)}." if needed else ".")
    return _bullets(
        [f"The fee of {words.dollars(owed)}." if owed else "", surety if lacks_surety else ""]
    )


@_field("permit_conditions", "Every condition of the permit, as a list")
def _permit_conditions(m: Matter) -> str:
    standing = m.case.rules.permit_conditions(m.standing.issued or m.on)
    kinds = ev.PermitIssued | ev.PermitExtended | ev.AppealDecided
    added = (
        line for e in m.case.events if isinstance(e, kinds) for line in e.conditions.splitlines()
    )
    return _bullets(
        [
            *(f"{rule.wording} ({rule.cite})" if rule.cite else rule.wording for rule in standing),
            *added,
        ]
    )


@_field("in_force_through", "The permit's last day, if it is in force")
def _in_force_through(m: Matter) -> str:
    is_free = m.standing.status in IN_FORCE and not m.standing.stop_work
    return written(m.standing.expires) if is_free else ""


@_field("open_findings", "What earlier visits found amiss, as a list")
def _open_findings(m: Matter) -> str:
    return _bullets(str(p.open_finding) for p in practices(m.case.events) if p.open_finding)


# Money


@_field("payer", "Who paid")
def _payer(m: Matter) -> str:
    return m.receipt.payer if m.receipt else ""


@_field("received", "The whole amount of the receipt")
def _received(m: Matter) -> str:
    return words.dollars(m.receipt.amount) if m.receipt else ""


@_field("tender", "How it was paid")
def _tender(m: Matter) -> str:
    return words.lower_first(m.receipt.tender).replace("other", "other means") if m.receipt else ""


@_field("surety", "The kind of surety, with its number and issuer")
def _surety(m: Matter) -> str:
    if not m.holding:
        return ""
    surety = m.holding.surety
    about = ", ".join(filter(None, [surety.number and f"no. {surety.number}", surety.issuer]))
    return ev.SURETY_TYPES[surety.type].lower() + (f" ({about})" if about else "")


@_field("surety_ends", "The day on which the surety ends")
def _surety_ends(m: Matter) -> str:
    return written(m.holding.share.expires) if m.holding else ""


def _surety_entries(m: Matter) -> list[ev.Money]:
    """For a release, those up to it: a later one does not change what its letter says."""
    about = m.about
    last = (about.on, about.order) if isinstance(about, ev.SuretyReleased) else (date.max, 0)
    its = [e for e in m.case.ledger if e.surety == getattr(about, "surety", 0)]
    return [e for e in its if (e.on, e.order) <= last]


@_field("surety_left", "What is still held of it for this permit")
def _surety_left(m: Matter) -> str:
    return words.dollars(account_of(_surety_entries(m)).surety_held)


@_field("released_in_all", "This release and all earlier ones together")
def _released_in_all(m: Matter) -> str:
    released = (e.amount for e in _surety_entries(m) if isinstance(e, ev.SuretyReleased))
    return words.dollars(sum(released, ev.ZERO))


@_field("payoff", "What is unpaid for village work today")
def _payoff(m: Matter) -> str:
    return words.dollars(m.case.recovery(m.on).owed)


@_field("payoff_when_due", "What it comes to on the bill's last day, if interest runs")
def _payoff_when_due(m: Matter) -> str:
    bill = m.about
    if not isinstance(bill, ev.BillSent):
        return ""
    as_billed = Recovery(
        [e for e in m.case.events if e.order <= bill.order], m.case.rules, bill.pay_by
    )
    return words.dollars(as_billed.owed) if as_billed.owed != bill.amount else ""


@_field("cut_off", "The tax-roll cut-off")
def _cut_off(m: Matter) -> str:
    deadline = m.started("tax_roll")
    return _due(deadline) if deadline and deadline.due >= m.on else ""


@_field("payoff_at_cut_off", "What it will come to at the cut-off")
def _payoff_at_cut_off(m: Matter) -> str:
    deadline = m.started("tax_roll")
    return words.dollars(m.case.recovery(deadline.due).owed) if deadline else ""


# Enforcement and appeals


def _provision(m: Matter, label: str) -> str:
    provision = m.case.rules.provision(label)
    return f"{provision.title} ({provision.cite or provision.id})" if provision else label


@_field("violations", "The violations that it is about, as a list")
def _violations(m: Matter) -> str:
    return _bullets(
        f"{_provision(m, v.provision)}, from {written(v.on)}. {' '.join(v.evidence.split())}"
        for v in (run.violation for run in m.runs)
    )


@_field("violations_seen", "The violations seen at the visit, as a list")
def _violations_seen(m: Matter) -> str:
    return _bullets(_provision(m, label) for label in getattr(m.about, "violations", ()))


@_field("penalty", "The forfeiture that a court may impose, as sentences")
def _penalty(m: Matter) -> str:
    if not (rule := m.case.rules.forfeiture(m.on)):
        return "A court may also impose a forfeiture."
    each = "each day of each violation" if rule.each_day else "each violation"
    cite = f" ({rule.cite})" if rule.cite else ""
    usual = f"A court may impose a forfeiture of {range_in_words(rule.min, rule.max)}"
    repeats = dict.fromkeys(m.forfeitures.repeat_range(run, written) for run in m.runs)
    return " ".join([f"{usual} for {each}{cite}.", *filter(None, repeats)])


@_field("board", "The appeals board's name")
def _board(m: Matter) -> str:
    return rule.summary if (rule := m.rule("appeals")) else "board of appeals"


@_field("appeal_rights", "The right to appeal and its last day, as sentences")
def _appeal_rights(m: Matter) -> str:
    rule, last_day = m.rule("appeals"), _due(m.started("appeal_filing"))
    limit = (
        f"The last day to do so is {last_day}." if last_day else "Ask the clerk for the time limit."
    )
    cite = f" ({rule.cite})" if rule and rule.cite else ""
    return f"You may appeal to the {FIELDS['board'].read(m)}{cite}. {limit}"


@_field("order", "What was retracted")
def _order(m: Matter) -> str:
    is_stop_work = isinstance(m.about, ev.StopWorkRetracted)
    return "its stop-work order" if is_stop_work else "its revocation of the permit"


@_field("stop_work_date", "When the stop-work order was posted")
def _stop_work_date(m: Matter) -> str:
    return written(order.when) if (order := m.enforcement.latest(ev.StopWorkPosted.kind)) else ""


@_field("work_from", "The first day on which the village may work")
def _work_from(m: Matter) -> str:
    return _due(m.started("village_work_allowed"))


@_field("appellant", "Who appealed")
def _appellant(m: Matter) -> str:
    return (m.appeal and m.case.party_in(m.appeal.filed)) or "the appellant"


@_field("filed", "When the appeal was filed")
def _filed(m: Matter) -> str:
    return written(m.appeal.filed.on) if m.appeal else ""


@_field("appealed", "What the appeal is against")
def _appealed(m: Matter) -> str:
    against = m.appeal.filed.against if m.appeal else ""
    return (
        "a variance" if against == "provision" else ev.APPEALABLE.get(against, "A decision").lower()
    )


@_field("hearing", "The hearing's date and time")
def _hearing(m: Matter) -> str:
    set_ = m.about
    return (
        written(moment(set_.hearing_on, set_.hearing_at)) if isinstance(set_, ev.HearingSet) else ""
    )


@_field("court_review", "The last day for court review, with its statute")
def _court_review(m: Matter) -> str:
    review = m.started("court_review")
    return f"{_due(review)} ({review.clock.cite})" if review else ""
