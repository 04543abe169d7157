"""An appeal to the village's board, and what its decision does."""

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.municipality import worded

_REFUSALS = (ev.ExtensionRefused.kind, ev.AmendmentRefused.kind)
_NOTICE_REVERSED = (
    "It is lifted. Its violations end that day, unless another notice or order concerns them. "
    "One that continues can be recorded anew."
)
#: What a reversal does, by the kind of event that was appealed.
_EFFECTS = {
    ev.Approved.kind: "The plan is disapproved, and any permit under it ends.",
    ev.PermitIssued.kind: "The plan is disapproved, and the permit ends.",
    ev.Disapproved.kind: "The village must decide on the application again.",
    **dict.fromkeys(_REFUSALS, "The village must answer the request again."),
    ev.NoticeOfViolation.kind: _NOTICE_REVERSED,
    ev.StopWorkPosted.kind: "It is lifted, with any notice of intent that no other order supports.",
    ev.Revoked.kind: "It is lifted, and the permit has what is left of its term.",
    ev.NoticeOfIntent.kind: "It is lifted, so the village may not do the work under it.",
    ev.BillSent.kind: "It cannot be sent or certified. Bill its costs anew, or write them off.",
    ev.CeaseAndDesist.kind: "It remains in force, since only the court can lift it.",
}
#: What the village must do after a reversal. The tasks for a bill and a disapproval are their own.
_TO_DO = {
    ev.Approved.kind: "Tell the applicant that no work is allowed, and check the site.",
    ev.PermitIssued.kind: "Tell the permittee that work must stop, and take down the placard.",
    ev.NoticeOfViolation.kind: "Tell the attorney, if any of its days are cited or referred.",
    ev.StopWorkPosted.kind: "Take down the posted order, and tell the responsible party.",
    **dict.fromkeys(_REFUSALS, "Answer the request again, as the board decided."),
    ev.Revoked.kind: "Tell the permittee that the revocation is lifted, and when the term ends.",
    ev.NoticeOfIntent.kind: "Call off any work that was ordered under the notice of intent.",
}


class Appeal(Struct, eq=False):
    """An appeal or variance request, and how far it has come."""

    filed: ev.AppealFiled
    #: What it is against, where that is on the timeline.
    target: ev.Event | None
    hearing: ev.HearingSet | None = None
    heard: ev.HearingHeld | None = None
    peril: ev.PerilCertified | None = None
    ended: ev.AppealDecided | ev.AppealWithdrawn | None = None
    is_carried_out: bool = False

    @property
    def against(self) -> str:
        """A key of `APPEALABLE`, or an empty string if the appeal does not say."""
        return appealable_kind(self.target) if self.target else self.filed.against

    @property
    def decision(self) -> ev.AppealDecided | None:
        return self.ended if isinstance(self.ended, ev.AppealDecided) else None

    @property
    def is_reversed(self) -> bool:
        return self.decision is not None and self.decision.is_reversal

    @property
    def is_modified(self) -> bool:
        return self.decision is not None and self.decision.outcome == "modified"

    @property
    def lifts_order(self) -> bool:
        return self.is_reversed or (self.decision is not None and self.decision.lifts_order)

    @property
    def conditions(self) -> str:
        """The changes or conditions that the board's decision set, if it has decided."""
        return self.decision.conditions if self.decision else ""

    @property
    def effect(self) -> str:
        """What the decision does to the thing that was appealed, in sentences."""
        if not (self.target and self.decision):
            return ""
        if self.decision.sets_aside:
            whose = f"the violations of {self.decision.cleared}"
            whose = whose if self.decision.cleared else "its violations"
            what = "It is lifted" if self.lifts_order else "It remains in force"
            return f"{what}, and {whose} count no offense days at all."
        if self.is_reversed:
            return worded(_EFFECTS[self.against])
        if not isinstance(self.target, ev.Notice):
            return ""
        if self.lifts_order:
            return "It is lifted."
        return "It remains in force as modified." if self.is_modified else "It remains in force."

    @property
    def to_do(self) -> str:
        """What the village has yet to do about the decision, if anything."""
        if self.is_carried_out or not self.decision:
            return ""
        if self.is_reversed and not self.target:
            return (
                "The appeal does not say what it was against, so nothing has changed. Correct it."
            )
        if self.is_reversed or (self.lifts_order and isinstance(self.target, ev.Notice)):
            return _TO_DO.get(self.against, "")
        return "Make the changes that the board ordered." if self.is_modified else ""

    @property
    def state(self) -> str:
        if self.decision:
            return ev.APPEAL_OUTCOMES[self.decision.outcome]
        if self.ended:
            return "Withdrawn"
        return "Heard" if self.heard else "Pending"


def appealable_kind(event: ev.Event) -> str:
    """The kind by which an appeal names that event. A deemed approval counts as an approval."""
    return ev.Approved.kind if isinstance(event, ev.DeemedApproved) else event.kind
