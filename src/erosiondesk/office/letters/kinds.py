"""Every kind of letter: what it is about, what it cites, whom it goes to, and its own fields."""

from collections.abc import Collection, Iterator
from datetime import date
from functools import cache, partial
from typing import Literal

from msgspec import Struct

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.law.account import unreversed
from erosiondesk.law.asks import Ask, Shape, asks_of
from erosiondesk.law.permit import EXPIRY, REVIEW
from erosiondesk.law.status import IN_FORCE
from erosiondesk.law.toml_files import read_toml
from erosiondesk.office.letters.fields import COMMON, FIELDS, MergeField, cited, written
from erosiondesk.office.letters.matter import Matter
from erosiondesk.office.records import Case
from erosiondesk.office.settings import Settings

#: A letter has an addressee and a greeting. A certificate and a form have a title instead.
Layout = Literal["letter", "certificate", "placard", "form"]


class Kind(Struct, frozen=True):
    id: str
    title: str
    #: The kinds of event that it can be about. With none, it is about the case.
    about: tuple[type[ev.Event], ...]
    #: The id of the rule that it cites.
    rule: str
    fields: str = ""
    layout: Layout = "letter"
    #: How it is usually served. Blank for one that is not sent.
    served: str = "mailed"
    is_reminder: bool = False

    @property
    def merge_fields(self) -> dict[str, MergeField]:
        """Its own first: those of its event's form, and those worked out for it."""
        found = {"date": MergeField("The date of what it is about", _date)} if self.about else {}
        for kind in self.about:
            asks = (ev.own_asks(kind) | {"remarks": asks_of(kind)["remarks"]}).items()
            found |= {
                n: MergeField(a.label, partial(_said, n, a)) for n, a in asks if _is_merged(n, a)
            }
        found |= {name: FIELDS[name] for name in self.fields.split()}
        found["authority"] = MergeField("The section that it rests on", self._authority)
        return found | {name: FIELDS[name] for name in COMMON}

    def wording(self, settings: Settings) -> str:
        return settings.wording.get(self.id) or self.usual_wording

    @property
    def usual_wording(self) -> str:
        return _shipped()[self.id].strip()

    def _authority(self, m: Matter) -> str:
        rule = m.rule(self.rule or (m.about.kind if m.about else ""))
        return cited(rule, m.case.rules.pack.title)


_PAID = (ev.FeePaid, ev.Payment, ev.SuretyPosted)
_APPEAL = "board appellant filed appealed"
KINDS = {
    kind.id: kind
    for kind in (
        Kind(
            "acknowledgement",
            "Application received",
            (ev.ApplicationReceived, ev.ApplicationComplete),
            REVIEW,
            "decision_due",
        ),
        Kind("determination", "Determination", (ev.Determination,), "permit", "verdict grounds"),
        Kind("information_request", "Request for information", (ev.InformationRequested,), REVIEW),
        Kind("approval", "Approval of the plan", (ev.Approved,), "permit", "still_needed"),
        Kind(
            "disapproval", "Disapproval of the plan", (ev.Disapproved,), "permit", "appeal_rights"
        ),
        Kind("permit", "Erosion control permit", (), "permit", "permit_conditions", "certificate"),
        Kind("placard", "Site placard", (), "permit", "", "placard", "handed"),
        Kind("extension", "Extension of the permit", (ev.PermitExtended,), EXPIRY),
        Kind("expiry_reminder", "Your permit's last day", (), EXPIRY, is_reminder=True),
        Kind("receipt", "Receipt", _PAID, "fees", "payer received tender", "form", "handed"),
        Kind(
            "surety_renewal",
            "Request to renew a surety",
            (ev.SuretyPosted, ev.SuretyShared),
            "surety",
            "surety surety_ends surety_left",
            is_reminder=True,
        ),
        Kind(
            "surety_release",
            "Release of a surety",
            (ev.SuretyReleased,),
            "surety",
            "surety released_in_all surety_left",
        ),
        Kind("field_sheet", "Inspection field sheet", (), "permit", "open_findings", "form", ""),
        Kind(
            "inspection_report",
            "Inspection report",
            (ev.VillageInspection,),
            "permit",
            "violations_seen",
        ),
        Kind("warning", "Warning", (ev.WarningGiven,), "", "violations penalty"),
        Kind(
            "notice_of_violation",
            "Notice of violation",
            (ev.NoticeOfViolation,),
            "",
            "violations penalty appeal_rights",
        ),
        Kind(
            "stop_work",
            "Stop-work placard",
            (ev.StopWorkPosted,),
            "",
            "violations penalty appeal_rights",
            "placard",
            "posted",
        ),
        Kind(
            "retraction",
            "Retraction",
            (ev.StopWorkRetracted, ev.RevocationRetracted),
            "",
            "order in_force_through",
        ),
        Kind("revocation", "Revocation of the permit", (ev.Revoked,), "", "appeal_rights"),
        Kind(
            "notice_of_intent",
            "Notice of intent to do the work",
            (ev.NoticeOfIntent,),
            "",
            "stop_work_date work_from appeal_rights",
        ),
        Kind("bill", "Bill for the village's work", (ev.BillSent,), "", "payoff_when_due"),
        Kind(
            "tax_roll_warning",
            "Unpaid bill and the tax roll",
            (ev.BillSent,),
            "tax_roll_certified",
            "payoff cut_off payoff_at_cut_off",
            is_reminder=True,
        ),
        Kind(
            "hearing_notice", "Notice of hearing", (ev.HearingSet,), "appeals", f"{_APPEAL} hearing"
        ),
        Kind(
            "appeal_decision",
            "Decision on the appeal",
            (ev.AppealDecided,),
            "appeals",
            f"{_APPEAL} court_review",
        ),
    )
}
#: It belongs to no case, so it has fields of its own, and is not kept as sent.
FEE_SCHEDULE = Kind("fee_schedule", "Erosion control fees", (), "fees", layout="form", served="")
FEE_SCHEDULE_FIELDS = {
    "resolution": "The resolution, and its first day",
    "authority": "The section that it rests on",
    "village": "The village's name",
}
#: The letters about the case as a whole that an event brings on.
_BROUGHT_ON: dict[type[ev.Event], tuple[str, ...]] = {
    ev.PermitIssued: ("permit", "placard"),
    ev.PermitExtended: ("placard",),
}


def labels(kind: Kind) -> dict[str, str]:
    """Of its merge fields, by name."""
    return (
        FEE_SCHEDULE_FIELDS
        if kind is FEE_SCHEDULE
        else {n: f.label for n, f in kind.merge_fields.items()}
    )


def possible(case: Case, on: date) -> Iterator[tuple[Kind, ev.Event | None]]:
    """Every letter that the case can have, the newest event's first."""
    course, seen = case.assessment.course, set()
    money = unreversed(case.ledger)
    for step in reversed(course.steps_through(on)):
        event = step.event
        if step.no_effect or (isinstance(event, ev.Money) and event not in money):
            continue
        for kind in (kind for kind in KINDS.values() if isinstance(event, kind.about)):
            # One receipt or surety has several entries, and one letter.
            link = getattr(
                event, {"receipt": "receipt", "surety_renewal": "surety"}.get(kind.id, "order")
            )
            if link and (kind.id, link) not in seen and _is_called_for(kind, case, event, on):
                seen.add((kind.id, link))
                yield kind, event
    standing = course.standing(on)
    names = ("permit", "placard", "expiry_reminder") if standing.status in IN_FORCE else ()
    yield from ((KINDS[name], None) for name in (*names, "field_sheet"))


def brought_on(case: Case, orders: Collection[int], on: date) -> list[tuple[Kind, ev.Event | None]]:
    """The letters that these newly recorded events call for."""
    new = [event for event in case.events if event.order in orders]
    whole = {name for event in new for name in _BROUGHT_ON.get(type(event), ())}
    return [
        (k, about)
        for k, about in possible(case, on)
        if not k.is_reminder and (about in new or k.id in whole)
    ]


def _is_called_for(kind: Kind, case: Case, event: ev.Event, on: date) -> bool:
    if kind.id == "surety_renewal":
        share = case.assessment.course.account(on).shares[getattr(event, "surety", 0)]
        return bool(share.held and share.expires)
    if kind.id == "tax_roll_warning":
        bill = case.recovery(on).bill
        return bill == event and bill is not None and bill.pay_by < on
    return True


@cache
def _shipped() -> dict[str, str]:
    return read_toml(RESOURCES / "letters.toml")


def _is_merged(name: str, ask: Ask) -> bool:
    return (
        not ask.private
        and ask.shape not in (Shape.FLAG, Shape.LIST)
        and name not in ("served", "to")
    )


def _date(m: Matter) -> str:
    return written(m.about.when) if m.about else ""


def _said(name: str, ask: Ask, m: Matter) -> str:
    value = getattr(m.about, name, None)
    return written(value) if ask.shape is Shape.DATE else ask.say(value)
